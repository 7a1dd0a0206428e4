"""Turn what happened in each cell into points, and into notes for the teacher."""

from collections import defaultdict

from nbformat import NotebookNode

from course.model import cells
from course.model.code import Names
from course.model.notes import Note
from course.run import limits
from course.run.overwrites import Overwrites
from course.run.report import Loss, Report

_MEMORY = f"{limits.MEMORY // 2**30} GB"
# By cause: what the teacher is told, then the error's name and what the student is told.
_LOSSES = {
    "timeout": (
        "Ran past the limit of {timeout:g} s and was stopped",
        "CellTimeoutError",
        "La celda no terminó en {timeout:g} s y hubo que pararla. ¿Hay un bucle que nunca acaba?",
    ),
    "stalled": (
        "Got almost no processor time and was stopped",
        "CellTimeoutError",
        "La celda dejó de avanzar y hubo que pararla.",
    ),
    "died": (
        "Crashed or ended the kernel",
        "DeadKernelError",
        "Python se cerró de golpe mientras ejecutaba esta celda.",
    ),
    "memory": (
        f"Ran out of memory (the limit is {_MEMORY})",
        "MemoryError",
        f"La celda necesitaba más de {_MEMORY} de memoria y hubo que pararla.",
    ),
    "processes": (
        "Started too many processes or threads and was stopped",
        "DeadKernelError",
        "La celda lanzó demasiados procesos o hilos y hubo que pararla.",
    ),
    "disk": (
        "Wrote too much to disk and was stopped",
        "DeadKernelError",
        "La celda escribió demasiados datos en el disco y hubo que pararla.",
    ),
    "abandoned": (
        f"Not run, after {limits.LOST_CELLS} timeouts or crashes",
        "CellNotRunError",
        "Esta celda no se ejecutó: antes se habían colgado demasiadas.",
    ),
}


class Scorecard:
    def __init__(self, notebook: NotebookNode, timeout: float, answers: Names | None) -> None:
        self.points = {_test_id(cell): 0.0 for cell in notebook.cells if cells.is_test(cell)}
        self._timeout = timeout
        self._labels = {
            id(cell): cells.grade_id(cell) or f"cell {number}"
            for number, cell in enumerate(notebook.cells, 1)
        }
        self._places: dict[str, list[str]] = defaultdict(list)  # Of each finding, in order.
        self._for_review: set[str] = set()
        self._for_review_if_costly: set[str] = set()
        self._left_threads = False
        self._overwrites = Overwrites(answers or frozenset())

    def record(self, cell: NotebookNode, result: Report | Loss, showed_error: bool) -> None:
        if isinstance(result, Loss):
            self._record_loss(cell, result)
        else:
            self._record_report(cell, result)
        overwritten = self._overwrites.follow(cell)
        if not cells.is_test(cell):
            return
        if isinstance(result, Report) and result.passed and not (result.tampered or showed_error):
            self.points[_test_id(cell)] = self._credit(cell, result.result)
        if self.points[_test_id(cell)] < cells.points(cell):
            self._for_review |= self._for_review_if_costly
            for name in result.redefined if isinstance(result, Report) else []:
                text = f"Failed with the teacher's `{name}`, which the student had changed"
                self._find(cell, text, review=True)
            for name, culprit in overwritten.items():
                text = f"Failed after the student changed `{name}` in {self._labels[id(culprit)]}"
                self._find(cell, text, review=True)

    def record_failed_replay(self, cell: NotebookNode) -> None:
        text = "Failed when run again after a crash, which may have cost later tests"
        self._for_review_if_costly.add(self._find(cell, text))

    def notes(self) -> list[Note]:
        return [
            Note(f"{text} ({_some(places)}).", text in self._for_review)
            for text, places in self._places.items()
        ]

    def _record_loss(self, cell: NotebookNode, loss: Loss) -> None:
        text = _LOSSES[loss.cause][0].format(timeout=self._timeout)
        unsure = loss.cause in ("stalled", "abandoned") or (loss.cause, loss.code) == ("died", -9)
        self._find(cell, text, review=unsure)
        # The fault may lie outside the exercise that pays for it.
        if self._left_threads or not (cells.is_test(cell) or cells.origin(cell) == "student"):
            self._for_review_if_costly.add(text)

    def _record_report(self, cell: NotebookNode, report: Report) -> None:
        self._left_threads = report.left_threads
        for name in report.tampered + report.replaced:
            self._find(cell, f"Interfered with the checks, to no effect: {name}", review=True)
        for name in report.restored:
            text = f"Changed the unit's file {name}; the tests used the original"
            self._for_review_if_costly.add(self._find(cell, text))
        for text in report.obstacles:
            self._for_review_if_costly.add(self._find(cell, text))
        for text in report.skipped:
            self._find(cell, text)

    def _credit(self, test: NotebookNode, result: float | bool | None) -> float:
        """As in nbgrader, a test that ends in a number earns that number."""
        full = cells.points(test)
        if result is False:
            self._find(test, "The test ended in False, so it earned nothing")
            return 0.0
        if result is None or result is True:
            return full
        if 0 <= result <= full:
            return result
        text = f"The test passed, but ended in {result:g}, which is no mark out of {full:g}"
        self._find(test, text, review=True)
        return full

    def _find(self, cell: NotebookNode, text: str, review: bool = False) -> str:
        if (label := self._labels[id(cell)]) not in self._places[text]:
            self._places[text].append(label)
        if review:
            self._for_review.add(text)
        return text


def explain_to_student(
    cell: NotebookNode, result: Report | Loss, showed_error: bool, timeout: float
) -> tuple[str, str] | None:
    """The name and text of an error to add, so that no failed cell looks as if it had passed."""
    if isinstance(result, Loss):
        _, ename, text = _LOSSES[result.cause]
        return ename, text.format(timeout=timeout)
    if showed_error or not cells.is_test(cell):
        return None
    if result.tampered:
        return "AssertionError", "Tu código alteró las comprobaciones, así que esta no puntúa."
    if not result.passed:
        return result.ename or "AssertionError", "La comprobación no llegó al final."
    if result.result is False:
        return "AssertionError", "La comprobación dio False."
    return None


def _test_id(cell: NotebookNode) -> str:
    return cells.grade_id(cell) or ""


def _some(places: list[str]) -> str:
    more = f" and {len(places) - 4} more" if len(places) > 4 else ""
    return "in " + ", ".join(places[:4]) + more
