"""One person's result in a unit: the mark, whether it is final, and the steps that led to it."""

from dataclasses import dataclass, field, fields
from datetime import datetime
from operator import attrgetter
from typing import Literal, NamedTuple

from course.base.fingerprint import digest
from course.base.notes import Note
from course.marks.decisions import Override

Status = Literal["graded", "needs_review", "unreadable", "missing", "exempt", "not_set"]

AWAITS_MARKING = Note("awaits_marking")


class OpenDoubt(NamedTuple):
    key: str  # What a decision must name to close it.
    note: Note


def doubt_key(code: str, *about: object) -> str:
    return f"{code}:{digest(list(map(str, about)))[:16]}"


@dataclass(slots=True)
class UnitResult:
    student: str
    name: str
    unit: str
    auto_max: float
    max_score: float
    status: Status = "missing"
    auto_score: float | None = None
    earned: float | None = None  # The sum of the cells' points.
    score: float | None = None
    notes: list[Note] = field(default_factory=list)
    # The notes that say why the score is not what was earned, which the student is told.
    adjustments: list[Note] = field(default_factory=list)
    doubts: list[OpenDoubt] = field(default_factory=list)
    to_mark: list[str] = field(default_factory=list)  # The written answers that await a mark.
    changed: list[str] = field(default_factory=list)  # The cells marked before they changed.
    outdated: Note | None = None  # Why only a regrade can settle it.
    may_yet_come: bool = False  # It is missing, but that is no final 0 yet.
    override: Override | None = None  # The one that stands.
    # The work, if there is any.
    sitting: str = ""
    folder: str = ""
    work: str = ""
    team: str = ""
    is_draft: bool = False
    is_late: bool = False
    time: datetime | None = None
    extension: float = 0.0
    penalties: dict[str, float] = field(default_factory=dict)

    @property
    def mark(self) -> float | None:
        """Out of 10."""
        if self.score is None or not self.max_score:
            return None
        return round(10 * min(self.score / self.max_score, 1), 6)

    @property
    def counts(self) -> bool:
        return self.status not in ("exempt", "not_set")

    @property
    def is_final(self) -> bool:
        return self.status not in ("needs_review", "unreadable") and not self.may_yet_come

    @property
    def needs_checking(self) -> bool:
        """Whether it is under review for more than its written answers."""
        return bool(self.doubts or self.outdated)

    @property
    def is_in_doubt(self) -> bool:
        """Whether it waits for the teacher to decide something other than a written mark."""
        return bool(self.doubts or self.status == "unreadable") and not self.outdated

    @property
    def is_repaired(self) -> bool:
        is_sound = self.earned is not None and not (self.needs_checking or self.team)
        return is_sound and any(note not in self.adjustments for note in self.reasons)

    @property
    def reasons(self) -> list[Note]:
        """What sets this student apart from the rest, who also await their written marks."""
        if self.status == "missing":
            return [Note("nothing_sent"), *self.notes]
        return [note for note in self.notes if note != AWAITS_MARKING]

    @property
    def seen(self) -> str:
        """A page sends this back with a decision, which is refused if it has changed."""
        override = self.override.id if self.override else 0
        return digest(self.work, [doubt.key for doubt in self.doubts], str(override))[:16]

    def __copy__(self) -> "UnitResult":
        """The default takes five times as long, and there is one for each student and unit."""
        return UnitResult(*_ALL_FIELDS(self))

    def doubt(self, key: str, note: Note) -> None:
        """Put it under review."""
        self.doubts = [*self.doubts, OpenDoubt(key, note)]
        if note not in self.notes:
            self.notes = [*self.notes, note]
        if self.status != "unreadable":
            self.status = "needs_review"


_ALL_FIELDS = attrgetter(*(one.name for one in fields(UnitResult)))
