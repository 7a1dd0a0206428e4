"""What rosters and tables of marks share: the columns that say who, and matching their rows."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import PurePath

from course.base.errors import CourseError
from course.base.notes import Note
from course.base.tables import Table
from course.imports.directory import Directory, name_key
from course.imports.plan import Plan
from course.marks.facts import Sighting
from course.marks.result.people import Person
from course.people.likeness import Identity, are_near
from course.people.names import plain
from course.people.sender import site_of

# In Spanish, English and Catalan, after `plain`.
_OF_STUDENT = r"( (del?|de la|de l')? ?(alumn[oae]s?(/a)?|estudiante?s?))?"
_ORDINAL = r"(1er |2[oº.]* |primer |segundo |segon )?"
_SURNAME = rf"{_ORDINAL}(apellidos?|cognoms?|(last|sur|family)[ _]?name)(\(s\)| ?[12])?"
_GIVEN = r"(student )?(nombres?|nom|(first|given|full)?[ _]?name)( completo?)?"
_PATTERNS = {
    "surname": re.compile(rf"{_SURNAME}{_OF_STUDENT}"),
    "name": re.compile(
        rf"(({_GIVEN}|{_SURNAME})( y | i | and |, ?| ?/ ?)?)+{_OF_STUDENT}"
        r"|alumn[oae]s?(/a)?|alumnado|estudiante?s?|student"
    ),
    "email": re.compile(r".*\b(correo|correu|e-?mail)\b.*|adreca electronica"),
    "group": re.compile(r"(grupo|group|grup)s?|clase"),
    "id": re.compile(r"id|(nombre de )?usuario|user ?name|login"),
}
_AVERAGE = re.compile(r"(promedio|media|mitjana|(overall |group )?average)\b")


@dataclass(frozen=True)
class Who:
    """A row of a table, and whom it names."""

    place: Note
    cells: list[str]
    name: str
    surname: str
    email: str
    group: str
    id: str
    account: str = ""  # In Moodle's web service.

    @property
    def key(self) -> str:
        """Equal for rows that surely name one person."""
        return self.account or self.email.casefold() or self.id or name_key(self.name)


def title_of(header: str) -> str:
    return plain(header[:100]).rstrip(".:")


def who_columns(header: list[str]) -> dict[str, list[int]]:
    columns: dict[str, list[int]] = {kind: [] for kind in _PATTERNS}
    for at, title in enumerate(map(title_of, header)):
        if kind := next((k for k, pattern in _PATTERNS.items() if pattern.fullmatch(title)), None):
            columns[kind].append(at)
    return columns


def names_people(header: list[str]) -> bool:
    columns = who_columns(header)
    return bool(columns["name"] or columns["surname"] or columns["email"])


def people_in(table: Table) -> list[Who]:
    """Less the rows of averages that Moodle adds."""
    columns, found = who_columns(table.header), []
    for number, cells in table.rows.items():
        place, row = table.place_of(number), cells + [""] * len(table.header)
        if "".join(cells[len(table.header) :]).strip() and not table.is_of_workbook:
            raise CourseError(Note("row_split", where=place))
        texts = {kind: [" ".join(row[at].split()) for at in ats] for kind, ats in columns.items()}
        surname = " ".join(filter(None, texts["surname"]))
        name = " ".join(filter(None, [*texts["name"], surname]))
        email = next((text for text in texts["email"] if text.strip("-")), "")
        if not email and _AVERAGE.match(plain(name)):
            continue
        if formula := next((text for text in (name, email) if text.startswith("=")), None):
            raise CourseError(Note("formula_without_result", where=place, typed=formula[:40]))
        if not (name or email):
            raise CourseError(Note("row_without_name", where=place))
        if email and not re.fullmatch(r"[^@\s]+@[^@\s]+", email):
            raise CourseError(Note("odd_email", where=place, typed=email[:60]))
        group, id = ("".join(texts[kind][:1]) for kind in ("group", "id"))
        found.append(Who(place, row, name, surname, email, group, id))
    return found


@dataclass(frozen=True)
class Match:
    id: str | None  # Of the person whom it matches exactly.
    near: list[Person]  # Failing that, whom it may be.


def match_rows(plan: Plan, rows: list[Who]) -> dict[str, Match]:
    """By each row's key."""
    people, directory = plan.people, Directory(plan.people)
    distinct = {row.key: row for row in rows}
    ids = {key: directory.by_account(row.account) for key, row in distinct.items()}
    # Whoever has another account on the same site is someone else, whatever their email.
    sites = {site_of(row.account) for row in rows if row.account}
    apart = {id for id, one in people.persons.items() if sites & set(map(site_of, one.accounts))}
    for key, row in distinct.items():
        if not ids[key] and (id := _by_email_or_id(directory, row)) and people[id].id not in apart:
            ids[key] = id
            if row.account:
                apart.add(people[id].id)
    claimed = apart | {people[id].id for id in ids.values() if id}
    namesakes = Counter(name_key(row.name) for key, row in distinct.items() if not ids[key])
    for key, row in distinct.items():
        if not ids[key] and (namesakes[name_key(row.name)] == 1 or not row.name):
            ids[key] = directory.by_name(row.name, row.email, claimed) or _asked_before(
                plan, directory, row
            )
    claimed |= {people[id].id for id in ids.values() if id}
    others = [person for id, person in people.persons.items() if id not in claimed]
    matches = {}
    for key, row in distinct.items():
        identity = Identity(
            [row.name] if row.name else [],
            [row.email.casefold()] if row.email else [],
            bool(row.account),
        )
        matches[key] = Match(ids[key], [] if ids[key] else plan.near(identity, others))
    return matches


def plan_person(plan: Plan, row: Who, match: Match, is_from_roster: bool) -> Sighting:
    """Enrol whoever is new, with a question if they are near anyone."""
    id = match.id or plan.new_id(row.name, row.email, wanted=row.id)
    plan.ask(id, match.near)
    return Sighting(
        person=id,
        name=row.name,
        surname=row.surname or (row.name.partition(",")[0] if "," in row.name else ""),
        email=row.email,
        group=row.group if is_from_roster else "",
        is_from_roster=is_from_roster,
        account=row.account,
    )


def unread_sheets(file: PurePath, names: list[str]) -> list[Note]:
    return [Note("sheets_not_read", file=file, sheets=names)] if names else []


def _by_email_or_id(directory: Directory, row: Who) -> str | None:
    """A row that has one student's email and another's name was put together wrongly."""
    id = directory.by_email(row.email) or directory.by_id(row.id)
    if (
        id
        and not row.account
        and (bearers := [person for person, _ in directory.bearers(row.name)])
    ):
        owner = directory.people[id]
        if owner not in bearers and not are_near(owner.identity, Identity([row.name], [], False)):
            raise CourseError(
                Note("name_and_email_differ", where=row.place, named=bearers[0].id, owner=owner.id)
            )
    return id or directory.by_emails_start(row.email)


def _asked_before(plan: Plan, directory: Directory, row: Who) -> str | None:
    """Whoever an earlier table's bare name was enrolled as, while the question is still open."""
    asked = {question.person for question in plan.people.questions}
    bare = [
        id for p, id in directory.bearers(row.name) if p.id in asked and not (p.emails or p.works)
    ]
    return bare[0] if len(bare) == 1 and not (row.email or row.account) else None
