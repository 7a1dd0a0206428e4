"""One row a student for a unit: the mark, and how far it can be trusted."""

from dataclasses import dataclass, field, replace
from typing import Literal

from nbgrader import api

from course.base import fingerprint
from course.base.facts import Facts
from course.base.folder import RESIT, CourseFolder
from course.base.notes import Note
from course.base.records import Record, read_records
from course.base.rules import read_rules
from course.gradebook.marks import Fixed, Marks, read_fixed, read_left_out, read_marks, total_of
from course.notebook import cells
from course.notebook.unit import Unit
from course.people.listing import Listing, read_listings
from course.people.roster import student_names

Status = Literal["graded", "needs_review", "unreadable", "missing"]

AWAITS_MARKING = Note("awaits_marking")
OUTDATED = {"not_graded", "unit_changed"}  # The codes of what only a regrade settles.


@dataclass(frozen=True)
class Row:
    student: str
    name: str
    unit: str
    status: Status
    auto_score: float | None
    auto_max: float
    score: float | None
    max_score: float
    notes: list[Note] = field(default_factory=list)
    # Under review for more than its written answers.
    needs_checking: bool = False
    # The notes that say why the mark is not just the sum of its points, which the student is told.
    terms: list[Note] = field(default_factory=list)
    is_late: bool = False
    team: str = ""  # The id under which their team's work is kept.

    @property
    def mark(self) -> float | None:
        """Out of 10."""
        if self.score is None or not self.max_score:
            return None
        return round(10 * min(self.score / self.max_score, 1), 6)

    @property
    def needs_regrading(self) -> bool:
        return any(note.code in OUTDATED for note in self.notes)

    @property
    def is_in_doubt(self) -> bool:
        """Whether it waits for the teacher to decide something other than a written mark."""
        is_open = self.needs_checking or self.status == "unreadable"
        return is_open and not (self.needs_regrading or self.team)

    @property
    def is_repaired(self) -> bool:
        is_final = self.score is not None and not self.needs_checking and not self.team
        return is_final and any(note not in self.terms for note in self.reasons)

    @property
    def reasons(self) -> list[Note]:
        """What sets this student apart from the rest, who also await their written marks."""
        if self.status == "missing":
            return [Note("nothing_sent")]
        return [note for note in self.notes if note != AWAITS_MARKING]


def read_rows(course: CourseFolder, gradebook: api.Gradebook, unit: Unit) -> list[Row]:
    """For the whole class; in a resit, for those who sat it."""
    left_out = read_left_out(gradebook, unit.name)
    scored = {
        f"{master.name}/{cells.grade_id(cell)}": cell
        for master in unit.masters
        for cell in master.graded.cells
        if cells.is_test(cell) or cells.is_marked_by_hand(cell)
    }
    points = {key: cells.points(cell) for key, cell in scored.items() if key not in left_out}
    tests = {key for key, cell in scored.items() if cells.is_test(cell)}
    auto_max = _total([points.get(key, 0) for key in scored if key in tests])
    max_score = _total(list(points.values()))
    marks, records = read_marks(gradebook, unit.name), read_records(gradebook, unit.name)
    folders, version = course.submissions(unit.name), unit.version
    listings, fixed = read_listings(gradebook, unit.name), read_fixed(gradebook, unit.name)
    names, accepted = student_names(gradebook), Facts(gradebook, "accepted", unit.name).by_student()
    rows, lateness_costs = {}, bool(read_rules(course.root).percent_per_day)
    for id in sorted(names.keys() | folders.keys()):
        work = fingerprint.of_submission(folders[id]) if id in folders else ""
        row = Row(id, names.get(id, id), unit.name, "missing", None, auto_max, None, max_score)
        row = _fill(row, marks.get(id), records.get(id), work, tests, version)
        if id in listings and accepted.get(id) != work:
            row = _against_the_worksheet(row, listings[id], work, lateness_costs)
        rows[id] = _as_fixed(row, fixed[id], work) if id in fixed else row
    for id, listing in listings.items():
        if id in rows.keys() - folders.keys() - fixed.keys() and (team := rows.get(listing.team)):
            notes = [*team.notes, Note("teams_mark", team=team.name)]
            rows[id] = replace(team, student=id, name=names[id], notes=notes, team=team.student)
    return [
        row for row in rows.values() if row.status != "missing" or not unit.name.endswith(RESIT)
    ]


def _against_the_worksheet(row: Row, listing: Listing, work: str, lateness_costs: bool) -> Row:
    if listing.team or row.status == "unreadable":
        return row
    if not work:
        return _doubted(row, "not_in_download") if listing.handed_in else row
    if listing.work != work:
        return _doubted(row, "newer_than_worksheet") if lateness_costs else row
    return row if listing.handed_in else _doubted(row, "only_a_draft")


def _as_fixed(row: Row, fixed: Fixed, work: str) -> Row:
    notes, score = [fixed.note], round(fixed.share * row.max_score, 6)
    row = replace(row, status="graded", score=score, notes=notes, terms=notes, needs_checking=False)
    return row if fixed.work == work else _doubted(row, "newer_than_fixed")


def _doubted(row: Row, code: str) -> Row:
    notes = [*row.notes, Note(code, review=True)]
    return replace(row, status="needs_review", notes=notes, needs_checking=True)


def _fill(
    row: Row, marks: Marks | None, record: Record | None, work: str, tests: set[str], version: str
) -> Row:
    ungraded = replace(row, status="needs_review", notes=[Note("not_graded")], needs_checking=True)
    if record and work and record.inputs.submission != work:
        return ungraded
    if record and record.unreadable:
        return replace(row, status="unreadable", notes=[record.unreadable])
    if marks is None:
        return ungraded if work else row
    grades = {f"{name}/{id}": mark for name in marks for id, mark in marks[name].grades.items()}
    automatic = [mark.auto for key, mark in grades.items() if key in tests and not mark.left_out]
    if record is None and None in automatic:
        return ungraded

    notes = list(record.notes) if record else []
    notes += [Note("work_gone")] * (record is not None and not work)
    pending = {key: mark for key, mark in grades.items() if mark.pending}
    if any(key not in tests and mark.manual is None for key, mark in pending.items()):
        notes.append(AWAITS_MARKING)
    if in_doubt := [k.partition("/")[2] for k, mark in pending.items() if mark.manual is not None]:
        notes.append(Note("mark_in_doubt", cells=in_doubt))
    doubted = bool(pending and record and any(note.needs_review for note in record.notes))
    outdated = record is not None and record.inputs.unit != version
    terms = list(lateness := next(iter(marks.values())).lateness)
    for why in ("annulled", "self_assessed"):
        if names := [key.partition("/")[2] for key, mark in grades.items() if mark.left_out == why]:
            terms.append(Note(why, cell=names))
    return replace(
        row,
        status="needs_review" if pending or outdated else "graded",
        auto_score=_total([points or 0.0 for points in automatic]),
        score=total_of(marks),
        notes=notes + [Note("unit_changed")] * outdated + terms,
        terms=terms,
        is_late=bool(lateness),
        needs_checking=outdated
        or bool(in_doubt or tests & pending.keys())
        or (doubted and not tests),
    )


def _total(points: list[float]) -> float:
    return round(sum(points, 0.0), 6)
