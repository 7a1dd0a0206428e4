"""Names that a student's side work changed under an exercise's feet.

A scratch cell that reuses `TP` spoils a right answer only when the cells run from top to bottom,
which the student may never have done.
"""

import builtins

from nbformat import NotebookNode

from course.model import cells
from course.model.code import Code, Names, read_code, union


class Overwrites:
    def __init__(self, answers: Names) -> None:
        self._answers = answers
        self._modules: Names = frozenset()  # `np.sort(x)` does not alter `np`.
        self._given = set(vars(builtins))
        self._answered: set[str] = set()
        self._rebound: dict[str, NotebookNode] = {}  # By the cell that did it.
        self._altered: dict[str, NotebookNode] = {}
        self._in_answer: dict[str, NotebookNode] = {}  # Those that the latest answer leans on.

    def follow(self, cell: NotebookNode) -> dict[str, NotebookNode]:
        """Call it on each code cell in turn. For a test, the changed names that may fail it."""
        code = read_code(cell.source)
        is_students = cells.origin(cell) == "student"
        needed = code.free
        suspects: dict[str, NotebookNode] = {}
        if cells.is_test(cell):
            # The kernel gives a test the teacher's own names, but not a student's answers.
            answers = _among(self._rebound, needed & self._answered)
            suspects = self._in_answer | answers | _among(self._altered, needed)
        elif cells.is_answer(cell):
            changed = self._rebound | self._altered
            self._in_answer = _among(changed, needed - self._answers) if is_students else {}
        self._modules |= code.imports
        if is_students:
            data = (code.writes & self._given) - self._answers - self._modules
            self._altered |= dict.fromkeys(data, cell)
        if is_students and not cells.is_answer(cell):
            self._follow_side_work(cell, code)
        elif is_students or not cells.is_answer(cell):
            self._settle(code.binds, is_students)
        return suspects

    def _follow_side_work(self, cell: NotebookNode, code: Code) -> None:
        values = union(s.binds for s in code.statements if not (s.is_import or s.is_definition))
        self._rebound |= dict.fromkeys(values & (self._given | self._answered), cell)

    def _settle(self, names: Names, by_answer: bool) -> None:
        for name in names:
            self._rebound.pop(name, None)
            self._altered.pop(name, None)
        if by_answer:
            self._answered |= names
            self._given -= names
        else:
            self._given |= names
            self._answered -= names


def _among(changed: dict[str, NotebookNode], names: Names) -> dict[str, NotebookNode]:
    return {name: changed[name] for name in sorted(names & changed.keys())}
