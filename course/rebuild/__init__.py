"""The notebook that gets graded: the teacher's master with a student's work grafted in."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from nbformat import NotebookNode

from course.model.notes import Note, listed
from course.rebuild.draft import Draft
from course.rebuild.graft import graft
from course.rebuild.needs import meet_needs
from course.rebuild.pieces import read_pieces
from course.rebuild.slots import read_slots
from course.rebuild.strays import gather_strays
from course.rebuild.stubs import clear_leftovers

if TYPE_CHECKING:  # Releasing a master needs `stamps`, from this package.
    from course.model.master import Master

__all__ = ["Rebuilt", "rebuild"]


@dataclass(frozen=True)
class Rebuilt:
    notebook: NotebookNode
    notes: list[Note]


def rebuild(master: "Master", submitted: NotebookNode) -> Rebuilt:
    """Neither argument is altered. An answer that was not attempted keeps the master's stub."""
    draft = graft(read_slots(master), read_pieces(submitted))
    clear_leftovers(draft)
    gather_strays(draft)
    meet_needs(draft)
    _note_missing(draft)
    return Rebuilt(draft.notebook(master.graded.metadata), draft.notes)


def _note_missing(draft: Draft) -> None:
    answered = {slot for entry, slot in draft.answers() if entry.is_students}
    missing = [slot for slot in draft.missing if slot not in answered]
    if answers := [slot.name for slot in missing if slot.is_answer]:
        why = "their copy is from an earlier release" if draft.is_older else "the cell is missing"
        draft.note(f"No answer to {listed(answers)}: {why}.")
    others = [s.name for s in missing if not s.is_answer and (s.grade_id or s.code.statements)]
    if others and not draft.is_older:
        draft.note(f"Put back what their copy lacks: {listed(others)}.")
