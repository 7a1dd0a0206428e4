import copy
import zipfile

import nbformat
import pytest

from tests.teacher.kit import RIGHT, UNIT, cell_of, exercise, snapshot


def test_release_is_what_nbgrader_generates(course):
    (course.master.parent / "datos.csv").write_text("1,2")
    (course.master.parent / "mi_modelo.keras").write_text("the teacher's own run")
    course.nbgrader(
        "generate_assignment",
        UNIT,
        "--GenerateAssignment.exporter_class=nbconvert.NotebookExporter",
    )
    generated = {  # On Windows, nbgrader ends lines with CRLF.
        name: content.replace(b"\r\n", b"\n")
        for name, content in snapshot(course.root / "release").items()
    }
    (course.root / "release" / UNIT / "stale.txt").write_text("")
    course.ok("release")
    assert snapshot(course.root / "release") == generated
    assert sorted(generated) == [f"{UNIT}/datos.csv", f"{UNIT}/{UNIT}.ipynb"]
    with zipfile.ZipFile(course.root / "handouts" / f"{UNIT}.zip") as handout:
        assert handout.read(f"{UNIT}.ipynb") == generated[f"{UNIT}/{UNIT}.ipynb"]


def unclosed_solution(notebook):
    cell = cell_of(notebook, "half")
    cell.source = cell.source.replace("### END SOLUTION", "")


def repeated_id(notebook):
    notebook.cells.append(copy.deepcopy(cell_of(notebook, "test_half")))
    notebook.cells[-1].id = "copy"


def solution_in_an_unmarked_cell(notebook):
    del cell_of(notebook, "half").metadata["nbgrader"]


@pytest.mark.parametrize("spoil", [unclosed_solution, repeated_id, solution_in_an_unmarked_cell])
def test_a_failed_release_leaves_the_earlier_one_whole(course, spoil):
    course.ok("release")
    with course.editing_master() as notebook:
        spoil(notebook)
    before = snapshot(course.root)
    result = course.run("release")
    assert result.code == 1
    assert f"{UNIT}.ipynb" in result.err
    assert snapshot(course.root) == before


def test_exercises_change_after_marking_without_losing_marks(course):
    course.submit("muestra", RIGHT)
    course.ok("grade", UNIT)
    course.mark("muestra", "why", 1.5, "Bien visto.")

    with course.editing_master() as notebook:
        notebook.cells += exercise(
            "cube", "return x**3", "assert cube(1)", "assert cube(2) == 8", 5
        )
        notebook.cells.remove(cell_of(notebook, "test_half"))
    course.ok("release")
    assert "changed since" in str(course.rows()["muestra"].notes[-1])
    course.ok("grade", UNIT)
    row = course.rows()["muestra"]
    assert (row.status, row.score, row.max_score) == ("graded", 5.5, 11), row.notes
    assert "Bien visto." in course.page("muestra")

    with course.editing_master() as notebook:
        cell_of(notebook, "why").metadata.nbgrader.grade_id = "renamed"
    assert "holds marks or comments of yours" in course.run("release").err
    assert cell_of(nbformat.read(course.root / "release" / UNIT / f"{UNIT}.ipynb", 4), "why")
    assert course.rows()["muestra"].score == 5.5
