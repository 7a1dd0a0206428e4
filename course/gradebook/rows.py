"""One row a student for a unit: the mark, and how far it can be trusted."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from nbgrader import api

from course.gradebook.marks import NotebookMarks, read_marks
from course.model import cells, fingerprint
from course.model.folder import CourseFolder
from course.model.notes import Note
from course.model.records import Record, read_records
from course.model.unit import Unit
from course.people.roster import student_names

Status = Literal["graded", "needs_review", "unreadable", "missing"]

AWAITS_MARKING = Note("awaits_marking")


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

    @property
    def reasons(self) -> list[Note]:
        """What sets this student apart from the rest, who also await their written marks."""
        if self.status == "missing":
            return [Note("nothing_sent")]
        return [note for note in self.notes if note != AWAITS_MARKING]


def read_rows(course: CourseFolder, gradebook: api.Gradebook, unit: Unit) -> list[Row]:
    scored = [
        (master.name, cell)
        for master in unit.masters
        for cell in master.graded.cells
        if cells.is_test(cell) or cells.is_marked_by_hand(cell)
    ]
    tests = {(name, cells.grade_id(cell)) for name, cell in scored if cells.is_test(cell)}
    auto_max = _total([cells.points(cell) for _, cell in scored if cells.is_test(cell)])
    max_score = _total([cells.points(cell) for _, cell in scored])
    marks, records = read_marks(gradebook, unit.name), read_records(gradebook, unit.name)
    folders, version = course.submissions(unit.name), fingerprint.of_unit(unit)
    names = student_names(gradebook)
    return [
        _fill(
            Row(id, names.get(id, id), unit.name, "missing", None, auto_max, None, max_score),
            marks.get(id),
            records.get(id),
            folders.get(id),
            tests,
            version,
        )
        for id in sorted(names.keys() | folders.keys())
    ]


def _fill(
    row: Row,
    marks: dict[str, NotebookMarks] | None,
    record: Record | None,
    folder: Path | None,
    tests: set[tuple[str, str | None]],
    version: str,
) -> Row:
    ungraded = replace(row, status="needs_review", notes=[Note("not_graded")], needs_checking=True)
    if record and folder and record.inputs.submission != fingerprint.of_submission(folder):
        return ungraded
    if record and record.unreadable:
        return replace(row, status="unreadable", notes=[record.unreadable])
    if marks is None:
        return ungraded if folder else row
    grades = {(name, id): mark for name in marks for id, mark in marks[name].grades.items()}
    automatic = [mark.auto for key, mark in grades.items() if key in tests]
    if record is None and None in automatic:
        return ungraded

    notes = list(record.notes) if record else []
    notes += [Note("work_gone")] * (record is not None and folder is None)
    pending = {key: mark for key, mark in grades.items() if mark.pending}
    if any(key not in tests and mark.manual is None for key, mark in pending.items()):
        notes.append(AWAITS_MARKING)
    if in_doubt := [id for (_, id), mark in pending.items() if mark.manual is not None]:
        notes.append(Note("mark_in_doubt", cells=in_doubt))
    doubted = bool(pending and record and any(note.needs_review for note in record.notes))
    outdated = record is not None and record.inputs.unit != version
    return replace(
        row,
        status="needs_review" if pending or outdated else "graded",
        auto_score=_total([points or 0.0 for points in automatic]),
        score=_total([notebook.score for notebook in marks.values()]),
        notes=notes + [Note("unit_changed")] * outdated,
        needs_checking=outdated
        or bool(in_doubt or tests & pending.keys())
        or (doubted and not tests),
    )


def _total(points: list[float]) -> float:
    return round(sum(points, 0.0), 6)
