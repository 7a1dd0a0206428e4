"""Imports a list of the class: names, emails and groups."""

import re
from dataclasses import replace
from pathlib import Path

from course.base.errors import CourseError
from course.base.notes import Note
from course.base.tables import read_tables
from course.imports.people_tables import (
    Who,
    match_rows,
    names_people,
    people_in,
    plan_person,
    unread_sheets,
)
from course.imports.plan import Plan
from course.marks.decisions import GroupChoice
from course.marks.facts import Sighting
from course.marks.result import Results
from course.marks.result.people import Person
from course.people.forgotten import Forgotten
from course.people.names import plain

_UNNAMED_SHEET = re.compile(r"(hoja|sheet|full) ?\d*")


def plan_roster(results: Results, forgotten: Forgotten, path: Path, group: str = "") -> Plan:
    """`group` is for the rows that give none. In a workbook, that is their sheet's name."""
    tables, unread = read_tables(path, names_people)
    if not tables:
        raise CourseError(Note("not_a_roster", file=path))
    plan, rows = Plan(results, forgotten, "", [path.name]), list[Who]()
    for table in tables:
        is_named = len(tables) > 1 and not _UNNAMED_SHEET.fullmatch(plain(table.sheet))
        default = " ".join((group or (table.sheet if is_named else "")).split())
        rows += [replace(row, group=row.group or default) for row in people_in(table)]
    if not rows:
        raise CourseError(Note("nobody_listed", file=path))
    listed, rows = len(rows), [row for row in rows if plan.admits(row.name, row.email)]

    matches, seen = match_rows(plan, rows), dict[str, Sighting]()
    by_hand = {
        results.people[c.person].id
        for c in results.record[GroupChoice]
        if results.people.get(c.person)
    }
    is_news, kept, regrouped = False, list[str](), list[str]()
    for row in rows:
        match = matches[row.key]
        person = results.people[match.id] if match.id else None
        if (key := person.id if person else row.key) in seen:
            raise CourseError(Note("row_repeated", where=row.place, student=row.name or row.email))
        seen[key] = plan_person(plan, row, match, is_from_roster=True)
        is_news |= person is None or _adds_to(person, row)
        if person and row.group and person.group and plain(row.group) != plain(person.group):
            (kept if person.id in by_hand else regrouped).append(person.id)
    if is_news:
        plan.add(*seen.values())

    new = sum(match.id is None for match in matches.values())
    plan.notes = [Note("roster_read", count=len(rows), new=new), *unread_sheets(path, unread)]
    for code, students in (("groups_changed", regrouped), ("groups_kept", kept)):
        if students:
            plan.notes.append(Note(code, students=students))
    if listed > len(rows):
        plan.notes.append(Note("erased_rows", count=listed - len(rows)))
    return plan


def _adds_to(person: Person, row: Who) -> bool:
    return bool(
        not person.is_listed
        or (row.name and row.name not in person.names)
        or (row.surname and row.surname != person.surname)
        or (row.email and row.email.casefold() not in person.emails)
        or (row.group and plain(row.group) != plain(person.group))
    )
