"""What a unit's author has probably overlooked, and would cost marks without failing any test."""

import re
from collections.abc import Iterator

import nbformat
from nbformat import NotebookNode

from course.base.folder import CourseFolder
from course.base.notes import Note
from course.notebook import cells
from course.notebook.derived import untitled
from course.notebook.unit import Unit

# Reading a unit gives each of these its solution, as text.
_SHORT_REFERENCE = re.compile(r"""\.referencia\(\s*["'](\w+)["']\s*,\s*["']""")


def oversights_in(course: CourseFolder, unit: Unit) -> Iterator[Note]:
    for master in unit.masters:
        code = "\n".join(cell.source for cell in master.source.cells)
        for name in _SHORT_REFERENCE.findall(code):
            if not re.search(rf"\.(comparar|limite)\(\s*{name}\b", code):
                yield Note("never_compared", unit=unit.name, name=name)
        if (path := course.release / unit.name / f"{master.name}.ipynb").is_file():
            given, now = _checks_in(_read(path.read_bytes())), _checks_in(master.released)
            if changed := [name for name in now if given.get(name, now[name]) != now[name]]:
                yield Note("handout_is_stale", unit=unit.name, cells=changed)


def _read(content: bytes) -> NotebookNode:
    """One that is damaged has no checks to compare."""
    try:
        return nbformat.reads(content.decode(), 4)
    except (ValueError, nbformat.ValidationError):
        return NotebookNode(cells=[])


def _checks_in(notebook: NotebookNode) -> dict[str, str]:
    return {
        str(cells.grade_id(cell)): untitled(cell.source)
        for cell in notebook.cells
        if cells.is_test(cell)
    }
