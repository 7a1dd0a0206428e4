"""Says so wherever a mark may not be the one that plain nbgrader would give."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import IgnorePattern
from nbgrader.utils import determine_grade

from course.grading.submission import model_answers
from course.model import cells
from course.model.folder import CourseFolder
from course.model.master import Master
from course.model.notes import Note
from course.model.settings import grading_step
from course.model.unit import Unit
from course.model.writing import write_file
from course.run import Job, Outcome

log = logging.getLogger(__name__)
_OUR_KERNEL = (None, "python", "python3")


class Parity:
    def __init__(self, course: CourseFolder, unit: Unit, timeout: float) -> None:
        self._unit, self._timeout = unit, timeout
        self._proof = course.state / "proven" / unit.name
        self._quiet = grading_step(IgnorePattern, course.config)
        self.harmless_stderr = self._quiet.pattern if self._quiet.enabled else ""
        for master in unit.masters:
            kernel = master.source.metadata.get("kernelspec", {}).get("name")
            if kernel not in _OUR_KERNEL:
                log.warning(
                    "%s.ipynb asks for the kernel '%s', but runs in the Python of `course`.",
                    *(master.name, kernel),
                )

    def start(self, run: Callable[[Iterable[Job]], Iterator[Outcome]], version: str) -> None:
        """`run` serves to try the model answers, once for each `version` of unit and grader."""
        self._run, self._version = run, version.encode()

    def notes(self, master: Master, outcome: Outcome) -> list[Note]:
        notes = []
        for test in filter(cells.is_test, self._quiet(outcome.notebook, {})[0].cells):
            name = str(cells.grade_id(test))
            if note := _difference(test, outcome.points[name]):
                notes.append(note)
        lost = _failed(outcome)
        if lost and (unfair := [n for n in lost if n in self._model_failures.get(master.name, [])]):
            notes.append(Note("model_fails", cells=unfair, review=True))
        return notes

    @cached_property
    def _model_failures(self) -> dict[str, list[str]]:
        """Whatever the tests need and lack here, the model answer lacks too."""
        if self._proof.is_file() and self._proof.read_bytes() == self._version:
            return {}
        failures = {}
        for outcome in self._run(model_answers(self._unit).jobs("", self._timeout)):
            if failed := _failed(outcome):
                failures[outcome.key[1:]] = failed
                log.warning(
                    "The model answer of %s.ipynb fails %s here (%s). Mend that, and grade again "
                    "with --force. Data outside the unit needs c.Confinement.readable_folders.",
                    *(outcome.key[1:], ", ".join(failed), _first_error(outcome.notebook)),
                )
        if not failures:
            write_file(self._proof, self._version)
        return failures


def _difference(test: NotebookNode, ours: float) -> Note | None:
    theirs = ours
    with suppress(ValueError, KeyError):  # nbgrader gives no mark at all for these.
        theirs = determine_grade(test)[0]
    if theirs is None or abs(theirs - ours) < 1e-6:
        return None
    wrote = [output.text.strip() for output in test.outputs if output.get("name") == "stderr"]
    marks: dict[str, Any] = {"cell": cells.grade_id(test), "ours": ours, "theirs": theirs}
    if wrote:
        return Note("wrote_on_stderr", text=wrote[-1][-120:], review=True, **marks)
    return Note("unlike_nbgrader", **marks)


def _failed(outcome: Outcome) -> list[str]:
    tests = {str(cells.grade_id(c)): c for c in outcome.notebook.cells if cells.is_test(c)}
    return [name for name, test in tests.items() if outcome.points[name] < cells.points(test)]


def _first_error(notebook: NotebookNode) -> str:
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    errors = (f"{o.ename}: {o.evalue}"[:200] for o in outputs if o.output_type == "error")
    return next(errors, "it earns only part of the points")
