"""Each of nbgrader's settings is followed, or named in a warning."""

import base64
import zipfile

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.converters import Autograde, GenerateFeedback

from course.base.settings import HONOURED
from tests.teacher.kit import CODE_ONLY, PICTURE, RIGHT, UNIT, cell_of, tagged

pytestmark = pytest.mark.slow

IGNORED = {
    "Autograde.autograde_preprocessors": '.append("nbgrader.preprocessors.ClearOutput")',
    "Autograde.sanitize_preprocessors": " = []",
    "Autograde.post_convert_hook": " = print",
    "CourseDirectory.directory_structure": ' = "{student_id}/{nbgrader_step}/{assignment_id}"',
    "CourseDirectory.groupshared": " = True",
    "Execute.extra_arguments": ' = ["--matplotlib=agg"]',
    "Execute.kernel_name": ' = "ir"',
    "GenerateAssignment.no_database": " = True",
    "LimitOutput.max_lines": " = 5",
    "OverwriteCells.add_missing_cells": " = True",
}


def test_every_step_that_course_stands_in_for_is_looked_at():
    grading = Autograde()
    steps = {*grading.sanitize_preprocessors, *grading.autograde_preprocessors}
    steps |= {*GenerateFeedback().preprocessors}
    others = {step.__name__ for step in steps - HONOURED.keys()}
    # The first two also run in the release, and the others are nbconvert's.
    assert others == {
        *["ClearOutput", "CheckCellMetadata"],
        *["ClearMetadataPreprocessor", "CSSHTMLHeaderPreprocessor"],
    }
    for part, names in HONOURED.items():
        assert set(names.split()) <= set(part.class_trait_names(config=True))


def test_what_is_not_followed_is_named(course):
    assert course.ok("release").err == ""
    course.configure("\n".join(f"c.{name}{value}" for name, value in IGNORED.items()))
    warning = course.ok("release").err
    assert [name for name in IGNORED if f"c.{name}," not in warning] == []


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("c.Execute.timeout = 'mucho'", "Fix nbgrader_config.py"),
        ("c.GenerateAssignment.preprocessors.append('no.Existe')", "No module named 'no'"),
        ("c.Confinement.readable_folders = ['ausente']", "does not exist"),
        ("c.Confinement.readable_folders = ['source/tarea']", "holds solutions"),
        ("c.Confinement.readable_folders = ['.']", "holds solutions"),
        ("c.Autograde.create_student = False", "Not in the gradebook: muestra"),
    ],
)
def test_a_wrong_setting_is_named(course, line, says):
    course.submit("muestra", CODE_ONLY)
    course.configure(line)
    result = course.run("grade", UNIT)
    assert result.code == 1
    assert says in result.err


def test_a_picture_in_a_model_answer_reaches_the_marker_alone(course):
    data = base64.b64encode(PICTURE).decode()
    with course.editing_master() as notebook:
        answer = cell_of(notebook, "why")
        answer.source += " ![así](attachment:mi%20boceto.png)"
        answer.attachments = {"mi boceto.png": {"image/png": data}}
    course.ok("release")
    with zipfile.ZipFile(course.root / "handouts" / f"{UNIT}.zip") as handout:
        assert data.encode() not in handout.read(f"{UNIT}.ipynb")
    course.submit("muestra", RIGHT | {"why": "![¿así?](attachment:mi%20boceto.png)"})
    course.ok("grade", UNIT)
    assert data in course.formgrader_page("muestra")
    assert data not in course.page("muestra")


def picture_in_a_mark_scheme(notebook):
    scheme = "Dibuja.\n=== BEGIN MARK SCHEME ===\n![a](attachment:a.png)\n=== END MARK SCHEME ==="
    notebook.cells.append(task := tagged(new_markdown_cell(scheme), "task", 1))
    task.metadata.nbgrader.update(grade=False, task=True)


def schema_1(notebook):
    cell_of(notebook, "half").metadata.nbgrader.schema_version = 1


def no_points(notebook):
    del cell_of(notebook, "test_half").metadata.nbgrader["points"]


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (picture_in_a_mark_scheme, "an attachment in a marking scheme"),
        (schema_1, "nbgrader update"),
        (no_points, "points"),
    ],
)
def test_a_notebook_that_cannot_be_released_gets_its_cause(course, spoil, says):
    with course.editing_master() as notebook:
        spoil(notebook)
    (line,) = course.run("release").err.splitlines()
    assert says in line.rpartition(".ipynb")[2]


def test_a_students_files_shadow_nothing(course):
    (course.master.parent / "dado.py").write_text("WHOSE = 'teacher'")
    with course.editing_master() as notebook:
        notebook.metadata.kernelspec.name = "otro"
        notebook.cells.append(tagged(new_code_cell(), "test_imports", 1))
        notebook.cells[-1].source = (
            "import colorsys, dado, helpers, openpyxl\n"
            "assert colorsys.rgb_to_hls and openpyxl.Workbook and helpers.comprobar\n"
            "assert dado.WHOSE == 'teacher' and open('email/lista.txt').read() == 'mine'"
        )
    course.submit("muestra", CODE_ONLY)
    for name in [
        "colorsys.py",
        "openpyxl/__init__.py",
        "dado/__init__.py",
        "helpers.py",
        "DADO.py",
    ]:
        course.submit("muestra", b"WHOSE = 'student'", name)
    course.submit("muestra", b"mine", "email/lista.txt")
    assert "asks for the kernel 'otro'" in course.ok("grade", UNIT).err
    assert course.rows()["muestra"].score == 9


def test_salted_autotests_do_not_look_like_a_changed_unit(course):
    (course.root / "autotests.yml").write_text(
        "python3:\n  setup: from hashlib import sha1\n  dispatch: type({{snippet}})\n"
        "  hash: sha1({{snippet}}.encode() + b'{{salt}}').hexdigest()\n"
        "  normalize: str({{snippet}})\n  check: assert {{snippet}} == '{{value}}'\n"
        "  success: print('Bien')\n  templates:\n"
        "    default:\n      - test: '{{snippet}}'\n        fail: Mal\n"
    )
    with course.editing_master() as notebook:
        cell_of(notebook, "test_half").source = "### HASHED AUTOTEST half(3)"
    course.submit("muestra", CODE_ONLY)
    course.ok("grade", UNIT)
    assert course.marks() == {"muestra": ("graded", 8)}
