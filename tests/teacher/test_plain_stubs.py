"""An assignment whose stubs have no nbgrader metadata earns what plain nbgrader gives it."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tests.rebuild.plain_stubs import EXERCISES
from tests.teacher.kit import KERNELSPEC, UNIT, Course, tagged

pytestmark = pytest.mark.slow


def handed_in(course, answer, editor):
    notebook = nbformat.read(course.root / "release" / UNIT / f"{UNIT}.ipynb", 4)
    for cell in notebook.cells:
        if cell.id in EXERCISES:
            cell.source = getattr(EXERCISES[cell.id], answer)
        if editor == "no_checksums":
            cell.metadata.pop("course", None)
        if editor == "stripped":
            cell.metadata, cell.id = {}, new_code_cell().id
    return notebook


def test_stubs_in_plain_cells_are_graded_without_review(tmp_path):
    course, body = Course(tmp_path / "course"), []
    for name, exercise in EXERCISES.items():
        body += [
            new_markdown_cell(f"## Ejercicio {name}", id=f"on-{name}"),
            new_code_cell(exercise.stub, id=name),
            tagged(new_code_cell(exercise.test), f"test_{name}", 10),
        ]
    nbformat.write(new_notebook(cells=body, metadata=KERNELSPEC), course.master)
    course.ok("release")
    expected = {}
    for answer, points in {"right": 10 * len(EXERCISES), "wrong": 0, "stub": 0}.items():
        for editor in ("jupyter", "no_checksums", "stripped"):
            course.submit(f"{answer}-{editor}", handed_in(course, answer, editor))
            expected[f"{answer}-{editor}"] = ("graded", points)
    said = course.ok("grade", UNIT).err
    notes = {student: row.notes for student, row in course.rows().items()}
    assert course.marks() == expected, notes
    assert "model answer" not in said
    assert notes["right-jupyter"] == notes["right-no_checksums"] == []
