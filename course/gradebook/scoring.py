"""Enters one submission's result, and decides what in it the teacher must look at."""

from dataclasses import dataclass, replace
from datetime import datetime

from nbformat import NotebookNode
from nbgrader import api

from course.gradebook.records import Inputs, Record, write_record
from course.gradebook.structure import add_missing_rows, is_teachers_own
from course.intake.identity import is_anonymous
from course.model import cells
from course.model.fingerprint import digest
from course.model.master import Master
from course.model.notes import Note
from helpers.diagnosticos import citado_en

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
) -> None:
    submission = _find_submission(gradebook, assignment, work.student)
    if submission is None:
        student = enrol(gradebook, work.student)
        submission = api.SubmittedAssignment(assignment=assignment, student=student)
        gradebook.db.add(submission)
    submission.timestamp = work.timestamp
    add_missing_rows(gradebook, submission)

    rows = {submitted.name: submitted for submitted in submission.notebooks}
    carrier = _doubt_carrier(work, rows)
    doubt_is_open = carrier is not None and carrier.needs_manual_grade
    answers: dict[str, str] = {}
    for graded in work.notebooks:
        answers |= _enter_notebook(
            rows[graded.master.name], graded, before.answers if before else {}
        )
    doubts = [note for note in work.notes if note.needs_review]
    if doubts and carrier is not None:
        seen = before and before.answers == answers and set(doubts) <= set(before.notes)
        carrier.needs_manual_grade |= doubt_is_open or not seen
    write_record(
        gradebook,
        assignment.name,
        work.student,
        Record(work.inputs, work.notes, None, answers, _diagnoses(work)),
    )


def enter_unreadable(
    gradebook: api.Gradebook,
    assignment: api.Assignment,
    student: str,
    record: Record,
    before: Record | None,
) -> None:
    """Earlier marks are dropped, so that no tool reports them, unless the teacher gave some."""
    enrol(gradebook, student)
    if submission := _find_submission(gradebook, assignment, student):
        rows = [
            row for notebook in submission.notebooks for row in notebook.grades + notebook.comments
        ]
        if not any(map(is_teachers_own, rows)):
            for row in [*rows, *submission.notebooks, submission]:
                gradebook.db.delete(row)
    kept = replace(record, answers=before.answers if before else {})
    write_record(gradebook, assignment.name, student, kept)


def enrol(gradebook: api.Gradebook, student_id: str, name: str | None = None) -> api.Student:
    student = gradebook.db.get(api.Student, student_id)
    if student is None:
        gradebook.db.add(student := api.Student(id=student_id))
    is_unnamed = not student.last_name or is_anonymous(student.last_name)
    if name and is_unnamed and not student.first_name:
        # Formgrader writes names into its pages unescaped, and "None" for a part left out.
        student.first_name, student.last_name = "", name.translate(str.maketrans('<>"', "‹›”"))
    return student


def _diagnoses(work: GradedWork) -> list[str]:
    tests = [c for graded in work.notebooks for c in graded.notebook.cells if cells.is_test(c)]
    found = (citado_en(output.get("evalue", "")) for test in tests for output in test.outputs)
    return sorted({diagnosis.nombre for diagnosis in found if diagnosis})


def _find_submission(
    gradebook: api.Gradebook, assignment: api.Assignment, student: str
) -> api.SubmittedAssignment | None:
    query = gradebook.db.query(api.SubmittedAssignment)
    return query.filter_by(assignment_id=assignment.id, student_id=student).one_or_none()


def _doubt_carrier(work: GradedWork, rows: dict[str, api.SubmittedNotebook]) -> api.Grade | None:
    """A doubt about the whole submission waits on its first test, for formgrader's Resolve."""
    scored = [
        (graded.master.name, cell)
        for wanted in (cells.is_test, cells.is_marked_by_hand)
        for graded in work.notebooks
        for cell in graded.master.graded.cells
        if wanted(cell)
    ]
    for name, cell in scored[:1]:
        return next(grade for grade in rows[name].grades if grade.name == cells.grade_id(cell))
    return None


def _enter_notebook(
    submitted: api.SubmittedNotebook, graded: GradedNotebook, before: dict[str, str]
) -> dict[str, str]:
    stubs = {cells.grade_id(cell): cell.source for cell in graded.master.graded.cells}
    by_id = {cells.grade_id(cell): cell for cell in graded.notebook.cells}
    blank = {
        name
        for name, cell in by_id.items()
        if cells.is_answer(cell) and cell.source.strip() in ("", stubs[name].strip())
    }
    for comment in submitted.comments:
        comment.auto_comment = NO_RESPONSE if comment.name in blank else None

    own = [cell for cell in graded.notebook.cells if cells.origin(cell) == "student"]
    answers = {}
    for grade in submitted.grades:
        cell, key = by_id[grade.name], f"{graded.master.name}/{grade.name}"
        answers[key] = digest([(c.source, c.get("attachments")) for c in _scored_by(cell, own)])
        if cells.is_test(cell):
            grade.auto_score = graded.points.get(grade.name, 0.0)
        else:
            grade.auto_score = 0.0 if grade.name in blank else None
        if grade.manual_score is None:
            grade.needs_manual_grade = grade.auto_score is None
        elif before.get(key, answers[key]) != answers[key] or grade.manual_score > cells.points(
            cell
        ):
            grade.needs_manual_grade = True
    return answers


def _scored_by(cell: NotebookNode, own: list[NotebookNode]) -> list[NotebookNode]:
    if cells.is_answer(cell):
        return [mine for mine in own if mine is cell]
    return [mine for mine in own if cells.is_task(cell) or mine.cell_type == "code"]
