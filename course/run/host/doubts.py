"""Finds the points that right work may have lost here, so that none is lost in silence.

Two rules ask for review: a student's cell failed before it defined a name, and a check fails here
that their saved notebook shows passing.
"""

from nbformat import NotebookNode

from course.model import cells
from course.model.code import Code, Names, reach, read_code, union
from course.model.notes import Note
from course.run.outline import Outline
from course.run.wire.messages import Failure, Loss, Report


class Doubts:
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._needs: dict[str, Names] = {}
        self._doubted: dict[str, tuple[NotebookNode, Note]] = {}

    def after_cell(self, cell: NotebookNode, result: Report | Loss, loss: Note) -> list[Note]:
        """Follow a cell that is no test, and return what is to be said of it at once."""
        code = read_code(cell.source)
        for statement in code.statements:
            self._needs |= dict.fromkeys(statement.binds, statement.reads | statement.defers)
        self._doubted = {n: doubt for n, doubt in self._doubted.items() if n not in code.binds}
        if isinstance(result, Loss):
            return self._after_failure(cell, code, result.line, loss, is_excusable=False)
        if cells.origin(cell) != "student":
            return []
        notes = []
        for failure in result.failures:
            notes += self._after_failure(
                cell, code, failure.line, str(failure), failure.is_excusable
            )
        return notes

    def after_lost_test(self, test: NotebookNode) -> list[tuple[NotebookNode, Note]]:
        """The earlier failures that may have cost this test its points, each with its cell."""
        used = reach(read_code(test.source).free, self._needs)
        return [doubt for name, doubt in self._doubted.items() if name in used]

    def passed_for_them(self, test: NotebookNode, result: Report | Loss) -> bool:
        """Whether the part of a failed test that students can see passed for them, and not here."""
        if not cells.passed_for_them(test) or isinstance(result, Loss):
            return cells.passed_for_them(test)
        if test.source in self._outline.checks:
            return result.visible_fails
        visible = self._outline.visible[cells.grade_id(test)]
        return any(_is_visible(failure, test.source, visible) for failure in result.failures)

    def _after_failure(
        self, cell: NotebookNode, code: Code, line: int, error: Note | str, is_excusable: bool
    ) -> list[Note]:
        rest = [statement for statement in code.statements if statement.lines.stop >= line]
        undefined = union(s.binds | s.writes for s in rest) if code.parses else code.binds
        if not undefined:
            return []
        asked = undefined & self._outline.answers if cells.is_answer(cell) else frozenset()
        doubt = Note("failed_before_defining", names=asked or undefined, error=error, review=True)
        if asked and not is_excusable:
            return [doubt]
        self._doubted |= dict.fromkeys(undefined, (cell, doubt))
        return [Note("stepped_over", error=error)] if rest[1:] and isinstance(error, str) else []


def _is_visible(failure: Failure, source: str, visible: str) -> bool:
    failed = [s for s in read_code(source).statements if failure.line - 1 in s.lines]
    return all(statement.key in read_code(visible).keys for statement in failed)
