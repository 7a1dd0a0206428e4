"""Notes which files in the course folder are our exports, so that erasing edits only those."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from course.base.atomic import write_file
from course.base.folder import CourseFolder


def write_export(course: CourseFolder, path: Path, content: bytes) -> None:
    write_file(path, content)
    register(course, path)


def register(course: CourseFolder, path: Path) -> None:
    if path.resolve().is_relative_to(course.root.resolve()):
        name = path.resolve().relative_to(course.root.resolve()).as_posix()
        write_file(_register(course), json.dumps(_read(course) | {name: _digest(path)}).encode())


def our_exports(course: CourseFolder) -> list[Path]:
    """Those that are still as we wrote them."""
    paths = {course.root / name: digest for name, digest in _read(course).items()}
    return [path for path, digest in paths.items() if path.is_file() and _digest(path) == digest]


def _read(course: CourseFolder) -> dict[str, str]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(_register(course).read_bytes()))
    return {}


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _register(course: CourseFolder) -> Path:
    return course.state / "exports.json"
