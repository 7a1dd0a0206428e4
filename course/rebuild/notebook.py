"""The notebook that gets graded: the teacher's master with a student's work grafted in."""

from dataclasses import dataclass

from nbformat import NotebookNode

from course.base.notes import Note
from course.notebook.master import Master
from course.notebook.master_cells import master_cells
from course.notebook.submitted_cells import submitted_cells
from course.rebuild.draft import Draft
from course.rebuild.graft import graft
from course.rebuild.needs import meet_needs
from course.rebuild.strays import gather_strays
from course.rebuild.stubs import clear_leftovers


@dataclass(frozen=True)
class Rebuilt:
    notebook: NotebookNode
    notes: list[Note]


def rebuild(master: Master, submitted: NotebookNode) -> Rebuilt:
    """Graft their work onto a copy of the master. An answer not attempted keeps its stub."""
    draft = graft(master_cells(master), submitted_cells(submitted))
    clear_leftovers(draft)
    gather_strays(draft)
    meet_needs(draft)
    _note_missing(draft)
    return Rebuilt(draft.notebook(master.graded.metadata), draft.notes)


def _note_missing(draft: Draft) -> None:
    answered = {slot for entry, slot in draft.answers() if entry.is_students}
    missing = [slot for slot in draft.missing if slot not in answered]
    if answers := [slot.name for slot in missing if slot.is_answer]:
        draft.note("answer_too_new" if draft.is_older else "answer_missing", cells=answers)
    others = [s.name for s in missing if not s.is_answer and (s.grade_id or s.code.statements)]
    if others and not draft.is_older:
        draft.note("cells_put_back", cells=others)
