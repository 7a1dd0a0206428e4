"""Due dates, extensions, annulments, settled doubts and marks set by hand. Each is logged."""

from dataclasses import asdict
from datetime import timedelta

from nbgrader import api

from course.base import fingerprint
from course.base.dates import local_time, read_date
from course.base.errors import CourseError
from course.base.facts import Facts, Kind
from course.base.folder import CourseFolder
from course.base.log import write_entry
from course.base.notes import Note
from course.base.tables import read_number
from course.gradebook.changes import log_changes
from course.gradebook.lateness import apply_late_penalties
from course.gradebook.marks import Fixed, LeftOut, read_fixed
from course.gradebook.rows import OUTDATED, read_rows
from course.gradebook.standing import catch_up, sittings_of
from course.gradebook.structure import find_submission, sync_unit
from course.notebook.unit import Unit
from course.pages.questions import Question, questions_of
from course.people.listing import read_teams
from course.people.names import plain

_LONGEST_EXTENSION = 365
_OF_THE_WORKSHEET = {"only_a_draft", "not_in_download", "newer_than_worksheet"}


def number_in(typed: str, largest: float) -> float:
    number = read_number(typed)
    if number is None or number > largest:
        raise CourseError(Note("not_a_number", typed=typed[:40], largest=largest))
    return number


def questions_called(unit: Unit, typed: str) -> list[Question]:
    """One cell by its grade_id, or all those of an exercise by its number or title."""
    questions = questions_of(unit)
    found = [q for q in questions if typed in (q.name, q.key)]
    found = found or [q for q in questions if plain(q.topic) == plain(typed)]
    if not found:
        topics = ", ".join(dict.fromkeys(question.topic for question in questions))
        raise CourseError(Note("no_question", typed=typed, topics=topics))
    return found


class Decisions:
    """About one sitting of a unit."""

    def __init__(self, course: CourseFolder, gradebook: api.Gradebook, sitting: Unit) -> None:
        self.course, self.gradebook, self.unit = course, gradebook, sitting
        catch_up(course, gradebook, sitting.name)  # So that no earlier change is put down to these.

    def set_due(self, typed: str) -> Note:
        """With no date, only Moodle's own word says who was late."""
        due = read_date(typed)
        if typed.strip() and due is None:
            raise CourseError(Note("not_a_date", typed=typed[:60]))
        assignment = sync_unit(self.gradebook, self.unit)
        assignment.duedate = due
        for submission in assignment.submissions if due is None else ():
            if submission.extension:  # nbgrader fails on an extension with no due date.
                days = submission.extension / timedelta(days=1)
                self._facts("extension").set(days, submission.student_id)
            submission.extension = None
        note = (
            Note("due_set", date=f"{local_time(due):%d/%m/%Y %H:%M}")
            if due
            else Note("due_cleared")
        )
        write_entry(self.gradebook, self.unit.name, "", note)
        return self._done(note)

    def extend(self, student: str, typed_days: str) -> Note:
        """A member's extension is their whole team's."""
        days = number_in(typed_days, _LONGEST_EXTENSION)
        student = read_teams(self.gradebook).get((self.unit.name, student), student)
        self._facts("extension").set(days or None, student)
        if submission := find_submission(self.gradebook, self.unit.name, student):
            submission.extension = None  # It is set again from the fact.
        return self._done(Note("extension_set", days=days), student)

    def accept(self, student: str) -> Note:
        """Settle every doubt about their work as it stands, and take a draft as handed in."""
        rows = read_rows(self.course, self.gradebook, self.unit)
        codes = {note.code for row in rows if row.student == student for note in row.notes}
        if stale := sorted(codes & OUTDATED):
            raise CourseError(Note(stale[0]))
        submission = find_submission(self.gradebook, self.unit.name, student)
        work = self._work(student)
        grades = [g for nb in (submission.notebooks if submission else []) for g in nb.grades]
        doubted = [
            g
            for g in grades
            if g.needs_manual_grade and (g.auto_score, g.manual_score) != (None, None)
        ]
        if not (doubted or codes & {*_OF_THE_WORKSHEET, "newer_than_fixed"}):
            raise CourseError(Note("nothing_to_accept", student=student))
        for grade in doubted:
            grade.needs_manual_grade = False
        if codes & _OF_THE_WORKSHEET:
            self._facts("accepted").set(work, student)
        if fixed := read_fixed(self.gradebook, self.unit.name).get(student):
            self._facts("fixed").set(asdict(fixed) | {"work": work}, student)
        return self._done(Note("doubts_settled"), student)

    def fix(self, student: str, typed_mark: str, reason: str) -> Note:
        """Set their mark for the whole unit, out of 10; with no mark, go back to its points."""
        if not typed_mark.strip():
            self._facts("fixed").set(None, student)
            return self._done(Note("mark_unfixed"), student)
        if not reason.strip():
            raise CourseError(Note("reason_needed"))
        sync_unit(self.gradebook, self.unit)  # A resit may have no other record yet.
        reason = reason.strip()[:500].rstrip(".")
        fixed = Fixed(number_in(typed_mark, 10) / 10, reason, self._work(student))
        self._facts("fixed").set(asdict(fixed), student)
        return self._done(fixed.note, student)

    def leave_out(self, questions: list[Question], why: LeftOut) -> Note:
        """Take them out of everyone's mark and maximum, in both sittings; with no reason, back."""
        if why == "self_assessed" and not all(question.scheme for question in questions):
            raise CourseError(Note("only_written_self_assessed"))
        facts = Facts(self.gradebook, "left_out", self.unit.first_sitting.name)
        remaining = {q.key for q in questions_of(self.unit) if q.points} - facts.by_key().keys()
        if why and remaining <= {question.key for question in questions}:
            raise CourseError(Note("nothing_would_count"))
        for question in questions:
            facts.set(why or None, key=question.key)
        for sitting in sittings_of(self.gradebook, self.unit):
            catch_up(self.course, self.gradebook, sitting.name)
        return Note(why or "counts_again", cell=[question.label for question in questions])

    def _done(self, note: Note, student: str | None = None) -> Note:
        apply_late_penalties(self.course, self.gradebook, self.unit.name)
        log_changes(self.gradebook, self.unit.name, student, note)
        self.gradebook.db.commit()
        return note

    def _facts(self, kind: Kind) -> Facts:
        return Facts(self.gradebook, kind, self.unit.name)

    def _work(self, student: str) -> str:
        folder = self.course.submitted / student / self.unit.name
        return fingerprint.of_submission(folder) if folder.is_dir() else ""
