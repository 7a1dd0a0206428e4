"""The assignments that intake and rebuild are tried on."""

import tempfile
from functools import cache
from pathlib import Path

import nbformat
import nbgrader
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from traitlets.config import Config

from course.base.folder import CourseFolder
from course.notebook.unit import read_unit, unit_in

ROOT = Path(__file__).parents[2]
OUR_UNITS = sorted(path.parent.name for path in ROOT.glob("source/*/*.ipynb"))


COURSE = CourseFolder.at(ROOT)


@cache
def our_unit(name):
    return read_unit(COURSE, name)


@cache
def plain_unit():
    """nbgrader's own example: two notebooks, no headings and no cell ids."""
    folder = Path(nbgrader.__file__).parent / "docs/source/user_guide/source/ps1"
    return unit_in(folder, Config(), COURSE.layout)


def graded_cell(make, grade_id, source, **role):
    metadata = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    return make(
        source, id=grade_id, metadata={"nbgrader": metadata | role | {"grade_id": grade_id}}
    )


def small_cells(number=1):
    """A unit in our style, small enough to run with `exec`."""

    def answer(letter, code):
        text = f"# Respuesta {number}.{letter.upper()}\n{code}"
        return graded_cell(new_code_cell, f"respuesta_{number}{letter}", text, solution=True)

    def test(letter, visible, hidden):
        text = f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
        return graded_cell(new_code_cell, f"prueba_{number}{letter}", text, grade=True, points=1)

    def solution(code, indent=""):
        return f"{indent}### BEGIN SOLUTION\n{indent}{code}\n{indent}### END SOLUTION"

    return [
        graded_cell(new_code_cell, "preparacion", "import math", locked=True),
        new_code_cell("import statistics\n\nnotas = [1, 0, 1, 1]", id="datos"),
        new_markdown_cell("Cuenta los unos y los ceros de `notas`.", id="enunciado-a"),
        answer("a", solution("unos = sum(notas)\nceros = len(notas) - unos")),
        test("a", "assert unos + ceros == 4", "assert (unos, ceros) == (3, 1)"),
        new_markdown_cell("Escribe una función que doble un número.", id="enunciado-b"),
        answer("b", f'def doble(x):\n    """El doble."""\n{solution("return 2 * x", "    ")}'),
        test("b", "assert doble(1) == 2", "assert doble(4) == 8"),
        new_code_cell("import operator\n\nejemplo = 3 / 2", id="leccion"),
        answer("c", f"def mitad(x):\n{solution('return x / 2', '    ')}"),
        test("c", "assert mitad(2) == 1", "assert mitad(5) == 2.5"),
        new_markdown_cell("¿Por qué la mitad del doble es el mismo número?", id="enunciado-d"),
        graded_cell(
            new_markdown_cell,
            f"razon_{number}d",
            f"**Respuesta {number}.D (razón)**\n\n{solution('Porque son operaciones inversas.')}",
            solution=True,
            grade=True,
            points=1,
        ),
        new_markdown_cell("Has terminado.", id="cierre"),
    ]


def unit_of(cells, name="01_small", files=None):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, name)
        folder.mkdir()
        notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, folder / f"{name}.ipynb")
        for filename, data in (files or {}).items():
            (folder / filename).write_bytes(data)
        return unit_in(folder, COURSE.config, COURSE.layout)


@cache
def small_unit():
    return unit_of(small_cells(), files={"modelo.keras": b"the teacher's model"})


def every_master():
    units = [small_unit(), plain_unit(), *map(our_unit, OUR_UNITS)]
    return [master for unit in units for master in unit.masters]
