"""The final mark: the weighted mean of the graded units and of the marks from elsewhere."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from nbgrader.api import Gradebook

from course.base.errors import CourseError
from course.base.facts import Facts
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.base.rules import RULES_FILE, read_rules
from course.gradebook.rows import Row
from course.people.listing import read_teams
from course.people.names import plain
from course.people.roster import student_names, unsettled_namesakes

_OPEN = ("needs_review", "unreadable")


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
    warnings: list[Note]


def final_marks(
    course: CourseFolder, gradebook: Gradebook, counting: list[Row], only: set[str] | None = None
) -> Final:
    """`counting` has the whole class's rows of every unit."""
    graded = {
        row.unit
        for row in counting
        if row.max_score and (row.auto_score is not None or row.status in _OPEN)
    }
    parts: dict[str, dict[str, Part]] = {}
    for row in (row for row in counting if row.unit in graded):
        is_open = row.status in _OPEN
        parts.setdefault(row.unit, {})[row.student] = Part(row.mark, is_open)
    for (student, column), fields in sorted(Facts(gradebook, "outside").all().items()):
        parts.setdefault(column, {})[student] = Part(**fields)
    weights, unplaced = weights_of(course, list(parts))
    if parts and not any(weights.values()):
        raise CourseError(Note("no_weight"))
    emails = {student.id: student.email or "" for student in gradebook.students}
    groups, teams = Facts(gradebook, "group").by_student(), {*read_teams(gradebook).values()}
    names = {row.student: row.name for row in counting} | student_names(gradebook)
    rows, twins = [], unsettled_namesakes(gradebook)
    warnings = [Note("weight_of_nothing", file=RULES_FILE, typed=typed) for typed in unplaced]
    for id in sorted((names.keys() if only is None else only) - teams, key=plain):
        own = {column: marks.get(id, Part()) for column, marks in parts.items()}
        total = sum(weights[column] * (part.mark or 0) for column, part in own.items())
        final = _rounded(total / (sum(weights.values()) or 1))
        is_open = any(part.provisional and weights[column] for column, part in own.items())
        if id in twins and Part() in own.values():  # What is missing may be under the other's id.
            is_open, doubt = True, Note("namesakes_unsettled", students=twins)
            warnings += [doubt] * (doubt not in warnings)
        is_open = is_open or bool(unplaced)
        rows.append(
            FinalRow(id, names[id], emails.get(id, ""), groups.get(id, ""), final, is_open, own)
        )
    return Final(weights, rows, warnings)


def weights_of(
    course: CourseFolder, columns: list[str]
) -> tuple[dict[str, float], dict[str, float]]:
    """The columns' weights, and those that name nothing yet. A unit's start will do."""
    known, weights, unplaced = {*columns, *course.unit_names()}, {}, {}
    for typed, weight in read_rules(course.root).weights.items():
        fits = [name for name in known if plain(name) == plain(typed)]
        fits = fits or [name for name in known if plain(name).startswith(plain(typed))]
        if len(fits) == 1 and fits[0] not in weights:
            weights[fits[0]] = weight
        else:
            unplaced[typed] = weight
    return {column: weights.get(column, 1.0) for column in columns}, unplaced


def _rounded(mark: float) -> float:
    """Halves go up, as in a spreadsheet."""
    return float(Decimal(f"{mark:.9f}").quantize(Decimal("0.01"), ROUND_HALF_UP))
