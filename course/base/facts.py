"""The term's records that nbgrader has no column for, in one more table of its gradebook."""

from dataclasses import dataclass
from typing import Any, Literal

from nbgrader.api import Gradebook
from sqlalchemy import JSON, Column, MetaData, String, Table, delete, insert, select

# docs/design.md says what each kind holds.
Kind = Literal[
    "accepted",
    "dismissed",
    "extension",
    "fixed",
    "group",
    "late",
    "left_out",
    "listed",
    "outside",
    "rubric",
    "seen",
    "sent",
    "ticks",
]

TABLES = MetaData()
FACTS = Table(
    "course_fact",
    TABLES,
    Column("kind", String(16), primary_key=True),
    Column("unit", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("key", String(260), primary_key=True),
    Column("value", JSON, nullable=False),
)


@dataclass(frozen=True)
class Facts:
    """The facts of one kind about a unit. An empty unit, student or key stands for none."""

    gradebook: Gradebook
    kind: Kind
    unit: str = ""

    def all(self, **where: str) -> dict[tuple[str, str], Any]:
        """By student and key."""
        query = select(FACTS).filter_by(kind=self.kind, unit=self.unit, **where)
        return {(row.student, row.key): row.value for row in self.gradebook.db.execute(query)}

    def by_student(self, key: str = "") -> dict[str, Any]:
        return {student: value for (student, _), value in self.all(key=key).items()}

    def by_key(self, student: str = "") -> dict[str, Any]:
        return {key: value for (_, key), value in self.all(student=student).items()}

    def get(self, student: str = "", key: str = "") -> Any:
        return self.all(student=student, key=key).get((student, key))

    def set(self, value: Any, student: str = "", key: str = "") -> None:
        """Store the value or, given None, remove the fact. The caller commits."""
        where = {"kind": self.kind, "unit": self.unit, "student": student, "key": key}
        self.gradebook.db.execute(delete(FACTS).filter_by(**where))
        if value is not None:
            self.gradebook.db.execute(insert(FACTS).values(value=value, **where))
