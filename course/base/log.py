"""The dated log of what changed a mark, kept in the gradebook."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import UTC, datetime

from nbgrader.api import Gradebook
from sqlalchemy import JSON, Column, DateTime, Float, Integer, String, Table, func, insert, select

from course.base.facts import TABLES
from course.base.notes import Note, stored_note

LOG = Table(
    "course_log",
    TABLES,
    Column("id", Integer, primary_key=True),
    Column("time", DateTime, nullable=False),
    Column("unit", String(128), nullable=False),
    Column("student", String(128), nullable=False, index=True),
    Column("before", Float),
    Column("after", Float),
    Column("why", JSON, nullable=False),
)


@dataclass(frozen=True)
class Entry:
    time: datetime  # In UTC, with no zone, as nbgrader keeps its dates.
    unit: str
    student: str  # Empty for what concerns everyone.
    before: float | None
    after: float | None
    why: list[Note]


def write_entry(
    gradebook: Gradebook,
    unit: str,
    student: str,
    *why: Note,
    before: float | None = None,
    after: float | None = None,
) -> None:
    """Add an entry, dated now. The caller commits."""
    now = datetime.now(UTC).replace(tzinfo=None)
    entry = Entry(now, unit, student, before, after, list(why))
    gradebook.db.execute(insert(LOG).values(asdict(entry)))


def read_entries(
    gradebook: Gradebook, students: Collection[str] = (), since: int = 0
) -> list[Entry]:
    """Oldest first: everyone's, or only these students'."""
    query = select(LOG).where(LOG.c.id > since).order_by(LOG.c.id)
    if students:
        query = query.where(LOG.c.student.in_(students))
    return [
        Entry(row.time, row.unit, row.student, row.before, row.after, stored_note(row.why))
        for row in gradebook.db.execute(query)
    ]


def end_of_log(gradebook: Gradebook) -> int:
    """The `since` that gives only the entries yet to be written."""
    return gradebook.db.scalar(select(func.max(LOG.c.id))) or 0
