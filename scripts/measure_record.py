"""Measure how long the desk's pages and the final marks take to read a large term.

python scripts/measure_record.py [STUDENTS…]

Each course has 20 units, which are ours in turn, and is filled without running a notebook. Everyone
has handed in every unit by Moodle, a tenth of them late, and every written answer has its mark.
The pages are timed for 60 students, and `course export --final` for each size.
"""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

import nbformat
import psutil
from nbgrader import api

from course.base.folder import CONFIG_FILE, CourseFolder
from course.marks import decisions, facts
from course.marks.store import open_gradebook
from course.marks.store.change import Change
from course.marks.store.reading import all_units, points_of
from course.marks.store.structure import sync_unit
from course.marks.store.work import version_of
from course.notebook import cells
from course.notebook.master import solved
from course.notebook.student_cells import OwnCell, StudentCells
from course.notebook.unit import Unit
from course.pages.kept_cells import keep_cells
from course.people.sender import RECORD, Sender, encode

ROOT = Path(__file__).resolve().parents[1]
UNITS, AT_THE_DESK, DUE = 20, 60, datetime(2026, 10, 15, 22)
COMMAND = [sys.executable, "-m", "course"]


def make_course(root: Path, size: int) -> CourseFolder:
    for number, source in zip(range(UNITS), cycle(sorted(ROOT.glob("source/0*/")))):
        shutil.copytree(source, root / "source" / f"u{number:02}")
    shutil.copy(ROOT / CONFIG_FILE, root)
    (root / "course.toml").write_text("[late]\npercent_per_day = 10\n")
    course, names = CourseFolder.at(root), [f"Muestra {n:04}" for n in range(size)]
    units = all_units(course)
    with open_gradebook(course) as gradebook, Change(course, gradebook, units) as change:
        gradebook.db.execute(api.Student.__table__.insert(), [{"id": name} for name in names])
        for number, unit in enumerate(units, 1):
            change.add(*fill(course, gradebook, unit, names, number))
    return course


def fill(
    course: CourseFolder, gradebook: api.Gradebook, unit: Unit, names: list[str], number: int
) -> Iterator[Any]:
    """Write the unit's folders and nbgrader's rows, and yield ours."""
    (master,), rng, rows = unit.masters, random.Random(number), defaultdict(list)
    (notebook,), scored = sync_unit(gradebook, unit).notebooks, points_of(unit)
    nbformat.write(work := solved(master), original := course.root / f"{unit.name}.ipynb")
    own = [
        OwnCell(master.name, str(cells.grade_id(c)), c.cell_type, c.source)
        for c in work.cells
        if cells.is_answer(c)
    ]
    answered = [
        f"{master.name}/{cell.name}" for cell in [*notebook.solution_cells, *notebook.grade_cells]
    ]
    yield facts.Import(id=number, time=DUE + timedelta(days=9), author="", part=unit.name)
    yield decisions.DueDate(sitting=unit.name, due=DUE)
    for participant, name in enumerate(names):
        (folder := course.submitted / name / unit.name).mkdir(parents=True)
        os.link(original, folder / "a.ipynb")
        (folder / RECORD).write_bytes(encode(Sender(name, "moodle", str(participant))))
        place: dict[str, Any] = {"sitting": unit.name, "folder": name}
        answers = {key: f"{rng.getrandbits(48):012x}" for key in answered}
        grading = facts.Grading(
            **place,
            work=version_of(folder),
            unit=unit.version,
            grader="",
            answers=facts.spell_answers(answers),
        )
        if len(names) <= AT_THE_DESK:
            keep_cells(course, grading, StudentCells(own))
        sent_at = DUE + timedelta(minutes=rng.randrange(-18_000, 2_000))
        yield grading
        yield facts.Arrival(import_id=number, work=grading.work, **place)
        yield facts.MoodleStatus(
            import_id=number,
            sitting=unit.name,
            participant=str(participant),
            person=name,
            name=name,
            email=f"m{participant}@example.org",
            group="AB"[participant % 2],
            handed_in=True,
            time=sent_at,
        )
        yield decisions.Sending(sitting=unit.name, person=name, mark=5)

        submission, sent = uuid.uuid4().hex, uuid.uuid4().hex
        rows[api.SubmittedAssignment].append(
            {
                "id": submission,
                "assignment_id": notebook.assignment_id,
                "student_id": name,
                "timestamp": sent_at,
            }
        )
        rows[api.SubmittedNotebook].append(
            {"id": sent, "assignment_id": submission, "notebook_id": notebook.id}
        )
        rows[api.Comment] += [
            {"notebook_id": sent, "cell_id": cell.id} for cell in notebook.solution_cells
        ]
        for cell in notebook.grade_cells:
            key, points = f"{master.name}/{cell.name}", cell.max_score * (rng.random() < 0.8)
            auto, manual = (points, None) if key in scored.tests else (None, points)
            scores = {"auto_score": auto, "manual_score": manual, "needs_manual_grade": False}
            rows[api.Grade].append({"notebook_id": sent, "cell_id": cell.id} | scores)
            if manual is not None:
                yield decisions.ManualMark(
                    **place, cell=key, score=manual, answer=answers[key], points=cell.max_score
                )
    for kind, values in rows.items():
        gradebook.db.execute(kind.__table__.insert(), values)


def time_pages(course: CourseFolder) -> None:
    command, direct = [*COMMAND, "desk", "--no-browser"], build_opener(ProxyHandler({}))
    with subprocess.Popen(command, cwd=course.root, stdout=subprocess.PIPE, text=True) as desk:
        assert desk.stdout
        base, _, token = desk.stdout.readline().split()[-1].partition("/?")
        cpu = psutil.Process(desk.pid).cpu_times

        def seconds(page: str) -> float:
            start = sum(cpu()[:2])
            direct.open(f"{base}{page}?id=Muestra%200007&{token}").read()
            return sum(cpu()[:2]) - start

        try:
            print(f"First page, which reads each unit and looks for copies: {seconds('/'):.1f} s")
            for page in ("/", "/notas", "/estudiante"):
                fresh = []
                for _ in range(9):
                    os.utime(course.root / "gradebook.db")  # As any change does.
                    fresh.append(seconds(page))
                times = [seconds(page) for _ in range(9)]
                print(f"{page}, CPU after a change: {spread(fresh)}; again: {spread(times)}")
        finally:
            desk.terminate()


def spread(times: list[float]) -> str:
    return f"median {statistics.median(times):.2f} s, most {max(times):.2f}"


def time_export(course: CourseFolder, size: int) -> None:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        table = subprocess.check_output([*COMMAND, "export", "--final"], cwd=course.root)
        times.append(time.perf_counter() - start)
    print(f"export --final, {size} by {UNITS}: {spread(times)}")
    assert table.count(b",False,") == size


def main() -> None:
    for size in map(int, sys.argv[1:] or [AT_THE_DESK, 300, 3000]):
        with tempfile.TemporaryDirectory() as scratch:
            course = make_course(Path(scratch), size)
            if size == AT_THE_DESK:
                time_pages(course)
            time_export(course, size)


if __name__ == "__main__":
    main()
