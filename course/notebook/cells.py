"""The roles that a cell plays in grading, read from its metadata."""

from typing import Literal

from nbformat import NotebookNode

# "teacher": the master's own text. "student": an answer, or a cell that they added or edited.
# "guide": the model answer shown in formgrader, which must never reach a student.
Origin = Literal["teacher", "student", "guide"]


def grade_id(cell: NotebookNode) -> str | None:
    return _nbgrader(cell).get("grade_id")


def points(cell: NotebookNode) -> float:
    return float(_nbgrader(cell).get("points", 0))


def is_answer(cell: NotebookNode) -> bool:
    return bool(_nbgrader(cell).get("solution"))


def is_open(cell: NotebookNode) -> bool:
    """Whether it is a stub with no nbgrader metadata. It has no model answer, and no grade_id."""
    return bool(open_names(cell))


def open_names(cell: NotebookNode) -> frozenset[str]:
    """What an open cell is to define."""
    return frozenset(cell.metadata.get("course", {}).get("open", ()))


def set_open(cell: NotebookNode, names: frozenset[str]) -> None:
    ours(cell).open = sorted(names)


def is_for_students(cell: NotebookNode) -> bool:
    """Whether students are meant to write in it."""
    return is_answer(cell) or is_open(cell)


def is_test(cell: NotebookNode) -> bool:
    return bool(_nbgrader(cell).get("grade")) and not is_answer(cell)


def is_task(cell: NotebookNode) -> bool:
    return bool(_nbgrader(cell).get("task"))


def is_marked_by_hand(cell: NotebookNode) -> bool:
    return is_task(cell) or (is_answer(cell) and bool(_nbgrader(cell).get("grade")))


def is_locked(cell: NotebookNode) -> bool:
    return is_test(cell) or is_task(cell) or bool(_nbgrader(cell).get("locked"))


def is_skipped(cell: NotebookNode) -> bool:
    """Whether the teacher has tagged it not to be run. A test always is."""
    return "skip-execution" in cell.metadata.get("tags", []) and not is_test(cell)


def origin(cell: NotebookNode) -> Origin:
    return cell.metadata.get("course", {}).get("origin", "teacher")


def series(cell: NotebookNode) -> int | None:
    """Once a test of a series has failed, the rest of that series is not run."""
    return cell.metadata.get("course", {}).get("series")


def set_origin(cell: NotebookNode, value: Origin) -> None:
    ours(cell).origin = value


def passed_for_them(test: NotebookNode) -> bool:
    """Whether the student's saved copy shows its visible part passing. It earns nothing."""
    return test.metadata.get("course", {}).get("passed_for_them", False)


def ours(cell: NotebookNode) -> NotebookNode:
    """The part of a cell's metadata that this tool writes."""
    return cell.metadata.setdefault("course", NotebookNode())


def _nbgrader(cell: NotebookNode) -> NotebookNode:
    return cell.metadata.get("nbgrader") or NotebookNode()
