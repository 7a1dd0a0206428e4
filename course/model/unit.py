"""One folder of source/: its notebooks and the files that they need."""

from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from course.model.errors import CourseError
from course.model.master import Master, read_master


@dataclass(frozen=True)
class Unit:
    name: str
    masters: list[Master]
    files: dict[str, bytes]  # By path within the unit, with forward slashes.


def read_unit(folder: Path, config: Config) -> Unit:
    ignored = CourseDirectory(config=config).ignore
    masters = [read_master(path, config) for path in sorted(folder.glob("*.ipynb"))]
    if not masters:
        raise CourseError(f"{folder} holds no notebook. Put the unit's .ipynb file there.")
    files = {}
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        litter = any(fnmatch(part, pattern) for part in relative.parts for pattern in ignored)
        if path.is_file() and path.suffix != ".ipynb" and not litter:
            files[relative.as_posix()] = path.read_bytes()
    return Unit(folder.name, masters, files)
