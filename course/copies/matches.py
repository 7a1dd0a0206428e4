"""What the search for copies takes, and what it gives."""

from collections.abc import Callable
from dataclasses import dataclass

from course.base.notes import Note
from course.notebook.student_cells import StudentCells

TEACHER = ""  # Stands for the model answers where a student's id would.


@dataclass(frozen=True)
class Author:
    id: str
    name: str
    written: StudentCells
    failed: frozenset[str] = frozenset()  # The grade_ids of the tests that lost points.


@dataclass(frozen=True)
class Evidence:
    note: Note
    cell: str  # A grade_id, or empty.
    left: str  # The first student's.
    right: str  # The second's, or the model answer.
    shared: list[str]  # Literal parts of either text, to highlight.


@dataclass(frozen=True)
class Match:
    students: tuple[str, ...]  # Two ids, sorted; or one, for a match with the teacher's solution.
    evidence: list[Evidence]


Pair = tuple[str, str]  # Two ids, sorted; or an id and TEACHER.


@dataclass(frozen=True)
class Clue:
    pair: Pair
    strength: float  # A pair is listed when its clues add up to 1.
    evidence: Callable[[], Evidence]  # Made only for the few pairs that are listed.
