"""One folder of source/: its notebooks and the files that they need."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatch
from pathlib import Path

from nbgrader.converters import Autograde
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from course.model.errors import CourseError
from course.model.master import Master, read_master
from course.model.notes import Note
from helpers.diagnosticos import PROPIOS, Diagnostico, catalogo

FOR_THE_JUDGE = "datos_ocultos"
RESIT = "-recuperacion"  # After a unit's name, the assignment that keeps its second attempts.


@dataclass(frozen=True)
class Unit:
    name: str
    masters: list[Master]
    files: dict[str, bytes]  # By path within the unit, with forward slashes.
    students_files: frozenset[str] = frozenset()  # Those that are graded in the student's version.
    ignored: Sequence[str] = ()
    judges_files: dict[str, bytes] = field(default_factory=dict)  # Neither released nor run with.

    @property
    def misconceptions(self) -> dict[str, Diagnostico]:
        """The course's, and the unit's own."""
        return catalogo(self.files.get(PROPIOS, b""))

    @property
    def first_sitting(self) -> "Unit":
        return replace(self, name=self.name.removesuffix(RESIT))

    @property
    def resit(self) -> "Unit":
        return replace(self, name=self.first_sitting.name + RESIT)


def read_unit(folder: Path, config: Config, layout: CourseDirectory) -> Unit:
    masters = [read_master(path, config, layout) for path in sorted(folder.glob("[!.]*.ipynb"))]
    if not masters:
        raise CourseError(Note("unit_without_notebook", folder=folder))
    files = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.is_file() and path.suffix != ".ipynb" and not is_ignored(name, layout.ignore):
            files[name] = path.read_bytes()
    theirs = Autograde(config=config).exclude_overwriting.get(folder.name, [])
    theirs = frozenset(Path(name).as_posix() for name in theirs)
    hidden = {n: files.pop(n) for n in list(files) if n.lower().startswith(f"{FOR_THE_JUDGE}/")}
    try:
        catalogo(files.get(PROPIOS, b""))
    except (ValueError, TypeError) as error:
        raise CourseError(
            Note("misconceptions_broken", path=folder / PROPIOS, error=str(error))
        ) from error
    return Unit(folder.name, masters, files, theirs, layout.ignore, hidden)


def is_ignored(name: str, patterns: Sequence[str]) -> bool:
    """As `c.CourseDirectory.ignore` is read: a pattern may match any part of the path."""
    return any(fnmatch(part, pattern) for part in name.split("/") for pattern in patterns)
