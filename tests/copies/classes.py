"""Draws sample students, honest and not, from the answers that the search was tuned on."""

import ast
import textwrap
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from course.base.folder import CourseFolder
from course.copies import Author
from course.notebook import cells
from course.notebook.master import solved
from course.notebook.student_cells import OwnCell, StudentCells
from course.notebook.unit import Unit, read_unit
from tests.units.bench import ROOT, catalogue_of

Answers = dict[str, str]


@cache
def unit_of(name: str) -> Unit:
    return read_unit(CourseFolder.at(ROOT), name)


@cache
def pool(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text("utf-8"))


@cache
def _catalogue(name: str) -> list[dict[str, str]]:
    return [answer for kind in ("right", "wrong") for answer in catalogue_of(name)[kind]]


def honest(name: str, seed: int = 0) -> list[Answers]:
    """Each has prose of their own. One code answer in six is an unusual one, right or wrong."""
    random, stubs = Random(seed), _answers(unit_of(name).masters[0].released)
    prose = pool(name)["prose"]
    students = [dict(zip(prose, texts, strict=True)) for texts in zip(*prose.values(), strict=True)]
    for answers in students:
        for cell, bodies in pool(name)["code"].items():
            head = stubs[cell].partition(":\n")
            body = random.choice(bodies)
            usual = f"{head[0]}:\n{textwrap.indent(body, '    ')}" if "def " in head[0] else body
            unusual = [answer["code"] for answer in _catalogue(name) if answer["cell"] == cell]
            answers[cell] = random.choice(unusual) if unusual and random.random() < 1 / 6 else usual
    return students


def model(name: str) -> Answers:
    return _answers(solved(unit_of(name).masters[0]))


def reworded(name: str, student: int) -> Answers:
    return {cell: texts[student] for cell, texts in pool(name)["reworded"].items()}


def renamed(answers: Answers) -> Answers:
    """With other variables, another layout and no comments."""
    return {
        cell: _renamed(text) if cell.startswith("respuesta") else text
        for cell, text in answers.items()
    }


def author(id: str, answers: Mapping[str, str], *added: OwnCell, **traces: list[str]) -> Author:
    own = [
        OwnCell("", cell, "code" if cell.startswith("respuesta") else "markdown", text)
        for cell, text in answers.items()
    ]
    return Author(id, f"Muestra {id}", StudentCells([*own, *added], **traces))


def authors(students: list[Answers]) -> list[Author]:
    return [author(f"{number:03}", answers) for number, answers in enumerate(students)]


def _answers(notebook: Any) -> Answers:
    return {str(cells.grade_id(c)): c.source for c in notebook.cells if cells.is_answer(c)}


def _renamed(code: str) -> str:
    tree = ast.parse(code)
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
        local = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        local -= {argument.arg for argument in function.args.args}
        for name in (name for name in names if name.id in local):
            name.id = f"v{sorted(local).index(name.id)}"
    return ast.unparse(tree)
