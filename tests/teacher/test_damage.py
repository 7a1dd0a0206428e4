"""A course folder that a crash, a full disk or a syncing program has damaged."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from course.marks.store.backups import KEPT
from tests.teacher.kit import HALF_RIGHT, RIGHT, UNIT, Course, snapshot
from tests.teacher.test_moodle import download

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("damage")]
MARKS = {"Muestra Otra": ("needs_review", 8), "Muestra Una": ("graded", 9)}


def people(work):
    return [(1, "Muestra Una", "a", work), (2, "Muestra Otra", "b", work)]


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("damage") / "curso")
    course.ok("grade", UNIT, download(course, people(RIGHT)))
    course.mark("Muestra Una", "why", 1, "Casi.")
    assert course.marks() == MARKS
    return course


@pytest.fixture
def course(course, marked):
    shutil.copytree(marked.root, course.root, dirs_exist_ok=True)
    return course


def emptied_by_nbgrader(course):
    (course.root / "gradebook.db").unlink()
    course.gradebook().close()


@pytest.mark.parametrize(
    "damage",
    [
        lambda course: os.truncate(course.root / "gradebook.db", 0),
        lambda course: os.truncate(course.root / "gradebook.db", 20_000),
        lambda course: (course.root / "gradebook.db").write_bytes(b"\0" * 9000),
        emptied_by_nbgrader,
    ],
    ids=["empty", "cut short", "zeros", "made anew"],
)
def test_a_damaged_gradebook_is_refused_and_restored(course, damage):
    damage(course)
    before = snapshot(course.root)
    for command in (["grade", UNIT], ["export"], ["release"], ["update"]):
        assert "Run `course restore`" in course.run(*command).err
    assert snapshot(course.root) == before
    course.ok("restore")
    assert course.marks() == MARKS
    assert "Casi." in course.page("Muestra Una")


def test_a_deleted_gradebook_starts_again_but_nothing_is_overwritten(course):
    (course.root / "gradebook.db").unlink()
    assert "marking starts again" in course.ok("grade", UNIT).err
    kept = course.root.glob(".course/backups/pages-*/feedback/Muestra Una/*/*.html")
    assert "Casi." in next(kept).read_text("utf-8")
    *_, marked, _ = course.run("restore").err.rstrip(".\n").split(", ")
    course.ok("restore", marked.split()[-1])
    assert course.marks() == MARKS


def test_backups_roll_and_only_changes_make_one(course):
    def backups():
        return sorted(course.root.glob(".course/backups/*"))

    for score in range(KEPT + 2):
        course.mark("Muestra Una", "why", score / 10)
        course.marks()
    assert len(kept := backups()) == KEPT
    course.marks()
    assert backups() == kept
    assert "not a sound gradebook" in course.run("restore", "nbgrader_config.py").err
    assert "replaced is now" in course.ok("restore", kept[0].name).out
    assert course.marks()["Muestra Una"] == ("graded", 8.2)


def test_a_damaged_notebook_is_graded_again(course):
    os.truncate(course.root / "autograded" / "Muestra Una" / UNIT / f"{UNIT}.ipynb", 500)
    course.mark("Muestra Una", "why", 1, "Otro comentario.")
    assert "Muestra Una has no feedback" in course.ok("export").err
    assert "1 graded now" in course.ok("grade", UNIT).out
    assert course.marks() == MARKS
    assert "Otro comentario." in course.page("Muestra Una")


def test_a_damaged_row_points_to_the_backups(course):
    with closing(sqlite3.connect(course.root / "gradebook.db")) as database, database:
        database.execute("""update course_grading set notes = '[{"code": "vers'""")
    assert "run `course restore`" in course.run("export").err


DIES_AT_A_RENAME = """
import itertools, os, sys
from course.intake import store
rename, count, last = store.move, itertools.count(1), int(sys.argv.pop())
store.move = lambda *paths: os._exit(9) if next(count) == last else rename(*paths)
import course.__main__
"""


@pytest.mark.parametrize("rename", [1, 2, 3, 4, 5])
def test_an_import_killed_between_its_renames_is_finished(course, rename):
    newer = download(course, people(HALF_RIGHT))
    command = [sys.executable, "-c", DIES_AT_A_RENAME, "grade", UNIT, newer, str(rename)]
    assert subprocess.run(command, cwd=course.root).returncode == 9
    assert "had been cut short" in course.ok("export").err
    assert set(course.marks().values()) == {("needs_review", None)}
    assert len(list(course.root.glob("submitted/.replaced/*/*/1/*.ipynb"))) == 2
    for student in MARKS:
        assert (
            "x // 2" in (course.root / "submitted" / student / UNIT / f"{UNIT}.ipynb").read_text()
        )


def test_a_mark_whose_work_is_gone_says_so(course):
    shutil.rmtree(course.root / "submitted" / "Muestra Una")
    assert "no longer in submitted/" in str(course.rows()["Muestra Una"].notes[0])
