"""Writes that a kill or a full disk cannot leave half done."""

import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from course.base.paths import unlimited

_RETRIES = 20 if sys.platform == "win32" else 0


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write every file aside first, so that none is replaced unless all fit on the disk."""
    folder = unlimited(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".writing-") as staging:
        staged = {name: Path(staging, str(number)) for number, name in enumerate(files)}
        for name, path in staged.items():
            path.write_bytes(files[name])
        for name, path in staged.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            _replace(path, folder / name)


def write_file(path: Path, content: bytes) -> None:
    write_files(path.parent, {path.name: content})


def _replace(staged: Path, target: Path) -> None:
    """Windows refuses while anyone reads the file, as the desk does with a run's report."""
    for _ in range(_RETRIES):
        with suppress(PermissionError):
            staged.replace(target)
            return
        time.sleep(0.05)
    staged.replace(target)
