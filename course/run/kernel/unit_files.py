"""Keeps the unit's own files as the teacher's cells left them."""

import os
import shutil
from contextlib import suppress
from pathlib import Path


class UnitFiles:
    def __init__(self, names: list[str]) -> None:
        self._paths = {name: Path(name).absolute() for name in names}
        self._kept: dict[str, tuple[object, bytes]] = {}
        self.accept()

    def accept(self) -> None:
        """Take the files, and the current folder, as they are now."""
        self._directory = Path.cwd()
        for name, path in self._paths.items():
            if not (stamp := _stamp(path)):
                self._kept.pop(name, None)
            elif name not in self._kept or stamp != self._kept[name][0]:
                self._kept[name] = stamp, path.read_bytes()

    def restore(self) -> list[str]:
        """Put back those that have changed, and name them."""
        restored = []
        for name, (stamp, content) in self._kept.items():
            path = self._paths[name]
            if _stamp(path) != stamp and not (path.is_file() and path.read_bytes() == content):
                restored.append(name)
                shutil.rmtree(path, ignore_errors=True)
                with suppress(OSError):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.unlink(missing_ok=True)
                    path.write_bytes(content)
        if self._paths:
            with suppress(OSError):  # In another folder, the same names would be other files.
                os.chdir(self._directory)
        return restored


def _stamp(path: Path) -> object:
    with suppress(OSError):
        status = path.lstat()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None
