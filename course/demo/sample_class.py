"""A class of sample students, read from a file of their model-written answers."""

import copy
import tomllib
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from course.base.errors import CourseError
from course.notebook import cells
from course.notebook.master import Master

_NEW_CELL = {"code": new_code_cell, "markdown": new_markdown_cell}


@dataclass(frozen=True)
class Added:
    """A cell that a student added to the notebook."""

    after: str  # The grade_id of the cell above it.
    kind: str  # "code" or "markdown".
    text: str
    id: str


@dataclass(frozen=True)
class Sample:
    """One student's work. An answer that is absent was left blank."""

    name: str
    answers: dict[str, str]  # The whole text of each cell, by its grade_id.
    added: tuple[Added, ...] = ()
    copies: str | None = None  # A classmate's name, or "model" for the teacher's solution.
    disguise: str | None = None


def read_class(path: Path) -> list[Sample]:
    """The students in a class file, in its order."""
    return [
        Sample(
            name=student["name"],
            answers=student.get("answers", {}),
            added=tuple(Added(**cell) for cell in student.get("added", [])),
            copies=student.get("copies"),
            disguise=student.get("disguise"),
        )
        for student in tomllib.loads(path.read_text("utf-8"))["student"]
    ]


def notebook_of(master: Master, sample: Sample) -> NotebookNode:
    """The released notebook with the student's answers typed in and their cells added."""
    notebook = copy.deepcopy(master.released)
    released, notebook.cells = notebook.cells, []
    needed = {*sample.answers, *(added.after for added in sample.added)}
    if missing := sorted(needed.difference(map(cells.grade_id, released))):
        raise CourseError(
            f"The demo needs {', '.join(missing)} as shipped. Run it in a new folder."
        )
    for cell in released:
        name = cells.grade_id(cell)
        if name in sample.answers:
            cell.source = sample.answers[name]
        notebook.cells.append(cell)
        notebook.cells.extend(
            _NEW_CELL[added.kind](added.text, id=added.id)
            for added in sample.added
            if added.after == name
        )
    return notebook
