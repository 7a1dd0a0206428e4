"""What the commands about the term's records do, and what they tell the teacher."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer
from nbgrader.api import Gradebook

from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.base.log import end_of_log, read_entries
from course.cli import console
from course.export.tables import write_json
from course.gradebook import working_on
from course.gradebook.changes import log_of
from course.gradebook.marks import LeftOut
from course.gradebook.matches import dismiss, read_matches
from course.gradebook.standing import catch_up, sittings_of
from course.grading.delivery import moved_since
from course.grading.submission import written_by_all
from course.notebook.unit import Unit, read_unit
from course.pages.publishing import refresh
from course.people.names import plain
from course.people.roster import student_called
from course.term import forgetting, outside
from course.term.decisions import Decisions, questions_called


def due(prefix: str, resit: bool, date: str) -> None:
    with _deciding(prefix, resit) as decisions:
        console.say(decisions.set_due(date))


def extend(prefix: str, resit: bool, student: str, days: str) -> None:
    with _deciding(prefix, resit) as decisions:
        console.say(decisions.extend(student_called(decisions.gradebook, student), days))


def accept(prefix: str, resit: bool, student: str) -> None:
    with _deciding(prefix, resit) as decisions:
        console.say(decisions.accept(student_called(decisions.gradebook, student)))


def override(prefix: str, resit: bool, student: str, mark: str, reason: str) -> None:
    with _deciding(prefix, resit) as decisions:
        console.say(decisions.fix(student_called(decisions.gradebook, student), mark, reason))


def annul(prefix: str, question: str, why: LeftOut) -> None:
    with _deciding(prefix, False) as decisions:
        console.say(decisions.leave_out(questions_called(decisions.unit, question), why))


def copies(prefix: str, resit: bool, as_json: bool, dismissed: list[str], undo: bool) -> None:
    with _sitting(prefix, resit) as (course, gradebook, unit):
        if not written_by_all(course, gradebook, unit):
            raise CourseError(f"No work is graded for {unit.name}. Run `course grade` first.")
        if students := sorted(student_called(gradebook, typed) for typed in dismissed):
            listed = read_matches(course, gradebook, unit, dismissed=undo)
            if not any(sorted(match.students) == students for match in listed):
                raise CourseError(
                    "There is no such match. Give --dismiss for each of its students."
                )
            dismiss(gradebook, unit.name, students, undo)
            refresh(course, gradebook, unit)
        matches = read_matches(course, gradebook, unit)
    if as_json:
        rows = [{"students": m.students, "evidence": console.evidence_of(m)} for m in matches]
        sys.stdout.buffer.write(write_json(rows))
    else:
        console.show_matches(matches)


def marks(column: str, file: Path | None, out_of: float | None) -> None:
    with working_on(course := CourseFolder.at(Path.cwd())) as gradebook:
        if file is None:
            console.say(outside.remove_marks(course, gradebook, column))
            return
        for note in outside.add_marks(course, gradebook, column, file, out_of):
            console.say(note)


def log(student: str | None) -> None:
    with working_on(course := CourseFolder.at(Path.cwd())) as gradebook:
        id = student_called(gradebook, student) if student else None
        for assignment in gradebook.assignments:
            catch_up(course, gradebook, assignment.name)
        console.show_log(log_of(gradebook, id) if id else read_entries(gradebook))


def forget(typed: str, is_sure: bool) -> None:
    with working_on(course := CourseFolder.at(Path.cwd())) as gradebook:
        student = student_called(gradebook, typed)
        exact = [student, gradebook.find_student(student).email or ""]
        if is_sure and plain(typed) not in map(plain, exact):
            raise CourseError(f"With --yes, give a whole id or email. The nearest is '{student}'.")
        if not is_sure:
            console.say(
                f"This erases {student} for good: their work, marks and log, here and in the "
                "backups, and their part of every table and ZIP in this folder."
            )
            typer.confirm("Go on?", abort=True)
        left = forgetting.forget(course, gradebook, student)
    console.say(f"Erased {student}. Copies outside this folder, and Moodle's, are yours to erase.")
    for path in left:
        console.warn(f"Still names them, and was not changed: {path}")


@contextmanager
def _sitting(prefix: str, resit: bool) -> Iterator[tuple[CourseFolder, Gradebook, Unit]]:
    course = CourseFolder.at(Path.cwd())
    unit = read_unit(course, course.unit_name(prefix))
    with working_on(course) as gradebook:
        yield course, gradebook, unit.resit if resit else unit


@contextmanager
def _deciding(prefix: str, resit: bool) -> Iterator[Decisions]:
    """Afterwards, write the pages again and say whose marks moved."""
    with _sitting(prefix, resit) as (course, gradebook, unit):
        decisions, start = Decisions(course, gradebook, unit), end_of_log(gradebook)
        yield decisions
        for sitting in sittings_of(gradebook, unit):
            refresh(course, gradebook, sitting)
        console.show_moved(moved_since(course, gradebook, unit, start))
