"""A unit's marks as they stand in the gradebook, read in a few queries for the whole class."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from nbgrader import api
from sqlalchemy import Select, select

from course.model.records import read_records


@dataclass(frozen=True)
class CellMark:
    auto: float | None
    manual: float | None
    extra: float
    pending: bool

    @property
    def score(self) -> float:
        return (self.manual if self.manual is not None else self.auto or 0.0) + self.extra


@dataclass
class NotebookMarks:
    grades: dict[str, CellMark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    penalty: float = 0.0
    superseded: list[str] = field(default_factory=list)  # Marked or commented on, then changed.

    @property
    def score(self) -> float:
        return max(sum(mark.score for mark in self.grades.values()) - self.penalty, 0.0)

    @property
    def pending(self) -> bool:
        return any(mark.pending for mark in self.grades.values())


def read_marks(
    gradebook: api.Gradebook, unit: str, student: str | None = None
) -> dict[str, dict[str, NotebookMarks]]:
    """By student id, then by notebook."""
    marks: dict[str, dict[str, NotebookMarks]] = defaultdict(lambda: defaultdict(NotebookMarks))
    grade = api.Grade
    columns = grade.auto_score, grade.manual_score, grade.extra_credit, grade.needs_manual_grade
    query = _select(unit, student, grade, api.SubmittedNotebook.late_submission_penalty, *columns)
    for who, notebook, cell, penalty, auto, manual, extra, pending in gradebook.db.execute(query):
        marks[who][notebook].grades[cell] = CellMark(auto, manual, extra or 0.0, pending)
        marks[who][notebook].penalty = penalty or 0.0
    query = _select(unit, student, api.Comment, api.Comment.manual_comment)
    for who, notebook, cell, comment in gradebook.db.execute(query):
        if comment:
            marks[who][notebook].comments[cell] = comment
    for who, record in read_records(gradebook, unit, student).items():
        for key, comment in record.superseded.items():
            notebook, _, cell = key.partition("/")
            if (own := marks.get(who, {}).get(notebook)) and _awaits_a_look(own, cell, comment):
                own.superseded.append(cell)
    return {who: dict(notebooks) for who, notebooks in marks.items()}


def _awaits_a_look(marks: NotebookMarks, cell: str, comment: str) -> bool:
    """Whether the teacher has yet to confirm the cell's mark or, if it has none, its comment."""
    grade = marks.grades.get(cell)
    if grade and grade.manual is not None:
        return grade.pending
    return marks.comments.get(cell) == comment


def _select(unit: str, student: str | None, table: Any, *columns: Any) -> Select:
    submission = api.SubmittedAssignment
    query = (
        select(submission.student_id, api.Notebook.name, api.BaseCell.name, *columns)
        .select_from(table)
        .join(api.BaseCell, api.BaseCell.id == table.cell_id)
        .join(api.SubmittedNotebook, api.SubmittedNotebook.id == table.notebook_id)
        .join(api.Notebook, api.Notebook.id == api.SubmittedNotebook.notebook_id)
        .join(submission, submission.id == api.SubmittedNotebook.assignment_id)
        .join(api.Assignment, api.Assignment.id == submission.assignment_id)
        .where(api.Assignment.name == unit)
        .order_by(api.Notebook.name, api.BaseCell.name)
    )
    return query if student is None else query.where(submission.student_id == student)
