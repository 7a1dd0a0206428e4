"""The log: every decision and event in order, each with the marks that it moved."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from nbgrader.api import Gradebook
from sqlalchemy import or_

from course.base.folder import RESIT
from course.base.notes import Note
from course.marks import decisions
from course.marks.decisions import Decision
from course.marks.facts import Event
from course.marks.result import Results
from course.marks.result.people import Person
from course.marks.store.moves import unlogged_moves
from course.marks.store.tables import TABLES, read_rows


@dataclass
class Entry:
    time: datetime
    unit: str
    student: str  # A person or a team; empty for what concerns everyone.
    author: str = ""
    before: float | None = None
    after: float | None = None
    why: list[Note] = field(default_factory=list)


def read_log(gradebook: Gradebook, results: Results, person: Person | None = None) -> list[Entry]:
    """Oldest first. With a person: theirs, their teams', and what concerns everyone."""
    rows = _stored(gradebook, person)
    # What was edited elsewhere is dated now, until the next change stores it.
    unsaved = [d for kind in decisions.KINDS for d in results.record[kind] if not d.id]
    rows += [*unsaved, *unlogged_moves(gradebook, results, person=person)]
    rows = [row for row in rows if person is None or _concerns(results, row, person)]

    entries: list[Entry] = []
    at_once: dict[tuple[datetime, str], dict[str, Entry]] = defaultdict(dict)
    for row in sorted(rows, key=lambda row: (row.time, isinstance(row, Event) and row.is_move)):
        has_moved = isinstance(row, Event) and row.before != row.after
        if not (row.said or has_moved):
            continue
        subject, unit = _subject_of(results, row), row.sitting.removesuffix(RESIT)
        others, key = at_once[row.time, unit], "" if person else subject
        entry = others.get(key)
        if entry is None or (has_moved and entry.before != entry.after):
            entries.append(entry := Entry(row.time, row.sitting, subject))
            others[key] = entry
        entry.why += [note for note in row.said if note not in entry.why]
        entry.author = entry.author or row.author
        if isinstance(row, Event) and has_moved:
            entry.before, entry.after, entry.student = row.before, row.after, subject
            causes = [others.get(""), at_once[row.time, ""].get("")]
            entry.why = entry.why or next((c.why for c in causes if c and c.why), [])
    return entries


def _stored(gradebook: Gradebook, person: Person | None) -> list[Decision | Event]:
    rows: list[Decision | Event] = []
    for kind in [*decisions.KINDS, Event]:
        table, where = TABLES[kind], []
        if person:
            ids = [*person.ids, *(work.folder for work in person.works)]
            for_all = (table.c.person == "") & (table.c.folder == "")
            named = [
                table.c[name].in_(ids) for name in ("person", "folder", "other") if name in table.c
            ]
            where.append(or_(for_all, *named))
        rows += read_rows(gradebook, kind, *where)
    return rows


def _concerns(results: Results, row: Decision | Event, person: Person) -> bool:
    if group := getattr(row, "group", "") if isinstance(row, decisions.DueDate) else "":
        return group == person.group
    if not (row.person or row.folder):
        return True
    owners = results.people.owners
    for id in filter(None, [row.folder or row.person, getattr(row, "other", "")]):
        is_of_work = (row.folder or id not in results.people.persons) and (
            row.sitting,
            id,
        ) in owners
        if person.id in owners[row.sitting, id] if is_of_work else id in person.ids:
            return True
    return False


def _subject_of(results: Results, row: Decision | Event) -> str:
    owners = results.people.owners.get((row.sitting, row.folder), [])
    if len(owners) == 1:
        return owners[0]
    person = results.people.get(row.person) if not row.folder else None
    return person.id if person else row.folder or row.person
