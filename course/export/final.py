"""The final mark: the weighted mean of the graded units and of the marks from elsewhere."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from nbgrader.api import Gradebook

from course.gradebook.rows import Row
from course.model.errors import CourseError
from course.model.facts import Facts
from course.model.folder import CourseFolder
from course.model.notes import Note
from course.model.rules import RULES_FILE, read_rules
from course.people.names import plain
from course.people.roster import student_names


@dataclass(frozen=True)
class Part:
    mark: float | None = None  # Out of 10. None counts as 0.
    provisional: bool = False


@dataclass(frozen=True)
class FinalRow:
    student: str
    name: str
    email: str
    group: str
    final: float
    provisional: bool
    parts: dict[str, Part]


@dataclass(frozen=True)
class Final:
    weights: dict[str, float]  # Of each unit or column that counts, in order.
    rows: list[FinalRow]


def final_marks(
    course: CourseFolder, gradebook: Gradebook, counting: list[Row], only: set[str] | None = None
) -> Final:
    """`counting` has the whole class's rows of every unit."""
    graded = {row.unit for row in counting if row.status != "missing" and row.max_score}
    parts: dict[str, dict[str, Part]] = {}
    for row in (row for row in counting if row.unit in graded):
        is_open = row.status in ("needs_review", "unreadable")
        parts.setdefault(row.unit, {})[row.student] = Part(row.mark, is_open)
    for (student, column), fields in sorted(Facts(gradebook, "outside").all().items()):
        parts.setdefault(column, {})[student] = Part(**fields)
    weights = weights_of(course, list(parts))
    if parts and not any(weights.values()):
        raise CourseError(Note("no_weight"))
    emails = {student.id: student.email or "" for student in gradebook.students}
    groups, teams = Facts(gradebook, "group").by_student(), {row.team for row in counting}
    names = {row.student: row.name for row in counting} | student_names(gradebook)
    rows = []
    for id in sorted((names.keys() if only is None else only) - teams, key=plain):
        own = {column: marks.get(id, Part()) for column, marks in parts.items()}
        total = sum(weights[column] * (part.mark or 0) for column, part in own.items())
        final = _rounded(total / (sum(weights.values()) or 1))
        is_open = any(part.provisional and weights[column] for column, part in own.items())
        rows.append(
            FinalRow(id, names[id], emails.get(id, ""), groups.get(id, ""), final, is_open, own)
        )
    return Final(weights, rows)


def weights_of(course: CourseFolder, columns: list[str]) -> dict[str, float]:
    """A weight may name a unit by its start, as the commands do."""
    known, weights = {*columns, *course.unit_names()}, {}
    for typed, weight in read_rules(course.root).weights.items():
        fits = [name for name in known if plain(name) == plain(typed)]
        fits = fits or [name for name in known if plain(name).startswith(plain(typed))]
        if len(fits) != 1 or fits[0] in weights:
            raise CourseError(Note("weight_of_nothing", file=RULES_FILE, typed=typed))
        weights[fits[0]] = weight
    return {column: weights.get(column, 1.0) for column in columns}


def _rounded(mark: float) -> float:
    """Halves go up, as in a spreadsheet."""
    return float(Decimal(f"{mark:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP))
