"""Enters one submission's result, and decides what in it the teacher must look at."""

from dataclasses import dataclass, replace
from datetime import datetime

from nbformat import NotebookNode
from nbgrader import api

from course.base.fingerprint import digest
from course.base.notes import Note
from course.base.records import Inputs, Record, write_record
from course.gradebook.structure import add_missing_rows, find_submission, is_teachers_own
from course.notebook import cells
from course.notebook.master import Master
from course.notebook.verdict import verdict_of
from course.people.roster import enrol

NO_RESPONSE = "No response."  # nbgrader's own wording.


@dataclass(frozen=True)
class GradedNotebook:
    master: Master
    notebook: NotebookNode
    points: dict[str, float]


@dataclass(frozen=True)
class GradedWork:
    student: str
    inputs: Inputs
    notebooks: list[GradedNotebook]
    notes: list[Note]
    timestamp: datetime | None


def enter_marks(
    gradebook: api.Gradebook, assignment: api.Assignment, work: GradedWork, before: Record | None
) -> GradedWork:
    """Enter the marks, and return the work with any note that doing so adds."""
    submission = find_submission(gradebook, assignment.name, work.student)
    if submission is None:
        student = enrol(gradebook, work.student)
        submission = api.SubmittedAssignment(assignment=assignment, student=student)
        gradebook.db.add(submission)
    submission.timestamp = work.timestamp
    add_missing_rows(gradebook, submission)

    rows = {submitted.name: submitted for submitted in submission.notebooks}
    if before and replace(before.inputs, grader="") == replace(work.inputs, grader=""):
        work = replace(work, notes=work.notes + _moved_marks(work, rows))
    before = before or Record(work.inputs)
    carriers = _doubt_carriers(work, rows)
    was_open = next(
        (g.needs_manual_grade for k, g in carriers.items() if k in before.answers), True
    )
    answers: dict[str, str] = {}
    superseded = dict(before.superseded)
    for graded in work.notebooks:
        row = rows[graded.master.name]
        answers |= (digests := _digests(graded))
        changed = {key for key in digests if before.answers.get(key, digests[key]) != digests[key]}
        _enter_notebook(row, graded, changed)
        for given in filter(is_teachers_own, [*row.grades, *row.comments]):
            if (key := f"{row.name}/{given.name}") in changed:
                superseded[key] = getattr(given, "manual_comment", "")
    if _doubts(work.notes) and carriers:
        # A doubt that was resolved stays so, however it is worded now, while the work is the same.
        is_same_work = before.answers.items() <= answers.items()
        is_resolved = not was_open and is_same_work and _doubts(work.notes) <= _doubts(before.notes)
        next(iter(carriers.values())).needs_manual_grade |= not is_resolved
    record = Record(work.inputs, work.notes, None, answers, _diagnoses(work), superseded)
    write_record(gradebook, assignment.name, work.student, record)
    gradebook.db.flush()
    return work


def enter_unreadable(
    gradebook: api.Gradebook,
    assignment: api.Assignment,
    student: str,
    record: Record,
    before: Record | None,
) -> None:
    """Earlier marks are dropped, so that no tool reports them, unless the teacher gave some."""
    enrol(gradebook, student)
    if submission := find_submission(gradebook, assignment.name, student):
        rows = [
            row for notebook in submission.notebooks for row in notebook.grades + notebook.comments
        ]
        if not any(map(is_teachers_own, rows)):
            for row in [*rows, *submission.notebooks, submission]:
                gradebook.db.delete(row)
    kept = (
        replace(record, answers=before.answers, superseded=before.superseded) if before else record
    )
    write_record(gradebook, assignment.name, student, kept)


def _moved_marks(work: GradedWork, rows: dict[str, api.SubmittedNotebook]) -> list[Note]:
    """Chance, a time limit or an upgrade may change a mark. One that falls needs review."""
    return [
        Note("mark_moved", cell=grade.name, before=before, now=now, review=now < before)
        for graded in work.notebooks
        for grade in rows[graded.master.name].grades
        if (before := grade.auto_score) is not None
        and (now := graded.points.get(grade.name, before)) != before
    ]


def _doubts(notes: list[Note]) -> int:
    return sum(note.needs_review for note in notes)


def _diagnoses(work: GradedWork) -> list[str]:
    tests = [c for graded in work.notebooks for c in graded.notebook.cells if cells.is_test(c)]
    return sorted({name for v in map(verdict_of, tests) if v for name in v.diagnoses})


def _doubt_carriers(
    work: GradedWork, rows: dict[str, api.SubmittedNotebook]
) -> dict[str, api.Grade]:
    """A doubt about the whole submission waits on the first of these, for formgrader's Resolve."""
    grades = {f"{name}/{grade.name}": grade for name in rows for grade in rows[name].grades}
    keys = [
        f"{graded.master.name}/{cells.grade_id(cell)}"
        for wanted in (cells.is_test, cells.is_marked_by_hand)
        for graded in work.notebooks
        for cell in graded.master.graded.cells
        if wanted(cell)
    ]
    return {key: grades[key] for key in keys}


def _enter_notebook(
    submitted: api.SubmittedNotebook, graded: GradedNotebook, changed: set[str]
) -> None:
    stubs = {cells.grade_id(cell): cell.source for cell in graded.master.graded.cells}
    by_id = {cells.grade_id(cell): cell for cell in graded.notebook.cells}
    blank = {
        name
        for name, cell in by_id.items()
        if cells.is_answer(cell) and cell.source.strip() in ("", stubs[name].strip())
    }
    for comment in submitted.comments:
        comment.auto_comment = NO_RESPONSE if comment.name in blank else None

    for grade in submitted.grades:
        cell = by_id[grade.name]
        if cells.is_test(cell):
            grade.auto_score = graded.points.get(grade.name, 0.0)
        else:
            grade.auto_score = 0.0 if grade.name in blank else None
        if grade.manual_score is None:
            grade.needs_manual_grade = grade.auto_score is None
        elif f"{submitted.name}/{grade.name}" in changed or grade.manual_score > cells.points(cell):
            grade.needs_manual_grade = True


def _digests(graded: GradedNotebook) -> dict[str, str]:
    own = [cell for cell in graded.notebook.cells if cells.origin(cell) == "student"]
    return {
        f"{graded.master.name}/{cells.grade_id(cell)}": digest(
            [(mine.source, mine.get("attachments")) for mine in _scored_by(cell, own)]
        )
        for cell in graded.notebook.cells
        if cells.is_answer(cell) or cells.is_test(cell) or cells.is_task(cell)
    }


def _scored_by(cell: NotebookNode, own: list[NotebookNode]) -> list[NotebookNode]:
    if cells.is_answer(cell):
        return [mine for mine in own if mine is cell]
    return [mine for mine in own if cells.is_task(cell) or mine.cell_type == "code"]
