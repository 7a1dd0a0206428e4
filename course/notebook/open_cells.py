"""Finds the plain code cells that a teacher left for students to finish.

nbgrader runs an unlocked cell as the student left it, so a stub needs no metadata there. A cell is
open if it is visibly unfinished, or if a test with no tagged answer rests on it.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from nbformat import NotebookNode

from course.notebook import cells
from course.notebook.code import Names, parse, quoted, read_code, union

_BUILT_IN = frozenset(dir(builtins)) | {"display", "get_ipython"}


@dataclass(frozen=True)
class _Link:
    """A cell that a test rests on."""

    index: int
    names: Names  # What is taken from it.
    is_direct: bool  # The test itself uses one of them.


def mark_open_cells(source: NotebookNode, graded: NotebookNode) -> None:
    """Write, in both forms of a master, what each open cell is to define."""
    tests = [index for index, cell in enumerate(source.cells) if cells.is_test(cell)]
    to_define: dict[int, Names] = defaultdict(frozenset)
    for test in tests:
        links = list(_rests_on(source.cells, test))
        has_answer = _has_tagged_answer(source.cells, test, links)
        for link in links:
            cell = source.cells[link.index]
            if _is_plain(cell) and (not has_answer or _is_unfinished(cell.source)):
                to_define[link.index] |= link.names
    # A helper's stub, which only the student's own code will call.
    for index, cell in enumerate(source.cells[: max(tests, default=0)]):
        if index not in to_define and _runs(cell) and _is_plain(cell):
            code = read_code(cell.source)
            if code.parses and code.binds - code.imports and _is_unfinished(cell.source):
                to_define[index] = code.binds - code.imports
    for index, names in to_define.items():
        cells.set_open(source.cells[index], names)
        cells.set_open(graded.cells[index], names)


def tests_of_open_cells(source: NotebookNode) -> set[str]:
    """The tests that have no model answer to pass them."""
    return {
        str(cells.grade_id(cell))
        for index, cell in enumerate(source.cells)
        if cells.is_test(cell)
        and any(cells.is_open(source.cells[link.index]) for link in _rests_on(source.cells, index))
    }


def _rests_on(notebook: list[NotebookNode], test: int) -> Iterator[_Link]:
    """The cells that make what the test uses, and what those use in turn, nearest first."""
    earlier = {i: read_code(c.source) for i, c in enumerate(notebook[:test]) if _runs(c)}
    imported = union(code.imports for code in earlier.values())
    direct = read_code(notebook[test].source).free - imported
    undefined = direct - _BUILT_IN - union(code.binds for code in earlier.values())
    if "*" in imported:
        undefined = frozenset()
    wanted = direct
    for index, code in reversed(earlier.items()):
        names = wanted & (code.binds | code.writes)
        if cells.is_answer(notebook[index]):
            names |= quoted(notebook[test].source) & code.binds  # A test may name it in a string.
        elif _is_plain(notebook[index]) and _has_room(notebook[index].source):
            names, undefined = names | undefined, frozenset()
        if names:
            yield _Link(index, names, is_direct=bool(names & direct or names - wanted))
            wanted = (wanted - code.binds | code.free) - imported


def _has_tagged_answer(notebook: list[NotebookNode], test: int, links: list[_Link]) -> bool:
    """Whether the test uses a tagged answer, or follows one with no other exercise between."""
    if any(link.is_direct and cells.is_answer(notebook[link.index]) for link in links):
        return True
    is_past_own_tests = False
    for cell in filter(_runs, reversed(notebook[:test])):
        if cells.is_answer(cell):
            return True
        if cells.is_test(cell) and is_past_own_tests:
            return False
        is_past_own_tests |= not cells.is_test(cell)
    return False


def _runs(cell: NotebookNode) -> bool:
    return cell.cell_type == "code" and not cells.is_skipped(cell)


def _is_plain(cell: NotebookNode) -> bool:
    return not (cells.is_answer(cell) or cells.is_locked(cell))


def _has_room(source: str) -> bool:
    """Whether it may be where a name that no cell defines is to be written."""
    return _is_unfinished(source) or source.rstrip().rpartition("\n")[2].startswith("#")


def _is_unfinished(source: str) -> bool:
    code, tree = read_code(source), parse(source)
    if tree is None or all(statement.is_hollow for statement in code.statements):
        return True
    last_values = {
        ast.unparse(node.targets[0]): node.value
        for node in tree.body
        if isinstance(node, ast.Assign)
    }
    return any(map(_is_gap, ast.walk(tree))) or any(
        isinstance(value, ast.Constant) and value.value is None for value in last_values.values()
    )


def _is_gap(node: ast.AST) -> bool:
    match node:
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
        case (
            ast.Expr(ast.Constant(value))
            | ast.Assign(value=ast.Constant(value))
            | ast.Return(ast.Constant(value))
        ):
            return value is Ellipsis
        case ast.FunctionDef(body=body) | ast.For(body=body) | ast.While(body=body):
            return isinstance(body[-1], ast.Pass)
    return False
