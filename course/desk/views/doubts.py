"""What the teacher must decide before marks are final: who is who, and work in doubt."""

from collections.abc import Iterator
from dataclasses import dataclass

from course.base.errors import Stale
from course.base.notes import Note
from course.desk.request import Reply, Request
from course.desk.views.points import Scored, add_typed_points, scored_work
from course.grading.submission import cells_by_folder
from course.marks.deciding import accept
from course.marks.facts import Doubt
from course.marks.result import Results
from course.marks.result.unit_result import UnitResult
from course.notebook.student_cells import OwnCell, StudentCells
from course.notebook.unit import Unit


@dataclass(frozen=True)
class Card:
    row: UnitResult
    concerned: list[Scored]
    added: list[OwnCell]
    has_resit: bool


def show(request: Request) -> Reply:
    results, cards, stale, past, undated = request.read(), [], [], {}, {}
    for unit in request.sittings(results):
        rows = results.hand_ins(unit.name)
        if any(row.outdated for row in rows):
            stale.append(unit.name)
        rows = [row for row in rows if row.is_in_doubt]
        if len(dateless := [row for row in rows if _only_lacks_a_date(row)]) > 1:
            undated[unit.name] = dateless
            rows = [row for row in rows if not _only_lacks_a_date(row)]
        cards += [_card(request, results, unit, row) for row in rows]
        if len(gone := _no_longer_met(results, unit.name)) > 1:
            past[unit.name] = gone
    people = results.people
    return request.page(
        "doubts.html",
        cards=cards,
        stale=stale,
        past=past,
        undated=undated,
        pairs=[(people[q.other], people[q.person]) for q in people.questions if q.other],
        unclaimed=[people[q.person] for q in people.questions if not q.other],
    )


def _only_lacks_a_date(row: UnitResult) -> bool:
    causes = {doubt.note.code for doubt in row.doubts}
    return causes == {"newer_than_worksheet"} and row.status != "unreadable"


def settle(request: Request, name: str) -> Reply:
    """Save any points that were typed and, unless that is all, accept each person's work."""
    unit, notes = request.unit(name), {}
    with request.changing(unit) as change:
        for id, seen in zip(
            request.fields.get("id", []), request.fields.get("visto", []), strict=False
        ):
            person = change.results.people.get(id)
            result = change.results.of_sitting(name).get(person.id) if person else None
            if not (person and result and result.seen == seen):
                raise Stale(Note("changed_elsewhere"))
            note = Note("saved") if request["solo_puntos"] else accept(change, name, person)
            add_typed_points(request, unit, result.folder)
            notes[note.code] = note
    return request.done(*notes.values(), change=change)


def _card(request: Request, results: Results, unit: Unit, row: UnitResult) -> Card:
    own = cells_by_folder(request.course, results, unit, row.folder).get(
        row.folder, StudentCells([])
    )
    scored = [] if row.override else scored_work(results, unit, row.folder, own)
    named = set(_texts_in([doubt.note for doubt in row.doubts]))
    concerned = [one for one in scored if named & {one.question.name, *one.question.work}]
    has_resit = unit.name != unit.resit.name and row.student in results.of_sitting(unit.resit.name)
    if not any(doubt.key.startswith(Doubt.PREFIX) for doubt in row.doubts):
        return Card(row, concerned, [], has_resit)
    lost = [one for one in scored if not one.question.scheme and one.score < one.question.points]
    return Card(row, concerned or lost, [cell for cell in own.cells if not cell.name], has_resit)


def _no_longer_met(results: Results, sitting: str) -> list[UnitResult]:
    """Work whose doubts all had causes that its last grading did not meet, and lost no points."""
    found = []
    for row in (row for row in results.hand_ins(sitting) if row.doubts and not row.outdated):
        grading = results.works.gradings.get((sitting, row.folder))
        if grading and all(
            key.startswith(Doubt.PREFIX) and note not in grading.notes and note.code != "mark_moved"
            for key, note in row.doubts
        ):
            found.append(row)
    return found


def _texts_in(detail: object) -> Iterator[str]:
    if isinstance(detail, Note):
        detail = list(detail.details.values())
    if isinstance(detail, list):
        yield from (text for part in detail for text in _texts_in(part))
    elif isinstance(detail, str):
        yield detail
