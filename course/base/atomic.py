"""Writes that a kill or a full disk cannot leave half done."""

import errno
import secrets
import shutil
import sys
import time
from collections.abc import Mapping
from pathlib import Path

from course.base.paths import unlimited

_RETRIES = 100 if sys.platform == "win32" else 0


def is_writable(folder: Path) -> bool:
    """By trying: Windows's permissions cannot be read off a folder."""
    try:
        _new_staging(folder).rmdir()
    except OSError:
        return False
    return True


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write every file aside first, so that none is replaced unless all fit on the disk."""
    folder = unlimited(folder)
    folder.mkdir(parents=True, exist_ok=True)
    staging = _new_staging(folder)
    try:
        staged = {name: staging / str(number) for number, name in enumerate(files)}
        for name, path in staged.items():
            path.write_bytes(files[name])
        for name, path in staged.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            move(path, folder / name)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def write_file(path: Path, content: bytes) -> None:
    write_files(path.parent, {path.name: content})


def _new_staging(folder: Path) -> Path:
    # Not by `tempfile`: on Windows, its folders would leave the files to their owner alone.
    (staging := folder / f".writing-{secrets.token_hex(4)}").mkdir()
    return staging


def move(path: Path, target: Path) -> None:
    """Rename, over a file if there is one.

    Windows refuses while an antivirus, a sync client or the desk reads either, so it is retried.
    """
    for left in range(_RETRIES, -1, -1):
        try:
            path.replace(target)
        except OSError as error:
            if left and isinstance(error, PermissionError):
                time.sleep(0.05)
                continue
            if error.errno != errno.EXDEV:  # A gradebook may be set to lie on another disk.
                raise
            shutil.move(path, target)
        return
