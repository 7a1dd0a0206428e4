"""The folder that one kernel or judge lives in."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from course.run import limits


@dataclass(frozen=True)
class Scratch:
    """Student code can write in `work` and `home` alone, so the files beside them are ours."""

    root: Path

    @property
    def work(self) -> Path:
        return self.root / "work"

    @property
    def home(self) -> Path:
        return self.root / "home"

    @property
    def address(self) -> Path:
        """Where the host is listening."""
        return self.root / "address.json"

    @property
    def log(self) -> Path:
        return self.root / "log"

    def is_overfull(self) -> bool:
        size = 0
        for count, entry in enumerate(_entries(self.root)):
            with suppress(OSError):
                size += entry.stat(follow_symlinks=False).st_size
            if count > limits.FILES or size > limits.DISK:
                return True
        return False


def remove(folder: Path) -> None:
    for entry in _entries(folder):
        with suppress(OSError):
            if entry.is_dir(follow_symlinks=False):
                Path(entry).chmod(0o700)
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)


def _entries(folder: Path) -> Iterator[os.DirEntry[str]]:
    pending = [str(folder)]
    while pending:
        with suppress(OSError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                yield entry
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
