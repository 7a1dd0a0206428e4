"""The queue of submissions that the teacher must look at before their marks are final."""

from collections.abc import Iterator
from dataclasses import dataclass

from course.base.notes import Note
from course.desk.request import Reply, Request
from course.desk.views.student import Scored, scored_work
from course.gradebook.rows import Row
from course.gradebook.standing import current_rows
from course.grading.submission import written_by_all
from course.notebook.student_cells import OwnCell, StudentCells


@dataclass(frozen=True)
class Doubt:
    row: Row
    concerned: list[Scored]
    added: list[OwnCell]
    has_work: bool


def show(request: Request) -> Reply:
    doubts, stale = [], []
    for unit in request.sittings():
        rows = current_rows(request.course, request.gradebook, unit)
        stale += [unit.name] * any(row.needs_regrading for row in rows)
        if rows := [row for row in rows if row.is_in_doubt]:
            written = written_by_all(request.course, request.gradebook, unit)
        for row in rows:
            own = written.get(row.student, StudentCells([]))
            scored, named = (
                scored_work(request, unit, row.student, own),
                set(_texts_in(row.reasons)),
            )
            concerned = [one for one in scored if named & {one.question.name, *one.question.work}]
            lost = [
                one for one in scored if not one.question.scheme and one.score < one.question.points
            ]
            is_of_a_cell = any(one.standing.pending for one in scored if not one.question.scheme)
            added = [cell for cell in own.cells if not cell.name] * is_of_a_cell
            has_work = (request.course.submitted / row.student / unit.name).is_dir()
            doubts.append(Doubt(row, concerned or lost * is_of_a_cell, added, has_work))
    return request.page("doubts.html", doubts=doubts, stale=stale)


def _texts_in(detail: object) -> Iterator[str]:
    if isinstance(detail, Note):
        detail = list(detail.details.values())
    if isinstance(detail, list):
        yield from (text for part in detail for text in _texts_in(part))
    elif isinstance(detail, str):
        yield detail
