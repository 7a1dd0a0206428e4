"""How each submission was graded, kept in one more table so that it commits with the marks."""

import json
from dataclasses import asdict, dataclass, field

from nbgrader.api import Gradebook
from sqlalchemy import Column, Integer, String, Table, Text, delete, insert, select, true

from course.base.errors import CourseError
from course.base.facts import FACTS, TABLES
from course.base.log import LOG
from course.base.notes import Note, stored_note

FORMAT = 2

_TABLE = Table(
    "course_record",
    TABLES,
    Column("unit", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("format", Integer, nullable=False),
    Column("record", Text, nullable=False),
)


@dataclass(frozen=True)
class Inputs:
    """Fingerprints of what was graded, against what, and with which code and time limit."""

    submission: str
    unit: str
    grader: str


@dataclass(frozen=True)
class Record:
    inputs: Inputs
    notes: list[Note] = field(default_factory=list)
    unreadable: Note | None = None
    # For each cell that takes a mark or a comment, by "notebook/grade_id", a digest of its work.
    answers: dict[str, str] = field(default_factory=dict)
    diagnoses: list[str] = field(default_factory=list)
    # The cells whose work changed after the teacher had seen it, each with its comment then.
    superseded: dict[str, str] = field(default_factory=dict)


def create_tables(gradebook: Gradebook) -> None:
    """Add whichever of our tables the gradebook lacks, which is all that format 1 needs."""
    TABLES.create_all(gradebook.engine)


def read_records(gradebook: Gradebook, unit: str, student: str | None = None) -> dict[str, Record]:
    query = select(_TABLE).filter_by(unit=unit, **{"student": student} if student else {})
    return {row.student: _decode(row.format, row.record) for row in gradebook.db.execute(query)}


def _decode(format: int, stored: str | dict) -> Record:
    if format > FORMAT:
        raise CourseError(Note("newer_gradebook"))
    try:
        fields = stored if isinstance(stored, dict) else json.loads(stored)
        cause = fields["unreadable"]
        return Record(
            Inputs(**fields["inputs"]),
            [stored_note(note) for note in fields["notes"]],
            Note("as_written", text=cause) if isinstance(cause, str) else stored_note(cause),
            dict(fields["answers"]),
            list(fields["diagnoses"]),
            dict(fields["superseded"]) if format > 1 else {},
        )
    except (ValueError, TypeError, KeyError, AttributeError):
        return Record(Inputs("", "", ""))  # It matches no work, so the work is graded again.


def move_records(gradebook: Gradebook, unit: str, old: str, new: str) -> None:
    """Give another student all that our tables hold on one's work for a unit."""
    of_the_work = FACTS.c.kind.not_in(["extension", "fixed"])  # Those were given to the person.
    for table, which in [(_TABLE, true()), (FACTS, of_the_work), (LOG, true())]:
        if table is not LOG:
            gradebook.db.execute(delete(table).where(which).filter_by(unit=unit, student=new))
        moved = table.update().where(which).filter_by(unit=unit, student=old)
        gradebook.db.execute(moved.values(student=new))
    pairs = FACTS.update().filter_by(kind="dismissed", unit=unit, key=old)
    gradebook.db.execute(pairs.values(key=new))


def erase_records(gradebook: Gradebook, student: str) -> None:
    for table in (_TABLE, FACTS, LOG):
        gradebook.db.execute(delete(table).filter_by(student=student))
    gradebook.db.execute(delete(FACTS).filter_by(kind="dismissed", key=student))


def write_record(gradebook: Gradebook, unit: str, student: str, record: Record) -> None:
    gradebook.db.execute(delete(_TABLE).filter_by(unit=unit, student=student))
    gradebook.db.execute(
        insert(_TABLE).values(
            unit=unit, student=student, format=FORMAT, record=json.dumps(asdict(record))
        )
    )
