"""What one student wrote in a unit, apart from the notebook that they wrote it in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from nbformat import NotebookNode

from course.notebook import cells
from course.notebook.submitted_cells import submitted_cells
from course.notebook.unit import Unit


@dataclass(frozen=True)
class OwnCell:
    notebook: str
    name: str  # Its grade_id; empty for a cell that they added.
    kind: str  # "code", "markdown" or "raw".
    text: str
    pictures: dict[str, dict[str, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class StudentCells:
    cells: list[OwnCell]  # An answer that they left blank is not among them.
    cell_ids: list[str] = field(default_factory=list)  # Those that the handout does not have.
    file_names: list[str] = field(default_factory=list)


def written_in(
    unit: Unit,
    rebuilt: Mapping[str, NotebookNode],
    sent: Iterable[NotebookNode],
    file_names: Iterable[str],
) -> StudentCells:
    own = [
        OwnCell(
            name,
            cells.grade_id(cell) or "",
            cell.cell_type,
            cell.source,
            cell.get("attachments", {}),
        )
        for name, notebook in rebuilt.items()
        for cell in notebook.cells
        if cells.origin(cell) == "student"
    ]
    ids = {id for notebook in sent for cell in submitted_cells(notebook) for id in cell.cell_ids}
    given = {cell.get("id") for master in unit.masters for cell in master.released.cells}
    return StudentCells(own, sorted(ids - given), sorted(file_names))
