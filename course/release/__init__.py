"""Makes the students' version of a unit: release/UNIT, and the handouts to upload."""

import nbformat
from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment

from course.base.atomic import write_file, write_files
from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.base.settings import warn_of_ignored_settings
from course.marks.store.change import Change
from course.marks.store.structure import sync_unit
from course.notebook.unit import Unit
from course.release.handout import handout, single_file


def released_files(unit: Unit) -> dict[str, bytes]:
    notebooks = {
        f"{master.name}.ipynb": (nbformat.writes(master.released) + "\n").encode()
        for master in unit.masters
    }
    return notebooks | unit.files


def release_units(course: CourseFolder, gradebook: Gradebook, units: list[Unit]) -> None:
    warn_of_ignored_settings(course.config)
    may_create = GenerateAssignment(config=course.config).create_assignment
    known = {assignment.name for assignment in gradebook.assignments}
    # Anything that the gradebook refuses is refused before a file changes.
    with Change(course, gradebook, units):
        for unit in units:
            if not may_create and unit.name not in known:
                raise CourseError(Note("assignment_not_created", unit=unit.name))
            sync_unit(gradebook, unit)
    for unit in units:
        files, folder = released_files(unit), course.release / unit.name
        write_files(folder, files)
        for path in folder.rglob("*"):
            if path.is_file() and path.relative_to(folder).as_posix() not in files:
                path.unlink()
        write_file(course.handouts / f"{unit.name}.zip", handout(unit, files))
        (alone := course.handouts / f"{unit.name}.ipynb").unlink(missing_ok=True)
        if len(unit.masters) == 1:
            write_file(alone, single_file(unit))
    # Formgrader turns its Release and Collect buttons off until the exchange exists.
    if course.config.Exchange.get("root") == str(course.root / "exchange"):
        (course.root / "exchange").mkdir(exist_ok=True)
