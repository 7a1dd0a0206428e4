"""Says in a few lines what works on this computer."""

import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from course.base import computer, tensorflow
from course.base.atomic import is_writable
from course.base.errors import CourseError, note_of
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.marks.store.backups import check_gradebook, database_of
from course.run import environment
from course.run.host.runner import Runner

Tone = Literal["good", "wait", "bad"]
# By the name that people know, the module that loads its compiled parts.
_LIBRARIES = {
    "NumPy": "numpy",
    "pandas": "pandas",
    "Matplotlib": "matplotlib.backends.backend_agg",
    "SciPy": "scipy.stats",
    "scikit-learn": "sklearn.ensemble",
    "JupyterLab": "jupyterlab.labapp",
}
_LOADING_TIME = 300
_ENOUGH_DISK = 2  # Gigabytes.


@dataclass(frozen=True)
class Finding:
    about: Literal["confinement", "libraries", "tensorflow", "folder", "disk"]
    tone: Tone
    note: Note


def examine(course: CourseFolder | None) -> list[Finding]:
    with ThreadPoolExecutor(2) as threads:
        neural = threads.submit(_tensorflow)
        errors = dict(zip(_LIBRARIES, threads.map(_load, _LIBRARIES.values()), strict=True))
    findings = [_confinement(course), *_libraries(errors), neural.result()]
    return [*findings, *([_folder(course)] if course else []), _disk(course)]


def _confinement(course: CourseFolder | None) -> Finding:
    try:
        with (
            tempfile.TemporaryDirectory() as no_course,
            Runner(1, [course.root if course else Path(no_course)]) as runner,
        ):
            exposure = runner.exposure
    except (CourseError, OSError) as error:
        return Finding("confinement", "bad", note_of(error))
    if not exposure:
        return Finding("confinement", "good", Note("is_confined"))
    if computer.allows_unconfined():
        return Finding("confinement", "wait", Note("has_a_yes", exposure=exposure))
    return Finding("confinement", "bad", Note("needs_a_yes", exposure=exposure))


def _libraries(errors: dict[str, str]) -> list[Finding]:
    failed = [Note("library_fails", name=name, error=e) for name, e in errors.items() if e]
    if failed:
        return [Finding("libraries", "bad", note) for note in failed]
    return [Finding("libraries", "good", Note("libraries_load", names=", ".join(errors)))]


def _tensorflow() -> Finding:
    if not tensorflow.is_installed():
        code = "tensorflow_can_be_added" if tensorflow.requirements() else "no_tensorflow_here"
        return Finding("tensorflow", "wait", Note(code))
    if error := _load("tensorflow, keras"):
        return Finding("tensorflow", "bad", Note("library_fails", name="TensorFlow", error=error))
    return Finding("tensorflow", "good", Note("libraries_load", names="TensorFlow, Keras"))


def _load(modules: str) -> str:
    """Import them as a kernel would, in a process that may crash. Return the error, if any."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        try:
            ran = subprocess.run(
                [sys.executable, "-P", "-c", f"import {modules}"],
                env=environment.variables(Path(home)),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_LOADING_TIME,
            )
        except subprocess.TimeoutExpired as error:
            return type(error).__name__
    said = ran.stderr.decode(errors="replace").strip().splitlines()
    errors = [line for line in said if "Error: " in line]  # Some add lines of advice after it.
    return (errors[-1][:300] if errors else f"exit {ran.returncode}") if ran.returncode else ""


def _folder(course: CourseFolder) -> Finding:
    if not is_writable(course.root):
        return Finding("folder", "bad", Note("folder_read_only", root=course.root))
    try:
        count = len(course.unit_names())
        if (database := database_of(course)) and database.exists():
            check_gradebook(course)
    except CourseError as error:
        return Finding("folder", "bad", note_of(error))
    return Finding("folder", "good", Note("folder_works", root=course.root, count=count))


def _disk(course: CourseFolder | None) -> Finding:
    """Kernels work in the temporary folder, which may be on another disk."""
    places = [course.root if course else Path.home(), Path(tempfile.gettempdir())]
    free = round(min(shutil.disk_usage(p).free for p in places if p.exists()) / 10**9, 1)
    if free < _ENOUGH_DISK:
        return Finding("disk", "wait", Note("disk_is_short", gb=free, enough=_ENOUGH_DISK))
    return Finding("disk", "good", Note("disk_free", gb=free))
