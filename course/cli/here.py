"""The course in the current folder, and the way every command changes its record."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from course.base.folder import RESIT, CourseFolder
from course.base.notes import Note
from course.cli import console
from course.imports.columns import column_called
from course.marks.store import working_on
from course.marks.store.change import Change
from course.marks.store.reading import read_results
from course.notebook.unit import read_unit
from course.pages.publishing import refresh


def this_course() -> CourseFolder:
    return CourseFolder.at(Path.cwd())


def unit_names(course: CourseFolder, prefixes: list[str] | None) -> list[str]:
    """Those that the prefixes name; with none, all."""
    return list(dict.fromkeys(map(course.unit_name, prefixes or []))) or course.unit_names()


@contextmanager
def deciding(
    prefix: str | None = None, resit: bool = False, or_column: bool = False
) -> Iterator[tuple[Change, str, list[Note]]]:
    """A change to one sitting or column, or to the whole course, with its name and what to say.

    Afterwards the pages are written again, and the teacher is told whose marks moved.
    """
    course, said = this_course(), list[Note]()
    name = course.unit_name(prefix) if prefix and not or_column else ""
    with working_on(course) as gradebook:
        column = None
        if prefix and or_column:
            column = column_called(read_results(course, gradebook, []), prefix)
            name = "" if column else course.unit_name(prefix)
        units = [read_unit(course, name)] if name else [] if column else None
        with Change(course, gradebook, units) as change:
            yield change, column or (name + RESIT if resit else name), said
        for unit in change.units:
            refresh(course, change.results, unit)
    for note in said:
        console.say(note)
    console.show_moved(change.moved())
