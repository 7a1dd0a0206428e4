"""`course grade` on a teacher's own assignment, through real kernels and the real gradebook."""

import copy
import os
import shutil
import sys
from pathlib import Path

import nbgrader
import openpyxl
import pytest
from nbformat.v4 import new_code_cell

from tests.teacher.kit import CODE_ONLY, HALF_RIGHT, RIGHT, UNIT, cell_of, snapshot


def test_each_kind_of_student_gets_their_status(course):
    course.submit("muestra [a] ñ", CODE_ONLY, "Copia de tarea (1).IPYNB")
    course.submit("muestra-b", HALF_RIGHT)
    course.submit("muestra-c", {})
    course.submit("muestra-d", b"%PDF-1.7")
    course.ok("release")
    with course.gradebook() as gradebook:
        gradebook.add_student("muestra-e", first_name="Muestra", last_name="E, sin entrega")
    sent = snapshot(course.root / "submitted")

    result = course.ok("grade", "ta")

    assert course.marks() == {
        "muestra [a] ñ": ("graded", 8),
        "muestra-b": ("needs_review", 4),
        "muestra-c": ("graded", 0),
        "muestra-d": ("unreadable", None),
        "muestra-e": ("missing", None),
    }
    assert snapshot(course.root / "submitted") == sent
    attention = result.out.partition("Needs your attention")[2]
    assert "PDF" in attention
    assert "muestra-e" in attention
    assert "muestra-c" not in attention
    assert "0 graded now, 4 unchanged" in course.ok("grade", UNIT).out


@pytest.mark.slow
def test_manual_marks_last_until_the_answer_changes(course):
    for student in ("same", "recoded", "reworded", "broken"):
        course.submit(student, HALF_RIGHT)
    course.ok("grade", UNIT)
    for student in course.rows():
        course.mark(student, "why", 1.5, "Casi.")

    with course.editing_master() as notebook:
        test = cell_of(notebook, "test_half")
        test.source = test.source.replace("half(7331) == 3665.5", "half(10) == 5")
    course.submit("recoded", RIGHT)
    course.submit("reworded", HALF_RIGHT | {"why": "Porque no."})
    course.submit("broken", b"")
    assert course.marks()["recoded"] == ("needs_review", None)
    course.ok("grade", UNIT)
    expected = {
        "same": ("graded", 9.5),
        "recoded": ("graded", 9.5),
        "reworded": ("needs_review", 9.5),
        "broken": ("unreadable", None),
    }
    assert course.marks() == expected
    assert not list((course.root / "feedback" / "broken").rglob("*.html"))

    course.submit("broken", HALF_RIGHT)
    course.ok("grade", UNIT, "--force")
    assert course.marks() == expected | {"broken": ("graded", 9.5)}
    assert "Casi." in course.page("broken")


def test_a_doubt_holds_the_mark_until_the_teacher_resolves_it(course):
    notebook = course.notebook(CODE_ONLY)
    rival = copy.deepcopy(cell_of(notebook, "half"))
    rival.id, rival.source = "rival", "def half(x):\n    return 0.5 * x"
    notebook.cells.insert(notebook.cells.index(cell_of(notebook, "half")), rival)
    course.submit("muestra", notebook)
    course.ok("grade", UNIT)
    course.ok("grade", UNIT, "--force")
    assert course.marks() == {"muestra": ("needs_review", 8)}

    course.mark("muestra", "test_double", None)
    course.ok("grade", UNIT, "--force")
    assert course.marks() == {"muestra": ("graded", 8)}


def test_a_changed_data_file_regrades(course):
    (course.master.parent / "factor.txt").write_text("2")
    reads_it = "def double(x):\n    return x * int(open('factor.txt').read())"
    course.submit("muestra", {"double": reads_it})
    course.submit("muestra", b"9", "factor.txt")
    course.ok("grade", UNIT)
    assert course.marks() == {"muestra": ("graded", 4)}
    (course.master.parent / "factor.txt").write_text("3")
    course.ok("grade", UNIT)
    assert course.rows()["muestra"].score == 0


def test_students_cannot_read_the_course(course):
    notebook = course.notebook({})
    cell_of(notebook, "double").source = (
        f"import json\nmaster = json.load(open({str(course.master)!r}))\n"
        "exec(''.join(master['cells'][2]['source']))"
    )
    notebook.cells.append(new_code_cell(f"open({str(course.root / 'gradebook.db')!r}, 'w')"))
    course.submit("muestra", notebook)
    if "not confined" in course.ok("grade", UNIT).err:
        pytest.skip("No confinement here")
    assert course.rows()["muestra"].score == 0


def test_a_gradebook_that_unconfined_code_wrecks_comes_back(course, monkeypatch):
    monkeypatch.setattr("course.run.confinement.CHOICES", [()])
    course.submit("muestra", CODE_ONLY)
    assert "not confined" in course.ok("grade", UNIT).err
    wrecks = f"open({str(course.root / 'gradebook.db')!r}, 'w')"
    path = course.submit("otra", {"double": wrecks})
    assert "course restore" in course.run("grade", UNIT).err
    shutil.rmtree(path.parents[1])
    course.ok("restore")
    assert course.marks()["muestra"] == ("graded", 8)


def test_late_penalties_follow_the_due_date(course):
    course.configure('c.LateSubmissionPlugin.penalty_method = "zero"')
    course.submit("muestra", CODE_ONLY)
    course.submit("muestra", b"2030-01-02 10:00:00 UTC", "timestamp.txt")
    course.ok("grade", UNIT)
    for due, score in [("2030-01-01 00:00:00 UTC", 0), ("2030-01-03 00:00:00 UTC", 8)]:
        with course.gradebook() as gradebook:
            gradebook.update_or_create_assignment(UNIT, duedate=due)
        assert course.marks() == {"muestra": ("graded", score)}
        assert ("fuera de plazo" in course.page("muestra")) == (score == 0)


def test_nbgraders_own_example_with_two_notebooks(course):
    guide = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"
    shutil.copytree(guide / "source" / "ps1", course.root / "source" / "ps1")
    shutil.copytree(guide / "source" / "ps1", course.root / "submitted" / "both" / "ps1")
    course.submit("one", (guide / "source/ps1/problem1.ipynb").read_bytes(), "p.ipynb", "ps1")
    course.ok("grade", "ps1")
    rows = course.rows("ps1")
    assert rows["both"].auto_score == rows["one"].auto_score == rows["both"].auto_max > 0
    assert any("problem2" in str(note) for note in rows["one"].notes)
    assert len(list((course.root / "feedback" / "both" / "ps1").glob("*.html"))) == 2


@pytest.mark.slow
def test_a_comment_on_code_that_has_since_changed_says_so(course):
    course.submit("muestra", HALF_RIGHT)
    course.ok("grade", UNIT)
    for comment, is_old in [("Divide con /.", True), ("Ahora sí.", False)]:
        with course.gradebook() as gradebook:
            gradebook.find_comment("half", UNIT, UNIT, "muestra").manual_comment = comment
            gradebook.db.commit()
        course.submit("muestra", RIGHT)
        course.ok("grade", UNIT)
        assert ("de tu entrega anterior" in course.page("muestra")) == is_old


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere, names are always text")
def test_a_folder_named_in_latin_1(course):
    course.submit(os.fsdecode("Muestra Íñiga".encode("latin-1")), CODE_ONLY)
    course.submit("Muestra \uffff", CODE_ONLY)
    course.ok("grade", UNIT)
    course.ok("export", "--output", "notas.xlsx")
    sheet = openpyxl.load_workbook(course.root / "notas.xlsx").active
    assert [row[::2] for row in sheet.values][1:] == [("Muestra Íñiga", 8), ("Muestra \ufffd", 8)]
