"""Who was late and what it costs: by nbgrader's late plugin if it says, else by course.toml."""

import math
from dataclasses import asdict
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy.orm import selectinload

from course.base.facts import Facts
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.base.rules import read_rules
from course.base.settings import grading_step
from course.gradebook.marks import Marks, NotebookMarks, read_marks
from course.people.listing import Listing, read_listings
from course.people.sender import read_sender

_DAY = 86400


def apply_late_penalties(course: CourseFolder, gradebook: api.Gradebook, unit: str) -> None:
    """For every submission, as the due date, an extension or a manual mark may have changed."""
    step, percent = (
        grading_step(AssignLatePenalties, course.config),
        read_rules(course.root).percent_per_day,
    )
    step.init_plugin()
    listings, marks = read_listings(gradebook, unit), cache(lambda: read_marks(gradebook, unit))
    granted, told = Facts(gradebook, "extension", unit).by_student(), Facts(gradebook, "late", unit)
    told_before = told.by_student()
    submissions = gradebook.db.query(api.SubmittedAssignment).join(api.Assignment)
    submissions = submissions.options(selectinload(api.SubmittedAssignment.notebooks))
    for submission in submissions.filter(api.Assignment.name == unit).all():
        student = submission.student_id
        extension = _extension(submission, granted.get(student, 0))
        sender = read_sender(course.submitted / student / unit)
        delay = _delay(
            submission, listings.get(student, Listing()), bool(sender and sender.is_late)
        )
        late, notes = max(delay - extension, 0), _lateness(delay, extension)
        if step.enabled and (
            late or any(one.late_submission_penalty for one in submission.notebooks)
        ):
            notes += _charge(submission, marks().get(student, {}), late, percent, step.plugin_inst)
        if (stored := list(map(asdict, notes)) or None) != told_before.get(student):
            told.set(stored, student)
    gradebook.db.commit()


def _charge(
    submission: api.SubmittedAssignment, marks: Marks, late: float, percent: float, plugin: Any
) -> list[Note]:
    """The rule's cost is the whole unit's, taken from each notebook as far as its points go."""
    days, cost, by_rule = math.ceil(late / _DAY), 0.0, False
    owed = round(sum(own.maximum for own in marks.values()) * days * percent / 100, 6)
    for notebook in submission.notebooks:
        earned = marks.get(notebook.name, NotebookMarks()).earned
        penalty = (
            plugin.late_submission_penalty(submission.student_id, earned, late) if late else None
        )
        if by_rule := bool(penalty is None and owed):
            penalty = owed - cost
        notebook.late_submission_penalty = penalty and min(max(penalty, 0), earned)
        cost += notebook.late_submission_penalty or 0
    rule = Note("rule_costs", cost=cost, days=days, percent=percent)
    return [rule if by_rule else Note("late_costs", cost=cost)] * bool(cost)


def _delay(submission: api.SubmittedAssignment, listing: Listing, is_flagged: bool) -> float:
    """Seconds after the due date; 1, if the LMS says only that it was late."""
    if listing.time and submission.timestamp is None:
        submission.timestamp = datetime.fromisoformat(listing.time)
    due = submission.assignment.duedate
    time = datetime.fromisoformat(listing.time) if listing.time else submission.timestamp
    if due and time and not listing.extended:
        return max((time - due).total_seconds(), 0)
    return listing.seconds_late or is_flagged


def _extension(submission: api.SubmittedAssignment, granted_days: float) -> float:
    """In seconds. nbgrader keeps it, once there is a submission and a due date to add it to."""
    if granted_days and submission.extension is None and submission.assignment.duedate:
        submission.extension = timedelta(days=granted_days)
    return (submission.extension or timedelta(days=granted_days)).total_seconds()


def _lateness(delay: float, extension: float) -> list[Note]:
    if not delay:
        return []
    hours, minutes = divmod(math.ceil(delay / 60), 60)
    amounts = zip((*divmod(hours, 24), minutes), ("d", "h", "min"), strict=True)
    spelt = " ".join(f"{amount} {unit}" for amount, unit in amounts if amount)
    notes = [Note("late_by", delay=spelt) if delay > 1 else Note("late_flagged")]
    code = "within_extension" if delay <= extension else "past_extension"
    return notes + [Note(code, days=extension / _DAY)] * bool(extension)
