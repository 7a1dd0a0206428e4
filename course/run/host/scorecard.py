"""Turns what happened in each cell into points, and into notes for the teacher."""

from dataclasses import dataclass, field

from nbformat import NotebookNode

from course.model import cells
from course.model.notes import Note, Phrase
from course.run import limits
from course.run.host.conversation import Ran
from course.run.host.doubts import Doubts
from course.run.host.overwrites import Overwrites
from course.run.job import Job
from course.run.wire.messages import Cause, Finding, Loss, Report

_GB = limits.MEMORY // 2**30
_FOR_THE_STUDENT = {
    Cause.TIMEOUT: "La celda no terminó en {timeout:g} s y hubo que pararla. "
    "¿Hay un bucle que nunca acaba?",
    Cause.STALLED: "La celda dejó de avanzar y hubo que pararla.",
    Cause.DIED: "Python se cerró de golpe mientras ejecutaba esta celda.",
    Cause.MEMORY: f"La celda necesitaba más de {_GB} GB de memoria y hubo que pararla.",
    Cause.PROCESSES: "La celda lanzó demasiados procesos o hilos y hubo que pararla.",
    Cause.DISK: "La celda escribió demasiados datos en el disco y hubo que pararla.",
    Cause.ABANDONED: "Esta celda no se ejecutó: antes se habían colgado demasiadas.",
    Cause.JUDGE: "La comprobación no pudo terminar. La revisará tu docente.",
}
_ERROR_NAMES = {Cause.TIMEOUT: "CellTimeoutError", Cause.MEMORY: "MemoryError"}


@dataclass
class _Remark:
    finding: Note
    places: list[Phrase] = field(default_factory=list)
    needs_review: bool = False


class Scorecard:
    def __init__(self, notebook: NotebookNode, job: Job) -> None:
        self.points = {_test_id(cell): 0.0 for cell in notebook.cells if cells.is_test(cell)}
        self._timeout = job.timeout
        self._labels: dict[int, Phrase] = {
            id(cell): cells.grade_id(cell) or Note("cell", number=number)
            for number, cell in enumerate(notebook.cells, 1)
        }
        self._remarks: dict[str, _Remark] = {}
        self._if_costly: list[_Remark] = []  # They need review if any later test loses points.
        self._left_threads = False
        self._doubts, self._overwrites = Doubts(job.outline), Overwrites(job.outline.answers)

    def record(self, cell: NotebookNode, ran: Ran) -> None:
        result, loss = ran.result, Note("died")
        if isinstance(result, Loss):
            loss = self._record_loss(cell, result)
        else:
            self._left_threads = result.left_threads or self._left_threads
        overwritten = self._overwrites.follow(cell)
        is_lost = False
        if not cells.is_test(cell):
            for note in self._doubts.after_cell(cell, result, loss):
                self._remark(cell, note)
        else:
            if ran.passed and isinstance(result, Report):
                self.points[_test_id(cell)] = self._credit(cell, result.result)
            is_lost = self.points[_test_id(cell)] < cells.points(cell)
        for finding, about in ran.findings:
            self._record_finding(cell, finding, about, is_lost)
        if is_lost:
            self._record_doubts(cell, result, overwritten)

    def record_failed_replay(self, cell: NotebookNode) -> None:
        self._if_costly.append(self._remark(cell, Note("failed_replay")))

    def notes(self) -> list[Note]:
        return [
            Note(
                "in_cells", finding=remark.finding, cells=remark.places, review=remark.needs_review
            )
            for remark in self._remarks.values()
        ]

    def _record_loss(self, cell: NotebookNode, loss: Loss) -> Note:
        is_unsure = loss.cause in (Cause.STALLED, Cause.ABANDONED, Cause.JUDGE)
        is_unsure |= (loss.cause, loss.code) == (Cause.DIED, -9)
        details = {"timeout": self._timeout, "memory": _GB, "losses": limits.LOST_CELLS}
        remark = self._remark(cell, note := Note(loss.cause, review=is_unsure, **details))
        # The fault may lie outside the exercise that pays for it.
        if self._left_threads or not (cells.is_test(cell) or cells.origin(cell) == "student"):
            self._if_costly.append(remark)
        self._left_threads = False
        return note

    def _record_finding(
        self, cell: NotebookNode, finding: Finding, about: str, is_lost: bool
    ) -> None:
        match finding:
            case Finding.REPLACED | Finding.EQUALS_ANYTHING:
                self._remark(cell, Note(finding, name=about, review=True))
            case Finding.TEACHERS_VALUE if is_lost:
                self._remark(cell, Note(finding, name=about, review=True))
            case Finding.CHANGED_INPUT if not is_lost:
                self._remark(cell, Note(finding, review=True))
            case Finding.FILE_RESTORED | Finding.UNAVAILABLE:
                self._if_costly.append(self._remark(cell, Note(finding, name=about)))
            case Finding.INSTALL_SKIPPED:
                self._remark(cell, Note(finding))

    def _record_doubts(
        self, test: NotebookNode, result: Report | Loss, overwritten: dict[str, NotebookNode]
    ) -> None:
        for remark in self._if_costly:
            remark.needs_review = True
        for cell, doubt in self._doubts.after_lost_test(test):
            self._remark(cell, doubt)
        if self._doubts.passed_for_them(test, result):
            self._remark(test, Note("passed_for_them", review=True))
        for name, culprit in overwritten.items():
            where = self._labels[id(culprit)]
            self._remark(test, Note("changed_name", name=name, cell=where, review=True))

    def _credit(self, test: NotebookNode, result: float | bool | None) -> float:
        """A passed test's points. As in nbgrader, one that ends in a number earns that number."""
        full = cells.points(test)
        if result is False:
            self._remark(test, Note("ended_in_false"))
            return 0.0
        if result is None or result is True:
            return full
        if 0 <= result <= full:
            return result
        self._remark(test, Note("ended_in_no_mark", result=result, full=full, review=True))
        return full

    def _remark(self, cell: NotebookNode, finding: Note) -> _Remark:
        remark = self._remarks.setdefault(repr(finding), _Remark(finding))
        if (label := self._labels[id(cell)]) not in remark.places:
            remark.places.append(label)
        remark.needs_review |= finding.needs_review
        return remark


def explain_to_student(cell: NotebookNode, ran: Ran, timeout: float) -> tuple[str, str] | None:
    """The name and text of an error to add, so that no failed cell looks as if it had passed."""
    if isinstance(result := ran.result, Loss):
        text = _FOR_THE_STUDENT[result.cause].format(timeout=timeout)
        return _ERROR_NAMES.get(result.cause, "DeadKernelError"), text
    if ran.outputs.has_error or not cells.is_test(cell):
        return None
    if result.failures:
        return "AssertionError", "La comprobación no llegó al final."
    return ("AssertionError", "La comprobación dio False.") if result.result is False else None


def _test_id(cell: NotebookNode) -> str:
    return cells.grade_id(cell) or ""
