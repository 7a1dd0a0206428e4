"""nbgrader's own commands, with our configuration."""

import copy
import csv
import getpass
import shutil

import nbformat
import pytest
from nbgrader.apps import NbGraderAPI
from traitlets.config import Config

from course.base.folder import CourseFolder
from tests.teacher.kit import CODE_ONLY, HALF_RIGHT, HAS_EXCHANGE, UNIT, cell_of

pytestmark = pytest.mark.slow


@pytest.mark.skipif(not HAS_EXCHANGE, reason="No exchange here")
def test_our_feedback_goes_back_through_the_exchange(course):
    course.ok("release", UNIT)
    course.nbgrader("release_assignment", UNIT)
    course.submit_by_the_exchange(HALF_RIGHT)
    course.nbgrader("collect", UNIT)
    course.ok("grade", UNIT)
    course.nbgrader("release_feedback", UNIT)
    assert course.feedback_from_the_exchange() == [course.page(getpass.getuser())]


def test_from_generating_to_exporting(course):
    course.nbgrader("generate_assignment", UNIT)
    blank = course.root / "release" / UNIT / f"{UNIT}.ipynb"
    assert "VALIDATION FAILED" in course.nbgrader("validate", str(blank)).stdout
    assert (
        "Success" in course.nbgrader("validate", str(course.submit("muestra", HALF_RIGHT))).stdout
    )
    course.nbgrader("autograde", UNIT)

    course.mark("muestra", "why", 2, "Muy claro.")
    course.nbgrader("generate_feedback", UNIT, "--force")
    page = course.page("muestra")
    assert "Muy claro." in page
    shutil.rmtree(course.root / "feedback")
    course.ok("grade", UNIT)
    assert course.page("muestra") == page

    with course.gradebook() as gradebook:
        gradebook.add_student("absent", last_name="Muestra, Sin Entrega")
    course.nbgrader("export")
    with (course.root / "grades.csv").open(encoding="utf-8") as file:
        rows = {row["student_id"]: row for row in csv.DictReader(file)}
    assert (rows["muestra"]["score"], rows["muestra"]["max_score"]) == ("6.0", "10.0")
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
