"""What Moodle's worksheet says of one student's submission."""

import re
from dataclasses import dataclass

from nbgrader.api import Gradebook
from sqlalchemy import select

from course.base.dates import read_date
from course.base.facts import FACTS, Facts
from course.people.names import plain
from course.people.worksheet import Line

# In Spanish, Catalan and English, after `plain`.
# A span of time, then whichever word the language pack has for late: después, tarde, tard, late.
_LATE = re.compile(
    r"((?:\d+ (?:an[oy]s?|years?|di[ae]s?|days?|hor[ae]s?|hours?|min\w*|se[gc]\w*) )+)"
    r"(?!antes|abans|early|temprano|aviat)[a-z]"
)
_EXTENDED = re.compile(r"plazo ampliado|prorroga|extension|ampliaci")
_SECONDS = {"a": 365 * 86400, "y": 365 * 86400, "d": 86400, "h": 3600, "m": 60, "s": 1}


@dataclass(frozen=True)
class Listing:
    handed_in: bool = False
    time: str = ""  # Of its last change, as ISO text in UTC.
    seconds_late: int = 0  # By Moodle's own due date.
    extended: bool = False  # In Moodle, which has already allowed for it.
    work: str = ""  # The fingerprint of the submission that came with the worksheet.
    team: str = ""  # The id under which their team's work is kept.


def listing_of(line: Line, work: str = "", team: str = "") -> Listing:
    status, time = plain(line["status"][:500]), read_date(line["time"])
    amounts = re.findall(r"(\d+) ([a-z])", late[1]) if (late := _LATE.search(status)) else []
    return Listing(
        handed_in=line.is_handed_in and bool(status or work),
        time=time.isoformat() if time else "",
        seconds_late=sum(int(count) * _SECONDS.get(unit, 0) for count, unit in amounts),
        extended=bool(_EXTENDED.search(status)),
        work=work,
        team=team,
    )


def read_listings(gradebook: Gradebook, unit: str) -> dict[str, Listing]:
    stored = Facts(gradebook, "listed", unit).by_student()
    return {student: Listing(**fields) for student, fields in stored.items()}


def read_teams(gradebook: Gradebook) -> dict[tuple[str, str], str]:
    """By unit and member, the id under which their team's work is kept."""
    rows = gradebook.db.execute(select(FACTS).filter_by(kind="listed"))
    return {(row.unit, row.student): row.value["team"] for row in rows if row.value["team"]}
