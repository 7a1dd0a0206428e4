"""nbgrader's own commands, with our configuration."""

import copy
import csv
import getpass
import shutil

import nbformat
import pytest
from nbgrader.apps import NbGraderAPI
from traitlets.config import Config

from course.model.folder import CourseFolder
from tests.teacher.kit import CODE_ONLY, HALF_RIGHT, UNIT, cell_of

pytestmark = pytest.mark.slow


def test_the_whole_cycle_through_an_exchange(course):
    home, student = course.root / "home", getpass.getuser()
    home.mkdir()
    (home / "nbgrader_config.py").write_text(
        f"c.Exchange.root = {str(course.root / 'exchange')!r}\n"
        "c.CourseDirectory.course_id = 'clasificadores'"
    )
    course.nbgrader("generate_assignment", UNIT)
    course.nbgrader("release_assignment", UNIT)
    course.nbgrader("fetch_assignment", UNIT, cwd=home)
    fetched = home / UNIT / f"{UNIT}.ipynb"
    assert "VALIDATION FAILED" in course.nbgrader("validate", str(fetched)).stdout
    nbformat.write(course.notebook(HALF_RIGHT), fetched)
    assert "Success" in course.nbgrader("validate", str(fetched)).stdout
    course.nbgrader("submit", UNIT, cwd=home)
    course.nbgrader("collect", UNIT)
    course.nbgrader("autograde", UNIT)

    course.mark(student, "why", 2, "Muy claro.")
    course.nbgrader("generate_feedback", UNIT, "--force")
    page = course.page(student)
    assert "Muy claro." in page
    shutil.rmtree(course.root / "feedback")
    course.ok("grade", UNIT)
    course.nbgrader("release_feedback", UNIT)
    course.nbgrader("fetch_feedback", UNIT, cwd=home)
    assert [path.read_text("utf-8") for path in home.rglob("*.html")] == [page]

    with course.gradebook() as gradebook:
        gradebook.add_student("absent", last_name="Muestra, Sin Entrega")
    course.nbgrader("export")
    with (course.root / "grades.csv").open(encoding="utf-8") as file:
        rows = {row["student_id"]: row for row in csv.DictReader(file)}
    assert (rows[student]["score"], rows[student]["max_score"]) == ("6.0", "10.0")
    assert (rows["absent"]["score"], rows["absent"]["last_name"]) == ("", "Muestra, Sin Entrega")


def test_three_ways_to_grade_give_the_same_marks(course):
    doubled, skipping = course.notebook(CODE_ONLY), course.notebook({})
    doubled.cells.append(copy.deepcopy(cell_of(doubled, "test_half")) | {"id": "again"})
    cell_of(skipping, "test_half").metadata.tags = ["skip-execution"]
    course.submit("doubled", nbformat.from_dict(doubled))
    course.submit("skipping", skipping)
    course.submit("renamed ñ", HALF_RIGHT, "mi tarea.ipynb")
    course.submit("bom", b"\xef\xbb\xbf" + nbformat.writes(course.notebook(CODE_ONLY)).encode())
    expected = {
        "bom": ("graded", 8),
        "doubled": ("graded", 8),
        "renamed ñ": ("needs_review", 4),
        "skipping": ("graded", 0),
    }

    def press_autograde_for_each():
        api = NbGraderAPI(config=Config(CourseFolder.at(course.root).config))
        for student in expected:
            result = api.autograde(UNIT, student)
            assert result["success"], result

    for grade in [
        lambda: course.ok("grade", UNIT),
        lambda: course.nbgrader("autograde", UNIT),
        press_autograde_for_each,
    ]:
        grade()
        assert course.marks() == expected
        (course.root / "gradebook.db").unlink()
