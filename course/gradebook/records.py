"""What nbgrader has no column for, kept in one more table so that it commits with the marks."""

from dataclasses import asdict, dataclass, field

from nbgrader.api import Gradebook
from sqlalchemy import JSON, Column, Integer, MetaData, String, Table, delete, insert, select

from course.model.errors import CourseError
from course.model.notes import Note

FORMAT = 1

_TABLE = Table(
    "course_record",
    MetaData(),
    Column("unit", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("format", Integer, nullable=False),
    Column("record", JSON, nullable=False),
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
    unreadable: str | None = None
    # For each scored cell, by "notebook/grade_id", a digest of the work that it scores.
    answers: dict[str, str] = field(default_factory=dict)
    diagnoses: list[str] = field(default_factory=list)


def create_table(gradebook: Gradebook) -> None:
    _TABLE.create(gradebook.engine, checkfirst=True)


def read_records(gradebook: Gradebook, unit: str) -> dict[str, Record]:
    records = {}
    for row in gradebook.db.execute(select(_TABLE).where(_TABLE.c.unit == unit)):
        if row.format > FORMAT:
            raise CourseError("A newer version of `course` wrote this gradebook. Upgrade this one.")
        records[row.student] = Record(
            Inputs(**row.record["inputs"]),
            [Note(**note) for note in row.record["notes"]],
            row.record["unreadable"],
            row.record["answers"],
            row.record["diagnoses"],
        )
    return records


def move_record(gradebook: Gradebook, unit: str, old: str, new: str) -> None:
    gradebook.db.execute(delete(_TABLE).filter_by(unit=unit, student=new))
    gradebook.db.execute(_TABLE.update().filter_by(unit=unit, student=old).values(student=new))


def write_record(gradebook: Gradebook, unit: str, student: str, record: Record) -> None:
    gradebook.db.execute(delete(_TABLE).filter_by(unit=unit, student=student))
    gradebook.db.execute(
        insert(_TABLE).values(unit=unit, student=student, format=FORMAT, record=asdict(record))
    )
