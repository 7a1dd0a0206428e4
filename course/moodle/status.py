"""What a worksheet says of each participant: drafts, dates, lateness and extensions."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from datetime import datetime, tzinfo

from course.base.dates import read_date
from course.moodle.worksheet import Line, Worksheet
from course.people.names import is_anonymous, plain

# In Spanish, Catalan and English, after `plain`.
# A span of time, then whichever word the language pack has for late: después, tarde, tard, late.
_LATE = re.compile(
    r"((?:\d+ (?:an[oy]s?|years?|di[ae]s?|days?|hor[ae]s?|hours?|min\w*|se[gc]\w*) )+)"
    r"(?!antes|abans|early|temprano|aviat)[a-z]"
)
_EXTENDED = re.compile(r"(?:plazo ampliado|prorroga|extension|ampliaci)[^:]*:?(.*?)(?: -|$)")
_OVERDUE = re.compile(r"retrasad|overdue|vencut|vencud|endarrer")
_SECONDS = {"a": 365 * 86400, "y": 365 * 86400, "d": 86400, "h": 3600, "m": 60, "s": 1}


@dataclass(frozen=True)
class Participant:
    """The fields of `MoodleStatus` that come from Moodle."""

    participant: str
    name: str
    email: str
    group: str
    handed_in: bool | None
    time: datetime | None
    seconds_late: int
    own_due: datetime | None
    is_overdue: bool
    newest: datetime | None


def participants_in(worksheet: Worksheet, zone: tzinfo) -> list[Participant]:
    lines = worksheet.lines
    dates = (read_date(line[column], zone) for line in lines for column in ("time", "graded"))
    newest = max(filter(None, dates), default=None)
    usual_due = Counter(line["due"] for line in lines).most_common(1)[0][0]
    return [_participant(line, zone, newest, usual_due) for line in lines]


def seconds_late(status: str) -> int:
    late = _LATE.search(plain(status[:500]))
    amounts = re.findall(r"(\d+) ([a-z])", late[1]) if late else []
    return sum(int(count) * _SECONDS.get(unit, 0) for count, unit in amounts)


def _participant(line: Line, zone: tzinfo, newest: datetime | None, usual_due: str) -> Participant:
    status, time = plain(line["status"][:500]), read_date(line["time"], zone)
    own_due = read_date(line["due"], zone) if line["due"] != usual_due else None
    if extended := _EXTENDED.search(status):
        own_due = read_date(extended[1], zone) or time
    return Participant(
        participant=line.participant,
        name="" if is_anonymous(line["name"]) else line["name"],
        email=line["email"] if "@" in line["email"] else "",
        group=unicodedata.normalize("NFC", line["group"]),
        handed_in=line.is_handed_in if status else None,
        time=time,
        seconds_late=seconds_late(line["status"]),
        own_due=own_due,
        is_overdue=bool(_OVERDUE.search(status)),
        newest=newest,
    )
