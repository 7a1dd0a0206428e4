"""Keep the unit's own files as the teacher left them."""

import os
import shutil
from contextlib import suppress
from pathlib import Path


class UnitFiles:
    def __init__(self, work: Path, names: list[str]) -> None:
        self._work = self._directory = work
        self._names = names
        self._contents: dict[str, bytes] = {}
        self._stamps: dict[str, object] = {}
        self.accept()

    @property
    def paths(self) -> list[Path]:
        return [self._work / name for name in self._names]

    @property
    def modules(self) -> set[str]:
        """The top-level modules and packages among them."""
        sources = (name for name in self._names if name.endswith(".py"))
        return {name.partition("/")[0].removesuffix(".py") for name in sources}

    def accept(self) -> None:
        """Take the files as they are now: a teacher's cell may change them."""
        with suppress(OSError):
            self._directory = Path.cwd()
        for name in self._names:
            if (stamp := self._stamp(name)) is None:
                self._contents.pop(name, None)
            elif stamp != self._stamps.get(name):
                self._contents[name] = (self._work / name).read_bytes()
            self._stamps[name] = stamp

    def return_to_directory(self) -> None:
        """In another folder, a test would find other files under the same names."""
        if self._names:
            with suppress(OSError):
                os.chdir(self._directory)

    def restore(self) -> list[str]:
        """Put back those that have changed, and name them."""
        restored = []
        for name, content in self._contents.items():
            if self._stamp(name) == self._stamps[name]:
                continue
            path = self._work / name
            if path.is_symlink() or not path.is_file() or path.read_bytes() != content:
                self._clear_way(path)
                path.write_bytes(content)
                restored.append(name)
            self._stamps[name] = self._stamp(name)
        return restored

    def _clear_way(self, path: Path) -> None:
        for parent in reversed(path.relative_to(self._work).parents[:-1]):
            folder = self._work / parent
            if folder.is_symlink() or folder.is_file():
                folder.unlink()
            folder.mkdir(exist_ok=True)
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)

    def _stamp(self, name: str) -> object:
        try:
            status = (self._work / name).lstat()
        except OSError:
            return None
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
