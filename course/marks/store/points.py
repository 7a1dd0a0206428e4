"""Reads nbgrader's own tables in a few queries, whatever the size of the class."""

from collections import defaultdict
from collections.abc import Collection
from datetime import timedelta
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import Any

from nbgrader import api
from sqlalchemy import select

from course.marks.record import CellPoints, Place, Student, Submission, UnitPoints

_ASSIGNMENT, _NOTEBOOK, _CELL = (
    api.Assignment.__table__,
    api.Notebook.__table__,
    api.BaseCell.__table__,
)
_SUBMISSION, _SENT = api.SubmittedAssignment.__table__, api.SubmittedNotebook.__table__
_GRADE, _COMMENT = api.Grade.__table__, api.Comment.__table__


def read_students(gradebook: api.Gradebook) -> list[Student]:
    table = api.Student.__table__
    rows = _run(gradebook, select(table.c["id", "first_name", "last_name", "email"]))
    return [Student(id, *(" ".join((text or "").split()) for text in rest)) for id, *rest in rows]


def read_submissions(
    gradebook: api.Gradebook, sittings: Collection[str], folder: str | None = None
) -> dict[Place, Submission]:
    """Everyone's, or one folder's."""
    cells = select(_CELL.c.id, _NOTEBOOK.c.name, _CELL.c.name).join_from(_CELL, _NOTEBOOK)
    keys = {id: f"{notebook}/{name}" for id, notebook, name in _run(gradebook, cells)}
    tables = api.GradeCell.__table__, api.TaskCell.__table__
    worth = {id: n for t in tables for id, n in _run(gradebook, select(t.c["id", "max_score"]))}

    wanted = _ASSIGNMENT.c.name.in_(sittings)
    if folder is not None:
        wanted &= _SUBMISSION.c.student_id == folder
    sent = _SENT.join(_SUBMISSION).join(_ASSIGNMENT)
    query = select(
        *[_SENT.c.id, _SENT.c.late_submission_penalty, _NOTEBOOK.c.name, _ASSIGNMENT.c.name],
        *_SUBMISSION.c["id", "student_id", "timestamp", "extension"],
    ).select_from(sent.join(_NOTEBOOK, _NOTEBOOK.c.id == _SENT.c.notebook_id))
    submissions: dict[Place, Submission] = {}
    by_notebook: dict[str, Submission] = {}
    for row in _run(gradebook, query.where(wanted)):
        notebook_id, penalty, notebook, sitting, id, student, time, extension = row
        days = extension / timedelta(days=1) if extension else 0.0
        submission = submissions.setdefault((sitting, student), Submission(id, time, days))
        by_notebook[notebook_id] = submission
        if penalty:
            submission.penalties[notebook] = penalty

    theirs = select(_SENT.c.id).select_from(sent).where(wanted)
    grades = select(
        _GRADE.c["notebook_id", "cell_id"],
        _GRADE.c["auto_score", "manual_score", "extra_credit", "needs_manual_grade"],
    )
    comments = select(_COMMENT.c["notebook_id", "cell_id", "manual_comment"])
    comments = comments.where(_COMMENT.c.manual_comment != "")
    if folder is not None or not assignments_with_submissions(gradebook) <= set(sittings):
        grades = grades.where(_GRADE.c.notebook_id.in_(theirs))
        comments = comments.where(_COMMENT.c.notebook_id.in_(theirs))

    @cache  # Most are alike.
    def cell_of(
        id: str, auto: float | None, manual: float | None, extra: float | None, flag: int
    ) -> tuple[str, CellPoints]:
        return keys[id], CellPoints(auto, manual, extra or 0.0, bool(flag), worth[id])

    # From the driver itself: there is a row for each cell, and none needs converting.
    for notebook_id, rows in groupby(_run(gradebook, grades).cursor, itemgetter(0)):
        if notebook_id in by_notebook:
            by_notebook[notebook_id].cells.update([cell_of(*row[1:]) for row in rows])
    for notebook_id, cell, comment in _run(gradebook, comments):
        if notebook_id in by_notebook:
            by_notebook[notebook_id].comments[keys[cell]] = comment
    return submissions


def read_due_dates(gradebook: api.Gradebook) -> dict[str, Any]:
    """By assignment, for every one."""
    return dict(_run(gradebook, select(_ASSIGNMENT.c["name", "duedate"])).all())


def assignments_with_submissions(gradebook: api.Gradebook) -> set[str]:
    query = select(_ASSIGNMENT.c.name).where(
        _ASSIGNMENT.c.id.in_(select(_SUBMISSION.c.assignment_id))
    )
    return set(_run(gradebook, query).scalars())


def read_unit_points(gradebook: api.Gradebook, assignment: str) -> UnitPoints:
    """As the gradebook has them, for a unit that is no longer in source/."""
    points: dict[type, dict[str, float]] = defaultdict(dict)
    for notebook in gradebook.find_assignment(assignment).notebooks:
        for cell in [*notebook.grade_cells, *notebook.task_cells, *notebook.solution_cells]:
            points[type(cell)][f"{notebook.name}/{cell.name}"] = getattr(cell, "max_score", 0.0)
    tests = frozenset(points[api.GradeCell].keys() - points[api.SolutionCell].keys())
    return UnitPoints(points[api.GradeCell] | points[api.TaskCell], tests, None)


def _run(gradebook: api.Gradebook, query: Any) -> Any:
    return gradebook.db.connection().execute(query)
