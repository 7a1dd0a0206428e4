"""Plans each participant's row of an assignment: their team, their hand-in and their due date."""

from datetime import datetime

from course.base.folder import RESIT
from course.base.notes import Note
from course.base.progress import OnProgress
from course.imports.people_tables import Who
from course.imports.plan import Plan
from course.imports.worksheet import add_if_changed
from course.marks.facts import MoodleStatus
from course.marks.result import Results
from course.marks.result.hand_ins import History
from course.marks.result.lateness import deadline, seconds_after
from course.moodle.service.client import Moodle, Refusal
from course.moodle.service.courses import Assignment
from course.moodle.service.hand_ins import AssignmentRow, due_date_of


def plan_statuses(
    plan: Plan,
    results: Results,
    moodle: Moodle,
    assignment: Assignment,
    rows: dict[AssignmentRow, Who],
    on_progress: OnProgress,
) -> None:
    sitting, hand_ins = plan.entry.part, plan.people.hand_ins
    statuses = {row: _status(sitting, assignment, row, who) for row, who in rows.items()}
    histories = {row: hand_ins.history_of(status) for row, status in statuses.items()}
    late = {
        history[-1].participant or history[-1].person
        for folder, result in results.of_works(sitting).items()
        for history in results.people.hand_ins.about[sitting, folder]
        if result.is_late
    }

    def with_due_date(row: AssignmentRow) -> MoodleStatus:
        status, due = statuses[row], row.extension or assignment.due
        if histories[row]:
            status.participant = status.participant or histories[row][-1].participant
        is_late = (status.participant or status.person) in late
        if not row.extension and (is_late or _may_have_own_date(plan, status, histories[row], due)):
            try:
                due = due_date_of(moodle, assignment, row.user)
            except Refusal:
                status.is_due_hidden = True
                due = (histories[row] and histories[row][-1].own_due) or due
        return _dated(plan, status, due, assignment.due)

    dated = moodle.each(with_due_date, list(rows), on_progress)
    newest = max((status.time for status in dated if status.time), default=None)
    for row, status in zip(rows, dated, strict=True):
        status.newest = newest
        add_if_changed(plan, status, histories[row])
    plan.entry.has_worksheet = True
    if hidden := sum(status.is_due_hidden for status in dated):
        plan.notes.append(Note("due_dates_hidden", count=hidden))


def _status(sitting: str, assignment: Assignment, row: AssignmentRow, who: Who) -> MoodleStatus:
    status = MoodleStatus(
        sitting=sitting,
        participant=row.number,
        group=row.team,
        handed_in=bool(row.hand_in and row.hand_in.is_sent),
        time=row.hand_in.time if row.hand_in else None,
    )
    if not assignment.is_blind:
        status.person, status.account = who.id, who.account
        status.name, status.email = who.name, who.email
    return status


def _may_have_own_date(
    plan: Plan, status: MoodleStatus, history: History, due: datetime | None
) -> bool:
    """Moodle tells of exceptions one student at a time, so it is asked only where it matters."""
    held, zone = history[-1] if history else None, plan.record.zone
    if held and (held.own_due or held.is_due_hidden):
        return True
    if status.time:
        is_known = held and held.time == status.time and (held.account or not status.account)
        if not is_known or (due and status.time > due):
            return True
    is_past_due = due is not None and deadline(due, 0, zone) <= plan.record.now
    return is_past_due and not status.handed_in and not status.sitting.endswith(RESIT)


def _dated(
    plan: Plan, status: MoodleStatus, due: datetime | None, usual_due: datetime | None
) -> MoodleStatus:
    zone = plan.record.zone
    status.own_due = due if due != usual_due else None
    if due and status.time:
        status.seconds_late = round(seconds_after(due, status.time, zone))
    if due and not (status.handed_in or status.is_due_hidden):
        status.is_overdue = deadline(due, 0, zone) <= plan.record.now
    return status
