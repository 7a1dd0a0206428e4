"""Holds a worksheet to what the web service has said of the same assignment."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta

from course.base.errors import CourseError
from course.base.notes import Note
from course.imports.plan import Plan
from course.marks.facts import Import, MoodleStatus
from course.moodle.status import Participant
from course.moodle.worksheet import Worksheet

_HOUR = timedelta(hours=1)


def check_agrees_with_pulls(
    plan: Plan, worksheet: Worksheet, rows: list[Participant], has_its_numbers: bool
) -> None:
    """Moodle may number a class only when its worksheet is made, and then just the dates tell."""
    sitting, pulls = plan.entry.part, {one.id for one in plan.record[Import] if one.assignment}
    pulled: dict[str, set[datetime]] = defaultdict(set)
    for status in plan.record[MoodleStatus]:
        if status.sitting == sitting and status.import_id in pulls and status.time:
            pulled[status.email.casefold() or status.participant].add(status.time)
    pairs = [
        (row.time, times)
        for row in rows
        if row.time and (times := pulled.get(row.email.casefold() or row.participant))
    ]
    offsets = Counter(time - other for time, times in pairs for other in times)
    if not pairs or 2 * offsets[timedelta()] >= len(pairs):
        return
    ((offset, count),) = offsets.most_common(1)
    if 2 * count > len(pairs) and abs(offset) <= 14 * _HOUR and not offset % (_HOUR / 2):
        terms = {"hours": abs(offset) / _HOUR, "zone": str(plan.record.zone)}
        raise CourseError(Note("worksheet_in_other_zone", file=worksheet.file, **terms))
    if not has_its_numbers:
        raise CourseError(Note("worksheet_not_as_pulled", file=worksheet.file, unit=sitting))
