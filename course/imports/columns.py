"""Plans a table of marks as a column of the final mark, and takes a column out again."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import PurePath

from course.base.errors import CourseError
from course.base.fingerprint import digest
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.base.numbers import shown
from course.imports.mark_tables import Entry, MarkTable
from course.imports.people_tables import match_rows, plan_person, unread_sheets
from course.imports.plan import Plan
from course.marks.deciding import change_rules
from course.marks.decisions import ColumnRemoval
from course.marks.facts import Import, OutsideMark
from course.marks.result import Results
from course.marks.result.columns import Column, Part, columns_of
from course.marks.store.change import Change
from course.people.forgotten import Forgotten
from course.people.names import is_anonymous, plain

_RESERVED = ["student", "name", "email", "group", "final", "provisional"]  # The export's columns.


@dataclass(frozen=True)
class ColumnPlan:
    plan: Plan
    replaced: list[Note]  # The marks that it would change, which the teacher sees first.

    @property
    def seen(self) -> str:
        """The teacher's yes names this, so it holds for these changes and no others."""
        return digest(self.plan.entry.part, list(map(str, self.replaced)))


def column_called(results: Results, typed: str) -> str | None:
    return next((name for name in columns_of(results) if plain(name) == plain(typed)), None)


def column_name(course: CourseFolder, results: Results, typed: str) -> str:
    """That of the column that it names, or else one fit for a new column."""
    name = " ".join(typed.split())
    if not 0 < len(name) <= 60 or plain(name) in map(plain, [*course.unit_names(), *_RESERVED]):
        raise CourseError(Note("odd_column_name"))
    return column_called(results, name) or name


def plan_column(
    course: CourseFolder, results: Results, typed_name: str, path: PurePath, table: MarkTable
) -> ColumnPlan:
    """An empty cell leaves the mark that the student has, as they may have sat another day."""
    name = column_name(course, results, typed_name)
    plan = Plan(results, Forgotten(course), name, [path.name])
    column = columns_of(results).get(name)
    if column:
        _check_scale(results, column, table)
    plan.entry.out_of = table.maximum
    entries = [entry for entry in table.entries if plan.admits(entry.who.name, entry.who.email)]
    matches = match_rows(plan, [entry.who for entry in entries])

    attempts: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        id = matches[entry.who.key].id
        own = attempts[results.people[id].id if id else entry.who.key]
        if own and not table.has_attempts:
            raise CourseError(
                Note(
                    "row_repeated", where=entry.who.place, student=entry.who.name or entry.who.email
                )
            )
        own.append(entry)
    rows = {key: own[0].who for key, own in attempts.items()}
    strangers = [who for who in rows.values() if not (matches[who.key].id or matches[who.key].near)]
    if unplaced := [who.name for who in strangers if not who.email]:
        raise CourseError(Note("names_not_placed", file=path, names=unplaced))
    if results.people.persons and 2 * len(strangers) > max(len(rows), 2):
        raise CourseError(
            Note("table_of_strangers", file=path, count=len(strangers), total=len(rows))
        )

    sightings, replaced, pending = [], [], []
    for key, own in attempts.items():
        match = matches[rows[key].key]
        sightings.append(sighting := plan_person(plan, rows[key], match, is_from_roster=False))
        person = results.people[match.id] if match.id else None
        has_row = bool(column and person and column.has_row_for(person))
        before = column.mark_in_tables(person) if column and person else Part()
        counting = column.mark_of(person) if column and person else Part()
        mark = max((entry.mark for entry in own if entry.mark is not None), default=None)
        if mark is None and not any(entry.is_absent for entry in own):
            mark = before.mark
        if is_pending := any(entry.is_pending for entry in own):
            pending.append(sighting.person)
        # A row that says what it said before leaves a mark set by hand alone.
        is_same = (mark, is_pending) == (before.mark, before.provisional)
        if is_same and (has_row or counting != before):
            continue
        plan.add(OutsideMark(column=name, person=sighting.person, mark=mark, is_pending=is_pending))
        if counting.mark not in (None, mark):
            code = "went" if counting == before else "went_from_by_hand"
            replaced.append(
                Note(code, cell=sighting.person, before=shown(counting.mark), now=shown(mark))
            )
    if plan.rows:
        plan.add(*(sighting for sighting in sightings if not sighting.account))
    parts = _parts_in(Results(plan.record), name)
    if column is None:  # One of this name may have been removed, with marks set by hand.
        replaced += [
            Note("went_from_by_hand", cell=id, before=shown(old.mark), now=shown(part.mark))
            for id, part in parts.items()
            if (old := results.in_force.overrides.get((name, id)))
            and old.mark not in (None, part.mark)
        ]

    scale = Note("out_of", maximum=table.maximum) if table.maximum else Note("out_of_each_rows")
    plan.notes = [
        Note("column_filled", column=name, count=len(rows), title=table.title, scale=scale)
    ]
    plan.notes += unread_sheets(path, table.unread_sheets)
    several = [
        s.person for s, own in zip(sightings, attempts.values(), strict=True) if len(own) > 1
    ]
    remarks = {
        "newly_enrolled": [who.name or who.email for who in strangers],
        "best_attempt_taken": several,
        "attempts_pending": pending,
        "left_without_mark": [
            id for id, part in parts.items() if part == Part() and not is_anonymous(id)
        ],
    }
    plan.notes += [Note(code, students=students) for code, students in remarks.items() if students]
    return ColumnPlan(plan, replaced)


def _parts_in(results: Results, name: str) -> dict[str, Part]:
    """By person; none, if there is no such column."""
    if (column := columns_of(results).get(name)) is None:
        return {}
    return {id: column.part_of(person) for id, person in results.people.persons.items()}


def _check_scale(results: Results, column: Column, table: MarkTable) -> None:
    """A table that names no maximum is out of 10, unless the column's last one was not."""
    earlier = {one.id: one.out_of for one in results.record[Import]}.get(column.last_import)
    if table.is_maximum_assumed and earlier not in (None, table.maximum):
        raise CourseError(Note("maximum_needed", column=column.name, earlier=earlier))


def remove_column(change: Change, typed: str) -> Note:
    """Its weight goes with it, and so does its pairing with a quiz, which would bring it back."""
    if (name := column_called(change.results, typed)) is None:
        raise CourseError(Note("no_column", column=typed))
    last = change.results.record.last_import
    note = Note("column_removed", column=name)
    change.add(ColumnRemoval(sitting=name, last_import=last, said=[note]))
    if name in (connection := change.results.in_force.connection).quizzes:
        quizzes = {column: id for column, id in connection.quizzes.items() if column != name}
        change.add(replace(connection, id=0, quizzes=quizzes))
    weights = change.results.record.rules.weights
    if (others := {key: w for key, w in weights.items() if plain(key) != plain(name)}) != weights:
        change_rules(change, {"weights": others})
    return note
