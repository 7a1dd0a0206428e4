"""The folder that one process lives in."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from course.run import limits


class Scratch:
    """Student code can write in `work` and `home` alone, so the files beside them are ours."""

    def __init__(self, root: Path) -> None:
        self.root, self.work, self.home = root, root / "work", root / "home"
        self.log, self.address = root / "log", root / "address.json"
        self.orders = self.home / "orders.json"  # For a cold child, which deletes it on starting.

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
