"""Imports a download into a real course folder, whatever its files hold."""

import shutil
from types import SimpleNamespace
from unittest import mock

from course.base.folder import CONFIG_FILE, CourseFolder
from course.imports.delivery import import_delivery
from course.marks.facts import Arrival
from course.marks.store import working_on
from course.marks.store.reading import read_results
from tests.teacher.kit import ROOT


def import_submissions(origin, submitted, unit):
    """The folders that it filled, its warnings, and the questions that are open afterwards."""
    root = submitted.parent
    shutil.copy(ROOT / CONFIG_FILE, root)
    (root / "source" / unit.name).mkdir(parents=True, exist_ok=True)
    (root / "source" / unit.name / "a.ipynb").touch()
    # These tests are about names, so their notebooks are a few bytes.
    with working_on(course := CourseFolder.at(root)) as gradebook:
        with mock.patch("course.imports.delivery.check_is_of"):
            imported = import_delivery(course, gradebook, unit, origin, None)
        results = read_results(course, gradebook, [unit])
    last = results.record[Arrival][-1].import_id
    folders = sorted(row.folder for row in results.record[Arrival] if row.import_id == last)
    students = [SimpleNamespace(id=id, name=results.people[id].name) for id in folders]
    questions = [(question.person, question.other) for question in results.people.questions]
    return SimpleNamespace(students=students, warnings=imported.notes, questions=questions)
