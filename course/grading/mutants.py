"""Finds the small edits to a unit's model answers that its tests do not notice."""

import ast
import copy
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice, zip_longest

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from course.base.folder import CourseFolder
from course.base.progress import OnProgress
from course.grading.machine import runner_for
from course.grading.submission import model_answers
from course.notebook import cells
from course.notebook.unit import Unit
from course.run.job import Job, Outcome
from helpers.retoques import Retoque, retoques

MOST = 40  # For each answer.
_TIME = 20.0  # Seconds a cell: an edit may leave a loop with no end.
_KEEP = "_kept = dict(globals())"
_PUT_BACK = """\
for _name in globals().keys() - {*_kept, "_kept"}:
    del globals()[_name]
globals().update(_kept)"""
_COMMUTATIVE = (ast.Add, ast.Mult, ast.BitAnd, ast.BitOr)
_SOLUTION = re.compile(r"BEGIN SOLUTION.*?END SOLUTION", re.DOTALL)


@dataclass(frozen=True)
class Mutant:
    answer: str  # Its grade_id.
    edit: Retoque
    was: str  # The line that changed.
    now: str


@dataclass(frozen=True)
class Mutated:
    tried: int
    survivors: list[Mutant]


def find_survivors(course: CourseFolder, unit: Unit, on_progress: OnProgress) -> Mutated:
    """Each answer's mutants meet its own tests, one after another in a single kernel."""
    batches: dict[str, tuple[Job, int, list[Mutant]]] = {}
    for model in model_answers(unit).jobs("", _TIME):
        for at, cell in enumerate(model.notebook.cells):
            if mutants := _mutants_of(cell):
                batches[f"{model.key}/{at}"] = replace(model, finds_lines=False), at, mutants
    survivors = []
    with runner_for(course, unit, None, None, ()) as runner:
        jobs = (replace(_batch(*batch), key=key) for key, batch in batches.items())
        for done, outcome in enumerate(runner.run(jobs), 1):
            model, at, mutants = batches[outcome.key]
            alive = [m for number, m in enumerate(mutants) if not _lost(outcome, f"{number}/")]
            if _has_later_plain_test(model, at):
                whole = (replace(_whole(model, at, m), key=str(n)) for n, m in enumerate(alive))
                caught = {int(one.key) for one in runner.run(whole) if _lost(one, "")}
                alive = [m for number, m in enumerate(alive) if number not in caught]
            survivors += [(outcome.key.rpartition("/")[0], at, m.edit.linea, m) for m in alive]
            on_progress(done, len(batches))
    tried = sum(len(mutants) for *_, mutants in batches.values())
    return Mutated(tried, [found[-1] for found in sorted(survivors, key=lambda found: found[:3])])


def _mutants_of(cell: NotebookNode) -> list[Mutant]:
    """With too many, it takes from each kind of edit and each line in turn."""
    if cell.cell_type != "code" or not cells.is_answer(cell) or cells.is_marked_by_hand(cell):
        return []
    source = cell.source
    spans = [found.span() for found in _SOLUTION.finditer(source)] or [(0, len(source))]
    own = [range(source.count("\n", 0, a) + 1, source.count("\n", 0, b) + 2) for a, b in spans]
    edits = []
    with suppress(SyntaxError):  # It has a magic.
        edits = [e for e in retoques(source) if any(e.linea in lines for lines in own)]

    def place(edit: Retoque) -> tuple[str, int]:
        return edit.clase, edit.linea

    piles = [list(pile) for _, pile in groupby(sorted(edits, key=place), place)]
    in_turn = filter(None, chain.from_iterable(zip_longest(*piles)))
    valid = (edit for edit in in_turn if _differs(edit.codigo, source))
    return [_mutant(cell, edit) for edit in islice(valid, MOST)]


def _mutant(cell: NotebookNode, edit: Retoque) -> Mutant:
    before, after = cell.source.splitlines(), [*edit.codigo.splitlines(), *[""] * edit.linea]
    was, now = before[edit.linea - 1], after[edit.linea - 1]
    is_moved = edit.clase == "linea_bucle"
    return Mutant(
        str(cells.grade_id(cell)), edit, was.strip(), "(moved)" if is_moved else now.strip()
    )


def _differs(edited: str, source: str) -> bool:
    """Whether it is valid, and does more than regroup or reorder a sum or a product."""
    with suppress(SyntaxError):
        compile(edited, "", "exec")
        return _meaning(ast.parse(edited)) != _meaning(ast.parse(source))
    return False


def _meaning(node: object) -> str:
    if isinstance(node, ast.BinOp) and isinstance(node.op, _COMMUTATIVE):
        terms = sorted(map(_meaning, _terms(node, type(node.op))))
        return f"{type(node.op).__name__}({' '.join(terms)})"
    if isinstance(node, ast.AST):
        return type(node).__name__ + _meaning([value for _, value in ast.iter_fields(node)])
    return f"[{' '.join(map(_meaning, node))}]" if isinstance(node, list) else repr(node)


def _terms(node: ast.expr, operator: type) -> list[ast.expr]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, operator):
        return _terms(node.left, operator) + _terms(node.right, operator)
    return [node]


def own_tests(model: Job, at: int) -> list[NotebookNode]:
    """The run of tests that comes next, which several answers may share."""
    found: list[NotebookNode] = []
    for cell in model.notebook.cells[at + 1 :]:
        if found and cells.is_answer(cell):
            break
        if cells.is_test(cell):
            found.append(cell)
    return found


def _has_later_plain_test(model: Job, at: int) -> bool:
    """A later check would be given a right version of this answer. A later `assert` is not."""
    later = [cell for cell in model.notebook.cells[at + 1 :] if cells.is_test(cell)]
    return any(c.source not in model.outline.checks for c in later[len(own_tests(model, at)) :])


def _batch(model: Job, at: int, mutants: list[Mutant]) -> Job:
    tests, everything = own_tests(model, at), model.notebook.cells
    until = everything.index(tests[-1], at) + 1 if tests else at + 1
    between = [cell for cell in everything[at + 1 : until] if cell.cell_type == "code"]

    def trial(number: int, mutant: Mutant) -> Iterator[NotebookNode]:
        yield _students(mutant.edit.codigo)
        for cell in map(copy.deepcopy, between):
            cells.ours(cell).series = number
            if cells.is_test(cell):
                cell.metadata.nbgrader.grade_id = f"{number}/{cells.grade_id(cell)}"
            yield cell
        yield _students(_PUT_BACK)

    trials = (cell for number, mutant in enumerate(mutants) for cell in trial(number, mutant))
    return replace(
        model, notebook=NotebookNode(cells=[*everything[:at], _students(_KEEP), *trials])
    )


def _whole(model: Job, at: int, mutant: Mutant) -> Job:
    notebook = copy.deepcopy(model.notebook)
    notebook.cells[at].source = mutant.edit.codigo
    return replace(model, notebook=notebook)


def _students(source: str) -> NotebookNode:
    cells.set_origin(cell := new_code_cell(source), "student")
    return cell


def _lost(outcome: Outcome, prefix: str) -> bool:
    tests = {str(cells.grade_id(c)): c for c in outcome.notebook.cells if cells.is_test(c)}
    return any(
        outcome.points[name] < cells.points(test)
        for name, test in tests.items()
        if name.startswith(prefix)
    )
