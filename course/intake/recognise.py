"""How far a notebook is a copy of a master, judged by its content."""

from dataclasses import dataclass

from nbformat import NotebookNode

from course.notebook.master import Master
from course.notebook.master_cells import MasterCell, master_cells
from course.notebook.submitted_cells import submitted_cells


@dataclass(frozen=True)
class Likeness:
    """The share of each that the notebook has."""

    text: float  # The lines of the exercises, their statements and their tests.
    answers: float  # Answer cells, by heading or by the function that they define.
    ids: float

    @property
    def is_certain(self) -> bool:
        return self.text >= 0.9

    @property
    def is_plausible(self) -> bool:
        return self.text >= 0.4 or self.answers >= 0.3 or (self.ids >= 0.5 and self.text >= 0.15)

    @property
    def score(self) -> float:
        return 2 * self.text + self.answers + self.ids


def likeness(master: Master, notebook: NotebookNode) -> Likeness:
    slots = _exercises(master_cells(master))
    pieces = submitted_cells(notebook)
    lines = {line.strip() for piece in pieces for line in piece.lines}
    ids = {value for piece in pieces for value in (piece.grade_id, *piece.cell_ids)}
    labels = {label for piece in pieces for label in piece.labels}
    names = {name for piece in pieces if piece.kind == "code" for name in piece.code.binds}

    given = {line.strip() for slot in slots for line in slot.lines}
    given -= {line for slot in slots for line in slot.placeholder}
    id_share = _share([slot.grade_id in ids for slot in slots if slot.grade_id])
    return Likeness(
        text=_share([line in lines for line in given if len(line) > 5]) if given else id_share,
        answers=_share(
            [
                bool(functions & names or (slot.heading and slot.heading in labels))
                for slot in slots
                if (functions := slot.own & slot.code.definitions) or slot.heading
            ]
        ),
        ids=id_share,
    )


def _exercises(slots: list[MasterCell]) -> list[MasterCell]:
    """Without the opening and closing cells, which a course's notebooks have in common."""
    graded = [slot.index for slot in slots if slot.is_answer or slot.is_test]
    if not graded:
        return slots
    has_statement = graded[0] > 0 and slots[graded[0] - 1].kind != "code"
    return slots[graded[0] - has_statement : graded[-1] + 1]


def _share(found: list[bool]) -> float:
    return sum(found) / len(found) if found else 0.0
