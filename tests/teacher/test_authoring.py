"""`course new` and `course check`, and what a unit of one's own can hold."""

import json
import shutil
import zipfile

import nbformat
import pytest

from course.base.folder import CONFIG_FILE, CourseFolder
from course.demo import solved
from course.notebook.unit import read_unit
from tests.teacher.kit import ROOT, run_in

pytestmark = pytest.mark.slow

NAME = "09_estadística"


@pytest.fixture
def folder(tmp_path):
    shutil.copy(ROOT / CONFIG_FILE, tmp_path)
    assert run_in(tmp_path, "new", NAME).code == 0
    return tmp_path


def edit(folder, *changes):
    notebook = nbformat.read(path := folder / "source" / NAME / f"{NAME}.ipynb", 4)
    for id, old, new in changes:
        (cell,) = (cell for cell in notebook.cells if cell.id == id and old in cell.source)
        cell.source = cell.source.replace(old, new)
    nbformat.write(notebook, path)


def grade(folder, **answers):
    notebook = solved(read_unit(CourseFolder.at(folder), NAME).masters[0])
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    (target := folder / "submitted" / "muestra" / NAME).mkdir(parents=True)
    nbformat.write(notebook, target / f"{NAME}.ipynb")
    assert run_in(folder, "grade", "09").code == 0
    (row,) = json.loads(run_in(folder, "export", "--format", "json").out)
    return row, (folder / "feedback" / "muestra" / NAME / f"{NAME}.html").read_text("utf-8")


def test_a_new_unit_is_ready_and_keeps_its_hidden_data(folder):
    assert run_in(folder, "check").code == 0
    run_in(folder, "release")
    with zipfile.ZipFile(folder / "handouts" / f"{NAME}.zip") as handout:
        assert not [name for name in handout.namelist() if "ocultos" in name or "examen" in name]
        summary = nbformat.reads(handout.read(f"{NAME}.ipynb"), 4).cells[-1].source
    assert summary == 'helpers.resumen({"A": 1, "B": 2, "C": 1, "D": 1})'


@pytest.mark.parametrize("name", [NAME.upper(), "../fuera", "con", "dos palabras", ""])
def test_a_name_that_is_taken_or_unsafe_is_refused(folder, name):
    assert run_in(folder, "new", name).code == 1
    assert [path.name for path in (folder / "source").iterdir()] == [NAME]


def test_check_names_every_problem(folder):
    edit(
        folder,
        ("prueba_a", "debe_ser(4,", "debe_ser(5,"),
        ("prueba_b_impar", '"media_por_mediana": lambda', '"media_mal_escrita": lambda'),
        ("prueba_b_par", "debe_ser()", "debe_ser(2)"),
        ("prueba_c", "def _(prueba):", "def _(prueba):\n    return"),
        ("prueba_d", "### BEGIN HIDDEN TESTS", "### BEGIN HIDEN TESTS"),
        ("prueba_d", "### END HIDDEN TESTS", "### END HIDEN TESTS"),
    )
    solution = "orden = sorted(datos)\nreturn (orden[len(orden)//2] + orden[(len(orden)-1)//2]) / 2"
    (folder / "source" / NAME / "apuntes.txt").write_text(solution)
    result = run_in(folder, "check", "09")
    assert result.code == 1
    for problem in [
        "The model answer fails prueba_a",
        "media_mal_escrita",
        "Without the hidden tests, the model answer fails prueba_b_par",
        "A blank earns 2 in prueba_c",
        "debe_ser` in prueba_d",
        "answer to respuesta_b in apuntes.txt",
    ]:
        assert problem in " ".join(result.out.split())


def test_its_own_misconceptions_reach_the_pages_and_its_data_no_student(folder):
    row, page = grade(
        folder,
        respuesta_a="import os\nespera = 4 + os.path.exists('datos_ocultos')",
        respuesta_b="def get_mediana(datos):\n    return datos.mean()",
    )
    assert row["auto_score"] == 6  # It loses the main check of B, and keeps the edge.
    report = (folder / "reports" / f"{NAME}.html").read_text("utf-8")
    assert all("confundes la media con la mediana" in text for text in (page, report))


@pytest.mark.parametrize("slip", ["esprea", "espera.bit_length() and espera"])
def test_a_fault_in_a_check_goes_to_the_teacher(folder, slip):
    edit(folder, ("prueba_a", "prueba.exigir(espera", f"prueba.exigir({slip}"))
    row, page = grade(folder, respuesta_a="espera = 4.0", razon_d="")
    assert row["status"] == "needs_review" and "prueba_a" in " ".join(row["notes"])
    assert "no es tuyo" in page and "AttributeError" not in page and "esprea" not in page


def test_misconceptions_that_cannot_be_read_are_named(folder):
    (folder / "source" / NAME / "diagnosticos.toml").write_text('[a]\ntitle = "x"')
    result = run_in(folder, "check")
    assert result.code == 1 and "diagnosticos.toml" in result.err.replace("\n", "")


def test_the_courses_own_units_pass(tmp_path):
    """Two that train nothing. The tests in tests/units prove the same of all eight."""
    shutil.copy(ROOT / CONFIG_FILE, tmp_path)
    shutil.copytree(ROOT / "source", tmp_path / "source")
    result = run_in(tmp_path, "check", "01", "08")
    assert result.code == 0, result.out
