"""A unit's marks as they stand in the gradebook, read in a few queries for the whole class."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, Literal

from nbgrader import api
from sqlalchemy import Select, select

from course.base.facts import Facts
from course.base.folder import RESIT
from course.base.notes import Note, stored_note
from course.base.records import read_records
from course.notebook.rubric import Criterion, Ticks, score_of

LeftOut = Literal["", "annulled", "self_assessed"]


@dataclass(frozen=True)
class CellMark:
    auto: float | None
    manual: float | None
    extra: float
    pending: bool
    points: float = 0.0
    left_out: LeftOut = ""

    @property
    def score(self) -> float:
        earned = (self.manual if self.manual is not None else self.auto or 0.0) + self.extra
        return 0.0 if self.left_out else earned


@dataclass(frozen=True)
class Fixed:
    """A mark for the whole unit that the teacher set, whatever its cells add up to."""

    share: float  # Of the maximum.
    reason: str
    work: str  # The fingerprint of the submission that they had seen.

    @property
    def note(self) -> Note:
        return Note("mark_fixed", mark=round(10 * self.share, 2), reason=self.reason)


@dataclass
class NotebookMarks:
    grades: dict[str, CellMark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    penalty: float = 0.0
    superseded: list[str] = field(default_factory=list)  # Marked or commented on, then changed.
    # For each cell whose mark is that of its rubric, the criteria and how far each is met.
    criteria: dict[str, list[tuple[Criterion, float]]] = field(default_factory=dict)
    lateness: list[Note] = field(default_factory=list)
    cap: float = 10  # Out of 10. A resit's page says so, but shows what was earned.
    fixed: Fixed | None = None

    @property
    def maximum(self) -> float:
        return sum(mark.points for mark in self.grades.values() if not mark.left_out)

    @property
    def earned(self) -> float:
        return sum(mark.score for mark in self.grades.values())

    @property
    def score(self) -> float:
        return self.fixed.share * self.maximum if self.fixed else max(self.earned - self.penalty, 0)

    @property
    def pending(self) -> bool:
        return not self.fixed and any(mark.pending for mark in self.grades.values())


Marks = dict[str, NotebookMarks]  # One student's, by notebook.


def read_marks(gradebook: api.Gradebook, unit: str, student: str | None = None) -> dict[str, Marks]:
    """By student id."""
    marks: dict[str, Marks] = defaultdict(lambda: defaultdict(NotebookMarks))
    points, left_out, grade = _points(gradebook, unit), read_left_out(gradebook, unit), api.Grade
    columns = grade.auto_score, grade.manual_score, grade.extra_credit, grade.needs_manual_grade
    query = of_the_unit(
        unit, student, grade, api.SubmittedNotebook.late_submission_penalty, *columns
    )
    for who, notebook, cell, penalty, auto, manual, extra, pending in gradebook.db.execute(query):
        why = left_out.get(key := f"{notebook}/{cell}", "")
        pending = pending and (auto is not None or not why)  # A test may carry a wider doubt.
        own = marks[who][notebook]
        own.grades[cell] = CellMark(auto, manual, extra or 0.0, pending, points.get(key, 0.0), why)
        own.penalty = penalty or 0.0
    query = of_the_unit(unit, student, api.Comment, api.Comment.manual_comment)
    for who, notebook, cell, comment in gradebook.db.execute(query):
        if comment:
            marks[who][notebook].comments[cell] = comment
    found = {who: dict(notebooks) for who, notebooks in marks.items()}
    _add_superseded(gradebook, unit, student, found)
    _add_facts(gradebook, unit, {"student": student} if student else {}, found)
    return found


def total_of(marks: Marks) -> float:
    return round(sum((notebook.score for notebook in marks.values()), 0.0), 6)


def read_left_out(gradebook: api.Gradebook, unit: str) -> dict[str, LeftOut]:
    """By "notebook/grade_id". A resit shares these with its unit, as it does the rubrics."""
    return Facts(gradebook, "left_out", unit.removesuffix(RESIT)).by_key()


def read_rubrics(gradebook: api.Gradebook, unit: str) -> dict[str, list[Criterion]]:
    stored = Facts(gradebook, "rubric", unit.removesuffix(RESIT)).by_key()
    return {key: [Criterion(**fields) for fields in rubric] for key, rubric in stored.items()}


def read_fixed(gradebook: api.Gradebook, unit: str) -> dict[str, Fixed]:
    return {who: Fixed(**f) for who, f in Facts(gradebook, "fixed", unit).by_student().items()}


def _add_facts(
    gradebook: api.Gradebook, unit: str, where: dict[str, str], marks: dict[str, Marks]
) -> None:
    late, fixed = Facts(gradebook, "late", unit).all(**where), read_fixed(gradebook, unit)
    for who, notebooks in marks.items():
        for own in notebooks.values():
            own.lateness, own.fixed = stored_note(late.get((who, ""), [])), fixed.get(who)
    rubrics = read_rubrics(gradebook, unit)
    ticked: dict[tuple[str, str], Ticks] = Facts(gradebook, "ticks", unit).all(**where)
    for (who, key), ticks in ticked.items():
        notebook, _, cell = key.partition("/")
        own, rubric = marks.get(who, {}).get(notebook, NotebookMarks()), rubrics.get(key, [])
        # A mark that was then changed in formgrader is no longer that of the ticks.
        if (mark := own.grades.get(cell)) and mark.manual == score_of(rubric, ticks, mark.points):
            own.criteria[cell] = [(criterion, ticks.get(criterion.id, 0)) for criterion in rubric]


def _add_superseded(
    gradebook: api.Gradebook, unit: str, student: str | None, marks: dict[str, Marks]
) -> None:
    for who, record in read_records(gradebook, unit, student).items():
        for key, comment in record.superseded.items():
            notebook, _, cell = key.partition("/")
            if (own := marks.get(who, {}).get(notebook)) and _awaits_a_look(own, cell, comment):
                own.superseded.append(cell)


def _awaits_a_look(marks: NotebookMarks, cell: str, comment: str) -> bool:
    """Whether the teacher has yet to confirm the cell's mark or, if it has none, its comment."""
    grade = marks.grades.get(cell)
    if grade and grade.manual is not None:
        return grade.pending
    return marks.comments.get(cell) == comment


def _points(gradebook: api.Gradebook, unit: str) -> dict[str, float]:
    return {
        f"{notebook}/{cell}": points
        for kind in (api.GradeCell, api.TaskCell)
        for notebook, cell, points in gradebook.db.execute(
            select(api.Notebook.name, kind.name, kind.max_score)
            .select_from(kind)
            .join(api.Notebook, api.Notebook.id == kind.notebook_id)
            .join(api.Assignment)
            .where(api.Assignment.name == unit)
        )
    }


def of_the_unit(unit: str, student: str | None, table: Any, *columns: Any) -> Select:
    """Select the student, notebook and cell of each grade or comment, and then these columns."""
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
