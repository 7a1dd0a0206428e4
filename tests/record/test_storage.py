"""The gradebook and its backups, through kills, clocks, syncing programs and odd folders."""

import errno
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import pytest

from course.base import dates
from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.marks.store.backups import back_up, backups_of
from tests.record.kit import EIGHT, Term
from tests.teacher.kit import UNIT, snapshot
from tests.teacher.moodle import Sent, finals, grade

ALFA = "Muestra Alfa"
DIES_IN_MID_COMMIT = """
import os, sqlite3
database = sqlite3.connect("gradebook.db")
database.execute("pragma cache_size = 1")
database.execute("update grade set manual_score = 0")
database.executemany("insert into student (id) values (?)", [(str(n) * 99,) for n in range(2000)])
os._exit(9)
"""


@pytest.fixture
def term(term):
    grade(term, [Sent(ALFA, EIGHT)])
    return term


def fix(term, mark):
    term.ok("override", UNIT, "alfa", mark, "--reason", "Oral")


def test_a_journal_left_by_a_kill_is_not_replayed_over_a_backup(term):
    backup = backups_of(CourseFolder.at(term.root))[-1]
    fix(term, "3")
    subprocess.run([sys.executable, "-c", DIES_IN_MID_COMMIT], cwd=term.root)
    assert (term.root / "gradebook.db-journal").exists()
    term.ok("restore", backup.name)
    assert finals(term) == {"alfa": (8, False)}


def test_the_last_backup_is_the_last_whatever_the_clock_said(term, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(dates, "now", lambda now=dates.now: now() + timedelta(days=365))
        fix(term, "3")
    fix(term, "5")
    (term.root / "gradebook.db").write_bytes(b"")
    term.ok("restore")
    assert finals(term) == {"alfa": (5, False)}


def test_two_backups_at_once_make_one(term):
    course = CourseFolder.at(term.root)
    for points in range(4):
        term.mark(ALFA, "test_half", points)
        before = backups_of(course)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(back_up, [course] * 4))
        assert backups_of(course)[:-1] == before


def test_a_disk_too_full_for_a_backup_costs_one_line(term, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    term.mark(ALFA, "test_half", 1)
    monkeypatch.setattr(Path, "write_bytes", full)
    said = term.ok("export", "--final")
    assert said.err == "Warning: No backup could be made: No space left on device.\n"


@pytest.mark.skipif(sys.platform == "win32", reason="There, a folder in use cannot be renamed")
def test_a_folder_renamed_under_the_desk_is_not_made_again(term):
    page = term.get("/estudiante", id=ALFA)
    term.root.rename(term.root.with_name("otro"))
    with pytest.raises(CourseError):
        term.press(page, "Guardar", grupo="A")
    assert not term.root.exists()


@pytest.mark.parametrize(
    "rival", ["gradebook (copia en conflicto de PC).db", "gradebook-PC.db", ""]
)
def test_an_older_gradebook_put_back_by_a_syncing_program_is_refused(term, rival):
    older, state = (
        (database := term.root / "gradebook.db").read_bytes(),
        snapshot(term.root / ".course"),
    )
    fix(term, "3")
    if rival:
        database.rename(term.root / rival)
        (term.root / ".course" / "gradebook-state").write_bytes(state["gradebook-state"])
    database.write_bytes(older)
    newest = rival or backups_of(CourseFolder.at(term.root))[-1].name
    assert newest in term.run("export").err
    with pytest.raises(CourseError, match="not this course's latest state"):
        term.get("/")
    term.ok("restore", newest)
    assert finals(term) == {"alfa": (3, False)}


def test_the_older_gradebook_can_be_kept_and_an_old_copy_beside_it_stops_nothing(term):
    shutil.copy(term.root / "gradebook.db", copy := term.root / "gradebook - copia.db")
    fix(term, "3")
    assert finals(term) == {"alfa": (3, False)}
    shutil.copy(copy, term.root / "gradebook.db")
    term.ok("restore", "gradebook.db")
    assert finals(term) == {"alfa": (8, False)}


@pytest.mark.parametrize("name", ["Mi%20curso", *["¿Qué curso?"][: sys.platform != "win32"]])
@pytest.mark.slow
def test_a_folder_whose_name_means_something_in_a_url(term, tmp_path, name):
    odd = Term(tmp_path / "aparte" / name, term.runner)
    grade(odd, [Sent(ALFA, EIGHT)])
    assert finals(odd) == {"alfa": (8, False)}
    assert [row["score"] for row in odd.nbgrader_export()] == ["8.0"]
    assert [path.name for path in odd.root.parent.iterdir() if not path.suffix] == [name]
    with sqlite3.connect(odd.root / "gradebook.db") as database:
        assert database.execute("select id from student").fetchall() == [(ALFA,)]


def test_what_finder_and_explorer_leave_is_ignored(term):
    for folder in (term.master.parent, term.root / "submitted" / ALFA / UNIT):
        for litter in (".DS_Store", "Thumbs.db", "._tarea.ipynb"):
            (folder / litter).write_bytes(b"\0")
    assert finals(term) == {"alfa": (8, False)}
    assert "0 graded now" in term.ok("grade", UNIT).out
    term.ok("release", UNIT)
    assert list(snapshot(term.root / "release" / UNIT)) == [f"{UNIT}.ipynb"]
