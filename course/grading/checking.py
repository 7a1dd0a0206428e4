"""Proves a unit before it goes out: what its model answers and a blank earn, and what it shows."""

import re
from collections.abc import Iterator
from dataclasses import replace

from nbgrader.preprocessors import Execute

from course.base.folder import CourseFolder
from course.base.settings import grading_step
from course.grading.machine import runner_for
from course.grading.submission import Submission, model_answers
from course.notebook import cells
from course.notebook.master import Master
from course.notebook.unit import Unit
from course.notebook.verdict import verdict_of
from course.rebuild import rebuild
from course.run.job import Outcome

_FOR_TEACHERS = re.compile(
    r"(BEGIN|END)[ _]*(SOLUTION|HIDDEN|MARK SCHEME)|prueba\.(referencia|relevo)\(|"
    r"prueba\.opcion\(.*\)\.debe_ser",
    re.IGNORECASE,
)
_TELLING = 12  # Characters. Anything shorter may turn up by chance.


def problems_of(course: CourseFolder, unit: Unit) -> list[str]:
    timeout = float(grading_step(Execute, course.config).timeout or 0)
    as_released = replace(unit, masters=list(map(_with_released_tests, unit.masters)))
    blank = {master.name: rebuild(master, master.released).notebook for master in unit.masters}
    work = {
        "The model answer": model_answers(unit),
        "Without the hidden tests, the model answer": model_answers(
            replace(as_released, judges_files={})
        ),
        "A blank": Submission(unit, blank, {}),
    }
    with runner_for(course, unit, None, None, ()) as runner:
        jobs = (job for who, submission in work.items() for job in submission.jobs(who, timeout))
        outcomes = sorted(runner.run(jobs), key=lambda outcome: list(work).index(_who(outcome)))
    found: dict[tuple[str, str], str] = {}  # One problem a cell, by notebook.
    for outcome in outcomes:
        who, name = outcome.key.split("/")
        for cell, problem in _earned(outcome) if who == "A blank" else _lost(outcome):
            found.setdefault((name, cell), f"{name}.ipynb: {who} {problem}")
    leaks = (f"{m.name}.ipynb: {leak}" for m in unit.masters for leak in _leaks(m, unit))
    return [*found.values(), *leaks]


def _who(outcome: Outcome) -> str:
    return outcome.key.partition("/")[0]


def _with_released_tests(master: Master) -> Master:
    tests = {cells.grade_id(c): c for c in master.released.cells if not cells.is_answer(c)}
    tests.pop(None, None)
    return replace(master, with_tests=master.with_tests | tests)


def _lost(outcome: Outcome) -> Iterator[tuple[str, str]]:
    for note in outcome.notes:
        if note.needs_review or note.details["finding"].code == "check_fault":
            yield str(note.details["cells"][0]), f"gets a note. {note.worded('en')}"
    for number, cell in enumerate(outcome.notebook.cells, 1):
        name = cells.grade_id(cell) or f"cell {number}"
        verdict = verdict_of(cell) if cell.cell_type == "code" else None
        why = " ".join(verdict.message.split())[:400] if verdict else "it earns only a part"
        if cells.is_test(cell) and outcome.points[name] < cells.points(cell):
            is_undefined = verdict and not verdict.attempted
            yield (
                name,
                f"fails {name}{', for want of a name or an import' if is_undefined else ''}: {why}",
            )
        elif verdict:
            yield name, f"meets an error in {name}: {why}"


def _earned(outcome: Outcome) -> Iterator[tuple[str, str]]:
    for name, points in outcome.points.items():
        if points:
            yield f"blank {name}", f"earns {points:g} in {name}. Make that test use the answer."


def _leaks(master: Master, unit: Unit) -> Iterator[str]:
    given = {
        cells.grade_id(cell) or f"cell {number}": cell.source
        for number, cell in enumerate(master.released.cells, 1)
    }
    given |= {name: data.decode(errors="replace") for name, data in unit.files.items()}
    for place, text in given.items():
        if found := _FOR_TEACHERS.search(text):
            yield f"Students would see `{found[0]}` in {place}. Check the markers around it."
    texts = {place: _squeezed(text) for place, text in given.items()}
    for model, stub in zip(master.source.cells, master.released.cells, strict=True):
        secret = _lines(model.source) - _lines(stub.source) if cells.is_answer(model) else set()
        for place, text in texts.items() if sum(map(len, secret)) >= _TELLING else []:
            if sum(len(line) for line in secret if line in text) > 0.8 * sum(map(len, secret)):
                yield f"Students would find the answer to {cells.grade_id(model)} in {place}."


def _lines(source: str) -> set[str]:
    lines = (line.partition("#")[0] for line in source.splitlines())
    return {_squeezed(line) for line in lines if not _FOR_TEACHERS.search(line)}


def _squeezed(text: str) -> str:
    return "".join(text.split())
