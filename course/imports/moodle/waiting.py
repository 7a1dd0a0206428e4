"""How much work Moodle holds that the course has not brought in."""

from datetime import datetime, timedelta

from course.base.folder import CourseFolder
from course.imports.moodle.work import work_by_stamp
from course.imports.plan import Plan
from course.marks.facts import Arrival, Import
from course.marks.record import Record
from course.marks.result import Results
from course.moodle.service.courses import MoodleCourse
from course.moodle.service.hand_ins import stamps_since
from course.people.forgotten import Forgotten, trace_of_user

_MARGIN = timedelta(days=1)  # For this computer's clock, which may not be Moodle's.


def waiting_in_moodle(
    course: CourseFolder, results: Results, remote: MoodleCourse
) -> dict[str, int]:
    """By sitting. It downloads no file, and changes nothing."""
    record, plan = results.record, Plan(results, Forgotten(course), "", [])

    def is_erased(user: int) -> bool:
        if not plan.forgotten or (member := remote.members.get(user)) is None:
            return False
        return not plan.admits(
            member.name, member.email, trace_of_user(remote.moodle.account(user))
        )

    def count(sitting: str) -> int:
        held = work_by_stamp(record, sitting)
        stamps = stamps_since(remote.moodle, assignments[sitting], _all_brought_by(record, sitting))
        new = (users for stamp, users in stamps.items() if stamp not in held)
        return sum(not all(map(is_erased, users)) for users in new)

    paired = results.in_force.connection.assignments.items()
    assignments = {s: remote.assignments[id] for s, id in paired if id in remote.assignments}
    counts = remote.moodle.each(count, list(assignments), lambda *_: None)
    return dict(zip(assignments, counts, strict=True))


def _all_brought_by(record: Record, sitting: str) -> datetime | None:
    """So that Moodle need not list a whole term's hand-ins each time."""
    pulls = {one.import_id for one in record[Arrival] if one.sitting == sitting and one.stamp}
    times = [one.time for one in record[Import] if one.id in pulls]
    return max(times) - _MARGIN if times else None
