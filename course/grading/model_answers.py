"""Tries the model answers, so that no student pays for a test that cannot be passed here."""

import logging
import math
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode

from course.base.atomic import write_file
from course.base.fingerprint import digest
from course.base.notes import Note, Phrase
from course.grading.submission import Submission, model_answers
from course.notebook import cells
from course.notebook.open_cells import tests_of_open_cells
from course.notebook.unit import Unit
from course.notebook.verdict import Verdict, set_verdict
from course.run.cluster import ClusterRunner
from course.run.host.runner import Runner
from course.run.job import Outcome

log = logging.getLogger(__name__)


class ModelAnswerRun:
    """They run when a student first loses a test, unless `record` says that this version passed."""

    def __init__(
        self,
        unit: Unit,
        timeout: float,
        runner: Runner | ClusterRunner,
        record: Path,
        version: object,
    ) -> None:
        self._unit, self._timeout, self._runner = unit, timeout, runner
        self._record, self._version = record, version

    def settle(self, outcome: Outcome, submission: Submission) -> tuple[Outcome, list[Note]]:
        """Return the outcome that counts, and what is to be said of it."""
        student, name = outcome.key.split("/")
        if not _failed(outcome):
            return outcome, []
        in_judge, in_kernel = (failures.get(name, set()) for failures in self._failures)
        if _failed(outcome) & (in_judge - in_kernel):
            jobs = submission.jobs(student, self._timeout, judged=False)
            (outcome,) = self._runner.run(job for job in jobs if job.key == outcome.key)
        unfair = _failed(outcome) & in_judge & in_kernel
        for test in (cell for cell in outcome.notebook.cells if cells.grade_id(cell) in unfair):
            set_verdict(test, Verdict(True, Note("told_model_fails").worded("es")))
        return outcome, [Note("model_fails", cells=unfair, review=True)] if unfair else []

    def lost_tests(self) -> set[str]:
        """Find out now, in the runner's present confinement."""
        return {name for outcome in self._prove().values() for name in _failed(outcome)}

    def _prove(self) -> dict[str, Outcome]:
        version = digest(self._version, self._runner.layers).encode()
        if self._record.is_file() and self._record.read_bytes() == version:
            return {}
        if not (failed := self._try(judged=True)):
            write_file(self._record, version)
        return failed

    @cached_property
    def _failures(self) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
        """The tests that they fail, by notebook: with the judge, and all in the kernel."""
        if not (in_judge := self._prove()):
            return {}, {}
        in_kernel = self._try(judged=False)
        for name, outcome in in_judge.items():
            hopeless = _failed(outcome) & _failed(in_kernel[name]) if name in in_kernel else set()
            if beyond := _failed(outcome) - hopeless:
                log.warning(
                    Note("checks_beside_student", notebook=name, cells=", ".join(sorted(beyond)))
                )
            if hopeless:
                tests, error = ", ".join(sorted(hopeless)), _first_error(in_kernel[name].notebook)
                log.warning(Note("model_answer_fails", notebook=name, cells=tests, error=error))
        return _by_notebook(in_judge), _by_notebook(in_kernel)

    def _try(self, judged: bool) -> dict[str, Outcome]:
        log.info("Trying the model answers of %s.", self._unit.name)
        outcomes = self._runner.run(model_answers(self._unit).jobs("", self._timeout, judged))
        tried = {outcome.key[1:]: _excusing_open_cells(outcome) for outcome in outcomes}
        return {name: outcome for name, outcome in tried.items() if _failed(outcome)}


def _excusing_open_cells(outcome: Outcome) -> Outcome:
    """The teacher's notebook has only a stub for these tests, so failing them says nothing."""
    excused = dict.fromkeys(tests_of_open_cells(outcome.notebook), math.inf)
    return replace(outcome, points=outcome.points | excused)


def _by_notebook(outcomes: dict[str, Outcome]) -> dict[str, set[str]]:
    return {name: _failed(outcome) for name, outcome in outcomes.items()}


def _failed(outcome: Outcome) -> set[str]:
    tests = {str(cells.grade_id(c)): c for c in outcome.notebook.cells if cells.is_test(c)}
    return {name for name, test in tests.items() if outcome.points[name] < cells.points(test)}


def _first_error(notebook: NotebookNode) -> Phrase:
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    errors = (f"{o.ename}: {o.evalue}"[:200] for o in outputs if o.output_type == "error")
    return next(errors, Note("earns_only_part"))
