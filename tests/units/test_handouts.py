"""A student's way in: the unit's ZIP, on a computer that does not have this package."""

import io
import zipfile
from contextlib import contextmanager

import nbformat
import pytest

from course.base.folder import CourseFolder
from course.demo import solved
from course.notebook import cells
from course.notebook.unit import read_unit
from course.rebuild import find_work, rebuild
from course.release import released_files
from course.release.handout import handout, single_file
from tests.units.bench import ROOT, UNITS
from tests.units.kernel import kernel_in

UNINSTALL = """
import os, pkgutil, sys
from importlib.util import find_spec
for folder in (p for p in sys.path if os.path.isdir(os.path.join(p, "helpers"))):
    finder = pkgutil.get_importer(folder)  # The libraries may be in the same folder.
    finder.find_spec = lambda name, *rest, find=finder.find_spec: (
        None if name == "helpers" else find(name, *rest)
    )
sys.modules.update(course=None, nbgrader=None)
assert find_spec("helpers") is None
"""


@contextmanager
def students_kernel(folder):
    with kernel_in(folder) as kernel:
        assert kernel.run(UNINSTALL).error is None
        yield kernel


@pytest.mark.slow
@pytest.mark.parametrize("name", UNITS)
def test_a_solved_notebook_needs_only_its_zip(name, tmp_path):
    """As on Colab, where a second upload of the ZIP gets a number and the first cell unzips it."""
    unit = read_unit(CourseFolder.at(ROOT), name)
    (tmp_path / f"{name} (1).zip").write_bytes(handout(unit, released_files(unit)))
    code = [cell for cell in solved(unit.masters[0]).cells if cell.cell_type == "code"]
    with students_kernel(tmp_path) as kernel:
        ran = {cell.id: kernel.run(cell.source) for cell in code}
    assert {id: result.message for id, result in ran.items() if result.error} == {}
    for test in filter(cells.is_test, code):
        assert ran[test.id].stdout.startswith(("✓", "✎")), ran[test.id]
    assert not set("✗○") & set(ran["resumen_final"].stdout)


def test_the_hidden_half_of_the_checks_is_left_out():
    unit = read_unit(CourseFolder.at(ROOT), UNITS[0])
    packed = zipfile.ZipFile(io.BytesIO(handout(unit, released_files(unit)))).namelist()
    modules = {p.relative_to(ROOT).as_posix() for p in (ROOT / "helpers").rglob("*.py")}
    hidden = {name for name in modules if name.startswith("helpers/pruebas/ocultas/")}
    assert hidden
    assert modules.difference(packed) == hidden


def test_without_the_zip_the_first_cell_says_how_to_supply_it(tmp_path):
    with students_kernel(tmp_path) as kernel:
        for name in UNITS:
            released = read_unit(CourseFolder.at(ROOT), name).masters[0].released
            first = next(cell for cell in released.cells if cell.cell_type == "code")
            assert "sube el ZIP" in kernel.run(first.source).message


@pytest.mark.parametrize(
    "name", ["08_incertidumbre", pytest.param("07_mnist", marks=pytest.mark.slow)]
)
def test_the_single_file_runs_alone_and_is_graded_like_the_other(name, tmp_path):
    unit = read_unit(CourseFolder.at(ROOT), name)
    notebook = nbformat.reads(single_file(unit), 4)
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    with students_kernel(tmp_path) as kernel:
        assert [kernel.run(source).error for source in code[:4]] == [None] * 4

    (sent := tmp_path / "muestra").mkdir()
    nbformat.write(notebook, sent / f"{name}.ipynb")
    rebuilt = rebuild(unit.masters[0], find_work(sent, unit).notebooks[name])
    plain = rebuild(unit.masters[0], unit.masters[0].released)
    assert rebuilt.notes == []
    assert [c.source for c in rebuilt.notebook.cells] == [c.source for c in plain.notebook.cells]
