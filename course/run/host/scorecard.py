"""Turns what happened in each cell into points, and into notes for the teacher."""

from typing import Any

from nbformat import NotebookNode

from course.base.notes import Note, Phrase
from course.notebook import cells
from course.run import limits
from course.run.host.conversation import Ran
from course.run.host.doubts import Doubts
from course.run.job import Job
from course.run.wire.messages import Cause, Finding, Loss, Report

_SURELY_THEIRS = (Cause.TIMEOUT, Cause.MEMORY, Cause.PROCESSES, Cause.DISK)
_ERROR_NAMES = {Cause.TIMEOUT: "CellTimeoutError", Cause.MEMORY: "MemoryError"}


class Scorecard:
    def __init__(self, notebook: NotebookNode, job: Job) -> None:
        self.points = {str(cells.grade_id(c)): 0.0 for c in notebook.cells if cells.is_test(c)}
        self.notes: list[Note] = []
        self._labels: dict[int, Phrase] = {
            id(cell): cells.grade_id(cell) or Note("cell", number=number)
            for number, cell in enumerate(notebook.cells, 1)
        }
        self._limits: dict[str, Any] = {
            "timeout": job.timeout,
            "memory": limits.MEMORY >> 30,
            "losses": limits.LOST_CELLS,
        }
        self.doubts = Doubts(job.outline)

    def record(self, cell: NotebookNode, ran: Ran) -> None:
        result, loss, is_lost = ran.result, Note("died"), False
        if isinstance(result, Loss):
            loss = Note(result.cause, review=result.cause not in _SURELY_THEIRS, **self._limits)
            self.remark(cell, loss)
        if cells.is_test(cell):
            self.points[str(cells.grade_id(cell))] = earned = self._credit(cell, ran)
            is_lost = earned < cells.points(cell)
            doubts = self.doubts.after_lost_test(cell, result) if is_lost else []
        else:
            doubts = [(cell, note) for note in self.doubts.after_cell(cell, result, loss)]
        for place, doubt in doubts:
            self.remark(place, doubt)
        for fault in result.faults if isinstance(result, Report) else []:
            self.remark(cell, Note("check_fault", error=fault, review=is_lost))
        for finding, about in ran.findings:
            review = {
                Finding.REPLACED: True,
                Finding.EQUALS_ANYTHING: True,
                Finding.CHANGED_INPUT: not is_lost,
                Finding.UNAVAILABLE: not ran.passed,
            }
            self.remark(cell, Note(finding, name=about, review=review.get(finding, False)))

    def remark(self, cell: NotebookNode, finding: Note) -> None:
        """Add a note, or one more place to the note that says the same."""
        note = next((note for note in self.notes if note.details["finding"] == finding), None)
        if not note:
            note = Note("in_cells", finding=finding, cells=[], review=finding.needs_review)
            self.notes.append(note)
        if (label := self._labels[id(cell)]) not in note.details["cells"]:
            note.details["cells"].append(label)

    def error_to_add(self, cell: NotebookNode, ran: Ran) -> tuple[str, str] | None:
        """Its name and text, so that no failed cell looks to the student as if it had passed."""
        if isinstance(result := ran.result, Loss):
            text = Note(f"told_{result.cause}", **self._limits).worded("es")
            return _ERROR_NAMES.get(result.cause, "DeadKernelError"), text
        has_failed = cells.is_test(cell) and (result.failures or result.result is False)
        if has_failed and not ran.outputs.has_error:
            return "AssertionError", "La comprobación no se ha superado."
        return None

    def _credit(self, test: NotebookNode, ran: Ran) -> float:
        """A test's points. As in nbgrader, one that passes and ends in a number earns that."""
        if isinstance(ran.result, Loss) or not ran.passed:
            return 0.0
        result, full = ran.result.result, cells.points(test)
        if result is False:
            self.remark(test, Note("ended_in_false"))
            return 0.0
        if result is None or result is True:
            return full
        if 0 <= result <= full:
            return result
        self.remark(test, Note("ended_in_no_mark", result=result, full=full, review=True))
        return full
