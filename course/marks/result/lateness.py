"""How late some work is, on the course's clocks, and what that costs."""

import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta, tzinfo

from course.base.dates import instant_of, local_time
from course.base.notes import Note
from course.marks.record import Record

DAY = 86400


@dataclass(frozen=True)
class Lateness:
    notes: list[Note]
    penalties: dict[str, float] = field(default_factory=dict)  # By notebook.


def seconds_after(due: datetime, time: datetime, zone: tzinfo) -> float:
    """In whole minutes, so a due minute includes its seconds, and a day is a calendar day."""
    if time <= due:
        return 0
    sent, limit = (local_time(t, zone).replace(second=0, microsecond=0) for t in (time, due))
    return max((sent - limit).total_seconds(), 0)


def deadline(due: datetime, extension: float, zone: tzinfo) -> datetime:
    """The first instant that is late."""
    last_minute = local_time(due, zone).replace(second=0, microsecond=0)
    return instant_of(last_minute + timedelta(days=extension, minutes=1), zone)


def lateness_of(
    record: Record,
    folder: str,
    delay: float,
    extension: float,
    earned: dict[str, float],
    maximum: float,
) -> Lateness:
    """`delay` is in seconds: 1, if the LMS says only that it was late. `earned` is by notebook."""
    notes = [Note("late_by", delay=_spelt(delay)) if delay > 1 else Note("late_flagged")]
    late = max(round(delay - extension * DAY), 0)
    if extension:
        notes.append(Note("past_extension" if late else "within_extension", days=extension))
    if not (late and record.late_plugin):
        return Lateness(notes)

    # The rule's cost is the whole unit's, taken from each notebook as far as its points go.
    days, percent = math.ceil(late / DAY), record.rules.percent_per_day
    owed, penalties, by_plugin = round(maximum * days * percent / 100, 6), {}, False
    for notebook, points in earned.items():
        penalty = record.late_plugin(folder, points, late)
        by_plugin |= penalty is not None
        penalties[notebook] = min(max(owed if penalty is None else penalty, 0), points)
        owed = round(owed - penalties[notebook], 6)
    if cost := round(sum(penalties.values()), 6):
        by_rule = Note("rule_costs", cost=cost, days=days, percent=percent)
        notes.append(Note("late_costs", cost=cost) if by_plugin else by_rule)
    return Lateness(notes, penalties)


def _spelt(seconds: float) -> str:
    hours, minutes = divmod(math.ceil(seconds / 60), 60)
    days, hours = divmod(hours, 24)
    amounts = {"d": days, "h": hours, "min": minutes}
    return " ".join(f"{amount} {unit}" for unit, amount in amounts.items() if amount)
