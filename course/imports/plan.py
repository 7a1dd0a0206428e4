"""What an import would add to the record, worked out before anything is stored."""

import secrets
from collections.abc import Iterable
from copy import copy

from course.base.notes import Note
from course.marks.deciding import zone_name
from course.marks.facts import Enrolment, Event, Import, Imported, Resemblance
from course.marks.result import Results
from course.marks.result.people import People, Person
from course.marks.store.change import Change, author
from course.marks.store.students import enrol
from course.people.forgotten import Forgotten, trace_of_email, trace_of_name
from course.people.likeness import Identity, are_near
from course.people.names import fold, safe_name


class Plan:
    def __init__(self, results: Results, forgotten: Forgotten, part: str, files: list[str]) -> None:
        self.record, self.people, self.forgotten = copy(results.record), results.people, forgotten
        self.entry = Import(
            id=self.record.last_import + 1,
            time=self.record.now,
            author=author(),
            part=part,
            files=files,
            has_changes=False,
            token=secrets.token_hex(8),
        )
        self.rows: list[Imported] = []
        self.names: dict[str, tuple[str, str]] = {}  # The name and email for nbgrader, by id.
        self.notes: list[Note] = []
        self._known = list(results.people.persons.values())
        self._borne = {trace_of_name(name) for person in self._known for name in person.names}
        self._emails = {email for person in self._known for email in person.emails}
        ids = [id for person in self._known for id in person.ids]
        self._taken = set(map(fold, [*ids, *(folder for _, folder in self.people.owners)]))

    def add(self, *rows: Imported, is_change: bool = True) -> None:
        for row in rows:
            row.import_id = self.entry.id
        self.rows += rows
        self.record.add(rows)
        self.entry.has_changes |= is_change and bool(rows)

    def look_again(self) -> People:
        """Who is who, with all that has been planned so far."""
        self.people = People(self.record)
        return self.people

    def new_id(self, name: str, email: str = "", wanted: str = "", number: str = "") -> str:
        """An id that nobody has. `number`, from an LMS, tells namesakes apart."""
        base = safe_name((wanted or name).lstrip(". ") or email, 120)
        if number:
            base = f"{base} ({number[:20]})"
        id, count = base, 1
        while fold(id) in self._taken:
            count += 1
            id = f"{base} ({count})"
        self._taken.add(fold(id))
        self.names[id] = name, email
        self.add(Enrolment(person=id))
        return id

    def is_taken(self, name: str) -> bool:
        return fold(safe_name(name.lstrip(". "), 120)) in self._taken

    def near(self, newcomer: Identity, others: Iterable[Person]) -> list[Person]:
        return [other for other in others if are_near(newcomer, other.identity)]

    def ask(self, id: str, near: Iterable[Person]) -> None:
        """Leave it to the teacher to say whether this id is one of those people."""
        self.add(*(Resemblance(person=id, other=other.id) for other in near if other.id != id))

    def is_borne(self, name: str) -> bool:
        return trace_of_name(name) in self._borne

    def admits(self, name: str, email: str, account: str = "") -> bool:
        """False for someone who was erased, but never for anyone who is still in the course."""
        if not self.forgotten or email.casefold() in self._emails:
            return True
        traces = {trace_of_email(email), account}
        is_cleared = email and self.forgotten.knows_email_of(trace_of_name(name))
        if not (is_cleared or self.is_borne(name)):
            traces.add(trace_of_name(name))
        return not self.forgotten.keeps_out(traces)

    def store(self, change: Change) -> None:
        if not self.rows:
            return
        if self.entry.has_worksheet:
            self.entry.zone = zone_name(change)
        for id, (name, email) in self.names.items():
            enrol(change.gradebook, id, name, email)
        change.add(self.entry, *self.rows)
        if self.entry.has_changes:
            said = [Note("imported", files=self.entry.files)]
            change.add(Event(time=change.time, author=author(), sitting=self.entry.part, said=said))
        self.forgotten.save()
