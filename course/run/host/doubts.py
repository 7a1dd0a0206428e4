"""Finds the points that right work may have lost here, so that none is lost in silence.

A lost test is in doubt if their saved notebook shows it passing, or if it rests on a name that a
cell failed before defining, or that side work changed: they may have run cells in another order.
"""

import builtins

from nbformat import NotebookNode

from course.base.notes import Note
from course.notebook import cells
from course.notebook.code import Code, Names, reach, read_code, union
from course.notebook.outline import Outline
from course.run.wire.messages import Failure, Loss, Report
from helpers.tutor.errores import en_espanol


class Doubts:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._needs: dict[str, Names] = {}
        self._doubted: dict[str, tuple[NotebookNode, Note]] = {}
        self._failed: dict[str, Note] = {}  # What to tell the student of each undefined name.
        self._given = frozenset(vars(builtins))  # By Python, the lesson or an answer.
        self._modules: Names = frozenset()  # `np.sort(x)` does not alter `np`.

    def after_cell(self, cell: NotebookNode, result: Report | Loss, loss: Note) -> list[Note]:
        """Follow a cell that is no test, and return what is to be said of it at once."""
        code = read_code(cell.source)
        for statement in code.statements:
            self._needs |= dict.fromkeys(statement.binds, statement.reads | statement.defers)
        self._failed = {n: failure for n, failure in self._failed.items() if n not in code.binds}
        self._doubted = {n: doubt for n, doubt in self._doubted.items() if n not in code.binds}
        self._follow_changes(cell, code)
        if isinstance(result, Loss):
            return self._after_failure(cell, code, result.line, loss, is_excusable=False)
        if cells.origin(cell) != "student":
            return []
        notes = []
        for failure in result.failures:
            if failure.name != "NotImplementedError":
                hint, lines = en_espanol(str(failure)), cell.source.splitlines()
                text = "".join(lines[failure.line - 1 : failure.line]).strip()[:200]
                told = Note(
                    "told_failed", line=failure.line, text=text, error=str(failure), hint=hint
                )
                self._failed |= dict.fromkeys(_undefined(code, failure.line), told)
            notes += self._after_failure(
                cell, code, failure.line, str(failure), failure.is_excusable
            )
        return notes

    def after_lost_test(
        self, test: NotebookNode, result: Report | Loss
    ) -> list[tuple[NotebookNode, Note]]:
        """What may have cost this test its points, each with the cell to look at."""
        used = reach(read_code(test.source).free, self._needs)
        doubts = [doubt for name, doubt in self._doubted.items() if name in used]
        if self._passed_for_them(test, result):
            doubts.append((test, Note("passed_for_them", review=True)))
        return doubts

    def why_undefined(self, test: NotebookNode) -> Note | None:
        """For the student, if a cell failed where it would have defined what the test uses."""
        used = sorted(read_code(test.source).free & self._failed.keys())
        return self._failed[used[0]] if used else None

    def _passed_for_them(self, test: NotebookNode, result: Report | Loss) -> bool:
        """Whether the part of a failed test that students can see passed for them, and not here."""
        if not cells.passed_for_them(test) or isinstance(result, Loss):
            return cells.passed_for_them(test)
        if test.source in self._outline.checks:
            return result.visible_fails
        visible = self._outline.visible[cells.grade_id(test)]
        return any(_is_visible(failure, test.source, visible) for failure in result.failures)

    def _follow_changes(self, cell: NotebookNode, code: Code) -> None:
        is_students = cells.origin(cell) == "student"
        self._modules |= code.imports
        changed = code.writes - self._outline.answers - self._modules if is_students else set()
        if is_students and not cells.is_for_students(cell):
            changed |= union(
                s.binds for s in code.statements if not (s.is_import or s.is_definition)
            )
        for name in changed & self._given:
            self._doubted[name] = cell, Note("changed_name", name=name, review=True)
        if not is_students or cells.is_for_students(cell):
            self._given |= code.binds & self._outline.answers if is_students else code.binds

    def _after_failure(
        self, cell: NotebookNode, code: Code, line: int, error: Note | str, is_excusable: bool
    ) -> list[Note]:
        if not (undefined := _undefined(code, line)):
            return []
        asked = undefined & self._outline.answers if cells.is_for_students(cell) else frozenset()
        doubt = Note("failed_before_defining", names=asked or undefined, error=error, review=True)
        if asked and not is_excusable:
            return [doubt]
        self._doubted |= dict.fromkeys(undefined, (cell, doubt))
        goes_on = any(statement.lines.start >= line for statement in code.statements)
        return [Note("stepped_over", error=error)] if goes_on and isinstance(error, str) else []


def _undefined(code: Code, line: int) -> Names:
    rest = (statement for statement in code.statements if statement.lines.stop >= line)
    return union(s.binds | s.writes for s in rest) if code.parses else code.binds


def _is_visible(failure: Failure, source: str, visible: str) -> bool:
    failed = [s for s in read_code(source).statements if failure.line - 1 in s.lines]
    return all(statement.key in read_code(visible).keys for statement in failed)
