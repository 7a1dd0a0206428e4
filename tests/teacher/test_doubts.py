"""What a whole `course grade` does about a mark that it cannot be sure of."""

import shutil
import subprocess
import sys

import pytest
from nbformat.v4 import new_code_cell, new_output

from tests.teacher.kit import CODE_ONLY, ROOT, UNIT, cell_of

pytestmark = pytest.mark.slow


def test_a_check_that_needs_the_students_process_gives_the_same_marks_with_a_warning(course):
    with course.editing_master() as master:
        master.cells.insert(0, new_code_cell("import helpers, inspect"))
        cell_of(master, "test_double").source = (
            "@helpers.comprobar('1')\ndef _(prueba):\n"
            "    prueba.exigir('+' not in inspect.getsource(half), 'Sin sumas.')\n"
            "    prueba.llamar(double, 2).debe_ser(4)"
        )
        master.cells.insert(
            -2, master.cells.pop(master.cells.index(cell_of(master, "test_double")))
        )
    course.submit("right", CODE_ONLY)
    course.submit("wrong", CODE_ONLY | {"half": "def half(x):\n    return (x + 0) / 2"})
    assert "test_double works only in the student's own process" in course.ok("grade", UNIT).err
    assert course.marks() == {"right": ("graded", 8), "wrong": ("graded", 4)}


@pytest.mark.parametrize(
    ("half", "outputs", "status"),
    [
        ("return x / gone", [], "needs_review"),
        ("return x / gone", [new_output("error", ename="E", evalue="", traceback=[])], "graded"),
        ("return x // 2", [], "graded"),  # It fails only the hidden part.
    ],
)
def test_a_plain_test_that_passed_for_them(course, half, outputs, status):
    notebook = course.notebook(CODE_ONLY | {"half": f"def half(x):\n    {half}"})
    cell_of(notebook, "test_half").update(execution_count=7, outputs=outputs)
    course.submit("muestra", notebook)
    course.ok("grade", UNIT)
    assert course.marks() == {"muestra": (status, 4)}


def test_a_mark_that_falls_on_a_regrade_of_the_same_work_needs_review(course):
    slow = "import time\ndef half(x):\n    time.sleep(0.6)\n    return x / 2"
    course.submit("muestra", CODE_ONLY | {"half": slow})
    course.ok("grade", UNIT)
    course.ok("grade", UNIT, "--timeout", "0.4")
    row = course.rows()["muestra"]
    assert row.status == "needs_review"
    assert "test_half went from 4 to 0" in row.notes[-1]
    assert "test_half ha pasado de 4 a 0" in (course.root / "reports" / f"{UNIT}.html").read_text(
        "utf-8"
    )


def test_verbose_logs_each_cell(course):
    course.submit("muestra", CODE_ONLY)
    command = [sys.executable, "-m", "course", "grade", UNIT, "--verbose"]
    said = subprocess.run(command, cwd=course.root, capture_output=True, errors="replace").stderr
    assert f"muestra/{UNIT}, cell test_half" in said


def test_a_change_to_a_page_regrades_nobody_and_one_to_the_grader_does(tmp_path):
    shutil.copytree(ROOT / "course", tmp_path / "course", ignore=shutil.ignore_patterns("*.pyc"))
    script = "from course.base.fingerprint import *; print(of_grader(), of_pages())"

    def after_changing(name):
        with (tmp_path / "course" / name).open("a") as file:
            file.write("\n")
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).split()

    first, styled, regraded = map(
        after_changing, ["__init__.py", "pages/templates/page.css", "run/limits.py"]
    )
    assert first[0] == styled[0] != regraded[0]
    assert first[1] != styled[1]
