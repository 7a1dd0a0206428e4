"""Imports one sitting from its assignment: people, statuses and new work together, or nothing."""

from dataclasses import dataclass

from nbgrader.api import Gradebook

from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.base.progress import OnStage
from course.imports.delivery import NewWork, store
from course.imports.moodle import origin_of
from course.imports.moodle.connection import check_is_paired
from course.imports.moodle.members import plan_members
from course.imports.moodle.statuses import plan_statuses
from course.imports.moodle.work import downloaded, hand_ins_by_sender, lacking
from course.imports.people_tables import Who
from course.imports.plan import Plan
from course.intake.download import check_is_of
from course.marks.facts import Arrival, Import, MoodleStatus
from course.marks.store.change import Change
from course.marks.store.reading import all_units, read_results
from course.moodle.service.courses import Assignment, MoodleCourse
from course.moodle.service.hand_ins import AssignmentRow, AssignmentTable, table_of
from course.notebook.unit import Unit
from course.people.forgotten import Forgotten


@dataclass(frozen=True)
class Pulled:
    assignment: Assignment
    rows: dict[AssignmentRow, Who]  # Less those who were erased.
    hand_ins: int
    downloaded: int
    notes: list[Note]
    change: Change


def import_assignment(
    course: CourseFolder,
    gradebook: Gradebook,
    remote: MoodleCourse,
    sitting: Unit,
    on_stage: OnStage,
    *,
    with_work: bool = True,
    readmit: bool = False,
) -> Pulled:
    """Without `with_work`, it is as a worksheet that comes with no ZIP."""
    results, moodle = read_results(course, gradebook, [sitting]), remote.moodle
    connection = results.in_force.connection
    check_is_paired(connection, sitting.name)
    on_progress = on_stage(Note("reading_assignment", unit=sitting.name))
    if (assignment := remote.assignments.get(connection.assignments[sitting.name])) is None:
        raise CourseError(Note("assignment_gone", unit=sitting.name))
    table, origin = table_of(moodle, assignment), origin_of(assignment.name)

    plan = Plan(results, Forgotten(course, readmit), sitting.name, [origin.name])
    plan.entry.assignment = assignment.id
    _check_is_the_same(plan, assignment, table)
    members = plan_members(plan, remote, [row.user for row in table.rows], connection.groups)
    rows = {row: members[row.user] for row in table.rows if row.user in members}
    sent = hand_ins_by_sender(moodle, assignment, rows)
    if gone := [row for row in table.rows if row.hand_in and row.user not in remote.members]:
        plan.notes.append(Note("hand_ins_of_nobody", count=len(gone)))
    # An empty assignment may be the wrong one, and must not leave its dates behind.
    if sent or any(status.sitting == sitting.name for status in plan.record[MoodleStatus]):
        plan_statuses(plan, results, moodle, assignment, rows, on_progress)

    new = lacking(plan, assignment, sent) if with_work else {}
    if new:
        on_progress = on_stage(Note("downloading", unit=sitting.name))
    with downloaded(course, plan, moodle, new, on_progress) as submissions:
        if 2 * len(submissions) > len(sent):  # A few late ones with the wrong file prove nothing.
            try:
                check_is_of(sitting, origin, submissions, lambda: all_units(course))
            except CourseError:
                names = {"assignment": assignment.name, "unit": sitting.name}
                raise CourseError(Note("assignment_of_other_unit", **names)) from None
        stamps = {sender: new[sender].stamp for sender in submissions}
        work = NewWork(origin, submissions, stamps) if submissions else None
        change = store(course, gradebook, sitting, plan, work)
    return Pulled(assignment, rows, len(sent), len(submissions), plan.notes, change)


def _check_is_the_same(plan: Plan, assignment: Assignment, table: AssignmentTable) -> None:
    """A sitting's work comes from one assignment. A resit's would pass for resubmissions."""
    sitting, record, hand_ins = plan.entry.part, plan.record, plan.people.hand_ins
    with_work = {one.import_id for one in record[Arrival] if one.sitting == sitting}
    pulled_from = {one.assignment for one in record[Import] if one.id in with_work} - {0}

    senders = (work.sender for work in hand_ins.works.values() if work.sitting == sitting)
    known = {sender.participant for sender in senders if sender and sender.lms == "moodle"} - {""}
    its_own = {number for row in table.rows for number in (row.number, str(row.team_id))}
    is_renumbered = table.shows_numbers and known and known.isdisjoint(its_own)
    if pulled_from - {assignment.id} or (is_renumbered and not pulled_from):
        raise CourseError(Note("another_assignment", assignment=assignment.name, unit=sitting))
