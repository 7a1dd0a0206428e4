"""Grade a catalogue of answers, and write what each was told, for a reader to judge.

python scripts/measure_diagnoses.py tests/answers/02_bayes.toml > told.jsonl

Each entry has `cell` and `code`, and `unit` unless its file is named for one. Each is graded in a
kernel of its own, after the model answers above it, and by its own tests alone.
"""

import json
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from course.base.folder import CourseFolder
from course.grading.machine import runner_for
from course.grading.mutants import own_tests
from course.grading.submission import model_answers
from course.notebook import cells
from course.notebook.unit import Unit, read_unit
from course.notebook.verdict import verdict_of
from course.run.job import Job

ROOT = Path(__file__).resolve().parents[1]
Entry = dict[str, Any]


def entries_in(path: Path) -> Iterator[Entry]:
    for kind, entries in tomllib.loads(path.read_text("utf-8")).items():
        yield from ({"kind": kind, "unit": path.stem} | entry for entry in entries)


def job_for(unit: Unit, entry: Entry, key: str) -> Job:
    """Tests that came before are run only if they hold a right version for later ones."""
    (model,) = model_answers(unit).jobs("", 90)
    at = list(map(cells.grade_id, model.notebook.cells)).index(entry["cell"])
    model.notebook.cells[at].source = entry["code"]
    until = model.notebook.cells.index(own_tests(model, at)[-1]) + 1
    kept = [
        cell
        for number, cell in enumerate(model.notebook.cells[:until])
        if number > at or not cells.is_test(cell) or "HIDDEN TESTS" in cell.source
    ]
    return replace(model, key=key, notebook=NotebookNode(cells=kept))


def main(paths: list[Path]) -> None:
    course = CourseFolder.at(ROOT)
    everything = [entry for path in paths for entry in entries_in(path)]
    for name in sorted({entry["unit"] for entry in everything}):
        unit, entries = read_unit(course, name), [e for e in everything if e["unit"] == name]
        with runner_for(course, unit, None, None, ()) as runner:
            for outcome in runner.run(job_for(unit, e, str(n)) for n, e in enumerate(entries)):
                tests = filter(cells.is_test, outcome.notebook.cells)
                lost = [t for t in tests if outcome.points[cells.grade_id(t)] < cells.points(t)]
                told = {cells.grade_id(test): vars(verdict_of(test)) for test in lost}
                print(json.dumps(entries[int(outcome.key)] | {"told": told}), flush=True)


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
