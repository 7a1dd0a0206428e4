"""What sending a sitting by the web service would change in Moodle. It writes nothing there."""

import html
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from nbgrader.api import Gradebook

from course.base.errors import CourseError
from course.base.fingerprint import digest
from course.base.folder import RESIT, CourseFolder
from course.base.notes import Note
from course.base.progress import OnStage
from course.export.moodle.returns import (
    Return,
    digest_of_pages,
    nothing_for,
    result_for,
    return_for,
    why_withheld,
)
from course.imports.moodle.assignment import Pulled, import_assignment
from course.imports.moodle.work import work_by_stamp
from course.marks.decisions import Sending
from course.marks.result import Results
from course.moodle.comments import our_part, scaled
from course.moodle.service.client import Refusal
from course.moodle.service.courses import Assignment, MoodleCourse
from course.moodle.service.grades import Feedback, Grades
from course.moodle.service.hand_ins import AssignmentRow
from course.notebook.unit import Unit
from course.pages.publishing import refresh


@dataclass(frozen=True)
class Parcel:
    """What one student would get, beside what Moodle holds for them."""

    student: str  # Their id here or, under blind marking, their label.
    row: AssignmentRow
    back: Return
    held: Feedback
    changes: list[str]  # The codes of the notes that name them.
    not_ours: list[str]  # Those of them that would replace somebody else's.

    @property
    def seen(self) -> str:
        """The teacher's yes names this, so it lapses if either side changes."""
        held = self.held.grade, self.held.comment, [(f.name, f.size) for f in self.held.files]
        return digest(self.student, held, self.back.grade, self.back.comment, self.back.pages)[:16]


@dataclass
class Preview:
    sitting: Unit
    assignment: Assignment
    grades: Grades
    moved: list[Note]  # By what Moodle has just said of dates and teams.
    warnings: list[Note]
    parcels: list[Parcel] = field(default_factory=list)  # Those that change something.
    unchanged: list[Parcel] = field(default_factory=list)
    without_work: list[Sending] = field(default_factory=list)
    # Who gets nothing, by the code of the reason.
    withheld: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    @property
    def heading(self) -> Note:
        name, maximum = self.assignment.name, self.assignment.maximum
        return Note("push_would_go", assignment=name, maximum=maximum, there=len(self.unchanged))

    @property
    def remarks(self) -> list[Note]:
        withheld = [Note(why, people=who) for why, who in self.withheld.items()]
        return self.warnings + withheld


def preview_push(
    course: CourseFolder,
    gradebook: Gradebook,
    remote: MoodleCourse,
    sitting: Unit,
    on_stage: OnStage,
    group: str = "",
) -> Preview:
    """It first imports the assignment's statuses, as a new extension or hand-in changes marks."""
    pulled = import_assignment(course, gradebook, remote, sitting, on_stage, with_work=False)
    results, assignment = pulled.change.results, pulled.assignment
    _check_takes_grades(remote, assignment)
    refresh(course, results, sitting)
    grades = Grades(remote.moodle, assignment)
    warnings = pulled.notes + _warnings(results, pulled)
    preview = Preview(sitting, assignment, grades, pulled.change.moved(), warnings)

    on_progress = on_stage(Note("comparing", unit=sitting.name))
    returns = _returns(course, results, remote, pulled, preview, group)

    def parcel_for(row: AssignmentRow) -> Parcel | None:
        student, back = returns[row]
        try:
            return _parcel(results, preview, student, row, back)
        except Refusal as refusal:
            preview.warnings.append(Note("not_pushed", student=student, cause=refusal.note))
            return None

    for parcel in filter(None, remote.moodle.each(parcel_for, list(returns), on_progress)):
        (preview.parcels if parcel.changes else preview.unchanged).append(parcel)
    return preview


def _check_takes_grades(remote: MoodleCourse, assignment: Assignment) -> None:
    if assignment.maximum <= 0:
        raise CourseError(Note("assignment_without_points", assignment=assignment.name))
    if assignment.has_workflow:  # It hides whatever has not been released.
        raise CourseError(Note("assignment_has_workflow", assignment=assignment.name))
    if remote.has_rubric(assignment):  # Moodle would erase the grade, and store none.
        raise CourseError(Note("assignment_has_rubric", assignment=assignment.name))


def _warnings(results: Results, pulled: Pulled) -> list[Note]:
    assignment, warnings = pulled.assignment, []
    dues = (row.extension or assignment.due for row in pulled.rows if not row.hand_in)
    if awaited := sum(due is not None and due > results.record.now for due in dues):
        warnings.append(Note("still_open", count=awaited))
    if assignment.has_penalties and results.record.rules.percent_per_day:
        warnings.append(Note("penalised_twice"))
    if not assignment.takes_comments:
        warnings.append(Note("takes_no_comments"))
    if not assignment.takes_files:
        warnings.append(Note("takes_no_files"))
    return warnings


def _returns(
    course: CourseFolder,
    results: Results,
    remote: MoodleCourse,
    pulled: Pulled,
    preview: Preview,
    group: str,
) -> dict[AssignmentRow, tuple[str, Return]]:
    """For each row that has a final mark, whom it names and what goes. The rest are withheld."""
    people, sitting, assignment = results.people, preview.sitting, preview.assignment
    only, numbered = (
        people.members_of(group) if group else None,
        people.by_participant(sitting.name),
    )
    stamps, locked = work_by_stamp(results.record, sitting.name), _locked_in(remote, assignment)
    returns, listed = {}, set()
    for row, who in pulled.rows.items():
        id = numbered.get(row.number, "") if assignment.is_blind else people[who.id].id
        student, result = row.name if assignment.is_blind else id, result_for(results, sitting, id)
        listed.add(id)
        if (only is not None and id not in only) or (
            result is None and sitting.name.endswith(RESIT)
        ):
            continue
        reason = why_withheld(result)
        if stamps and row.hand_in and row.hand_in.files and row.hand_in.stamp not in stamps:
            reason = reason or "changed_in_moodle"
        if reason := reason or ("grade_locked" if row.user in locked else None):
            preview.withheld[reason].append(student)
            if result and result.status == "missing" and not assignment.due:
                preview.without_work.append(nothing_for(sitting, id))
        elif result:
            maximum, with_pages = assignment.maximum, assignment.takes_files
            returns[row] = (
                student,
                return_for(course, results, sitting, result, maximum, with_pages),
            )
    for id, result in results.of_sitting(sitting.name).items():
        is_marked = result.folder or result.override
        if is_marked and id not in listed and (only is None or id in only):
            preview.withheld["not_in_assignment"].append(id)
    in_order = sorted(returns, key=lambda row: people[returns[row][1].sending.person].order)
    return {row: returns[row] for row in in_order}


def _locked_in(remote: MoodleCourse, assignment: Assignment) -> set[int]:
    """Moodle would take their comment and page, and keep another grade."""
    with suppress(Refusal):  # Not every teacher may see the gradebook. Reading back still tells.
        cells = remote.gradebook_column("assign", assignment.id)
        return {user for user, cell in cells.items() if cell.is_locked}
    return set()


def _parcel(
    results: Results, preview: Preview, student: str, row: AssignmentRow, back: Return
) -> Parcel:
    held = preview.grades.as_listed(row)
    there = contents_of(preview.grades, held)
    changes = differences(preview.assignment, there, back)
    last = results.in_force.sent_from(preview.sitting.name, back.sending.person)
    sent = last if last and last.mark is not None else None
    # Before format 4, the record kept neither the comment nor the pages that were sent.
    is_ours = {
        "its_grade": held.grade is None
        or (sent and there.grade == scaled(sent.mark or 0.0, preview.assignment.maximum)),
        "its_comment": not there.comment
        or (sent and html.unescape(sent.comment) in ("", there.comment)),
        "its_page": not held.pages or (sent and sent.pages in ("", there.pages)),
    }
    not_ours = [what for what in changes if not is_ours[what]]
    return Parcel(student, row, back, held, changes, not_ours)


class Contents(NamedTuple):
    """Of what Moodle holds for someone, the parts that sending would replace."""

    grade: float | None
    comment: str
    pages: str


def contents_of(grades: Grades, held: Feedback) -> Contents:
    comment = html.unescape(our_part(held.comment))
    return Contents(held.grade, comment, digest_of_pages(grades.pages_in(held)))


def differences(assignment: Assignment, there: Contents, back: Return) -> list[str]:
    """What Moodle lacks of what should go."""
    is_there = {
        "its_grade": there.grade == back.grade,
        "its_comment": there.comment == html.unescape(back.comment)
        or not assignment.takes_comments,
        "its_page": there.pages == back.sending.pages or not back.pages,
    }
    return [what for what in is_there if not is_there[what]]
