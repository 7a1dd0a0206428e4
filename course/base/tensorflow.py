"""TensorFlow and Keras, which the teachers' installer leaves until a unit needs them."""

import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import psutil
from packaging.requirements import Requirement

from course.base.errors import CourseError
from course.base.fingerprint import LIBRARIES, NEURAL
from course.base.notes import Note

ROOM = 3  # Gigabytes, with what it downloads.


def is_installed() -> bool:
    return all(map(find_spec, NEURAL)) and not _downloads().exists()


def requirements() -> list[str]:
    """What this package asks for. Nothing, where there is no TensorFlow."""
    ours = map(Requirement, metadata.requires("classifier-course") or [])
    wanted = (r for r in ours if r.name in NEURAL and r.marker and r.marker.evaluate())
    return [f"{r.name}{r.specifier}" for r in wanted]


def install(on_megabytes: Callable[[int], object]) -> None:
    """It holds the other libraries at their versions, as a change there would regrade every unit.

    Cut off, it goes on from what it has downloaded.
    """
    if not (wanted := requirements()):
        raise CourseError(Note("no_tensorflow_here"))
    (downloads := _downloads()).mkdir(exist_ok=True)
    if shutil.disk_usage(downloads).free + _size_of(downloads) < ROOM * 10**9:
        raise CourseError(Note("no_room_for_tensorflow", gb=ROOM))
    command = [sys.executable, "-m", "uv", "pip", "install", "--python", sys.executable]
    command += ["--quiet", "--no-config", "--system-certs", "--only-binary", ":all:"]
    command += ["--cache-dir", str(downloads), *(f"--reinstall-package={name}" for name in NEURAL)]
    held = downloads / "held.txt"
    held.write_text("\n".join(f"{name}=={metadata.version(name)}" for name in LIBRARIES))
    command += ["--constraints", held.name, *wanted]
    with (log := downloads / "log").open("wb") as said:
        process = psutil.Popen(
            command, cwd=downloads, stdin=subprocess.DEVNULL, stdout=said, stderr=said
        )
    try:
        while process.poll() is None:
            on_megabytes(_size_of(downloads) // 10**6)
            time.sleep(1)
    except KeyboardInterrupt:
        with suppress(psutil.Error):
            for member in [*process.children(recursive=True), process]:
                member.kill()
        raise
    if process.returncode:
        error = " ".join(log.read_text("utf-8", "replace").split())[:400]
        raise CourseError(Note("tensorflow_not_added", error=error))
    shutil.rmtree(downloads)


def _downloads() -> Path:
    """While it is there, the installation is unfinished."""
    return Path(sys.prefix, "tensorflow-downloads")


def _size_of(folder: Path) -> int:
    size = 0
    with suppress(OSError):  # Files come and go meanwhile.
        for path in folder.rglob("*"):
            size += path.lstat().st_size
    return size
