"""Who is who, whose each piece of work is, and what only the teacher can say of either."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from course.base.errors import CourseError
from course.base.notes import Note
from course.marks.decisions import Decision, GroupChoice, SamePerson
from course.marks.facts import Arrival, Enrolment, Import, MoodleStatus, Resemblance, Sighting, Work
from course.marks.record import Place, Record, Student
from course.marks.result.hand_ins import HandIns
from course.people.likeness import Identity, are_near
from course.people.names import is_anonymous, parts_of, plain, surname_first, words
from course.people.sender import site_of


@dataclass
class Person:
    id: str
    ids: list[str] = field(default_factory=list)  # This one, and those merged into it.
    name: str = ""
    surname: str = ""  # Where a list gave it apart.
    email: str = ""
    group: str = ""
    first_group: str = ""  # The first that an import gave them.
    groups_left: list[tuple[str, datetime]] = field(default_factory=list)
    first_import: int = 0  # The one that enrolled them.
    names: dict[str, str] = field(default_factory=dict)  # Each one seen, with the id that bore it.
    emails: dict[str, str] = field(default_factory=dict)  # The same, in lower case.
    accounts: dict[str, str] = field(default_factory=dict)  # The same, in Moodle's web service.
    works: list[Work] = field(default_factory=list)
    is_listed: bool = False  # By a worksheet, a roster or a table.
    is_from_lms: bool = False

    @property
    def identity(self) -> Identity:
        return Identity(self.names, self.emails, self.is_from_lms)

    def move_to(self, group: str, time: datetime) -> None:
        if self.group not in ("", group):
            self.groups_left.append((self.group, time))
        self.group = group

    def group_at(self, time: datetime) -> str:
        return next((group for group, left in self.groups_left if left > time), self.group)

    @property
    def order(self) -> tuple[str, str]:
        by_surname = plain(f"{self.surname} {self.name}") if self.surname else ""
        return by_surname or surname_first(self.name), self.id


@dataclass(frozen=True)
class Question:
    """Is `person` the same as `other`? With no other: who is behind this work?"""

    person: str
    other: str = ""


class People:
    def __init__(self, record: Record) -> None:
        self._record, self.hand_ins = record, HandIns(record)
        self._students = {student.id: student for student in record.students}
        self.answers = {frozenset([d.person, d.other]): d for d in record[SamePerson]}
        self._ids = self._person_of_each_id()
        self.persons = {id: Person(id, [id]) for id in sorted(set(self._ids.values()))}
        for id, person in self._ids.items():
            if id != person:
                self.persons[person].ids.append(id)
        self.owners: dict[Place, list[str]] = {}
        self.works: dict[Place, list[Work]] = defaultdict(list)
        for place, work in self.hand_ins.works.items():
            owners = {self._ids[id] for id in self.hand_ins.holders[place]}
            self.owners[place] = sorted(owners)
            for owner in owners:
                self.works[work.sitting, owner].append(work)
                self.persons[owner].works.append(work)
        self.statuses = {
            (sitting, self._ids[id]): status
            for (sitting, id), status in self.hand_ins.latest.items()
        }
        self._describe()

    def __getitem__(self, id: str) -> Person:
        return self.persons[self._ids[id]]

    def get(self, id: str) -> Person | None:
        """The person that the id stands for. A team's, or a forgotten one, stands for nobody."""
        return self[id] if id in self._ids else None

    def subjects_of(self, decision: Decision) -> list[str]:
        """Whom a decision is about now."""
        if owners := self.owners.get((decision.sitting, decision.folder)):
            return owners
        return [self._ids[decision.person]] if decision.person in self._ids else []

    def name_of_work(self, sitting: str, folder: str) -> str:
        """Its owner's, or its team's."""
        place = sitting, folder
        if place not in self.owners:
            return folder
        sender = self.hand_ins.works[place].sender
        if sender and place in self.hand_ins.teams:
            return sender.name
        return self[self.owners[place][0]].name

    def by_participant(self, sitting: str) -> dict[str, str]:
        """Whom each number of its Moodle assignment stands for."""
        histories = self.hand_ins.histories.items()
        found = {
            number: self._ids[h[-1].person]
            for (s, number), h in histories
            if s == sitting and h[-1].person
        }
        for place, about in self.hand_ins.about.items():
            for status in (history[-1] for history in about if place[0] == sitting):
                found.setdefault(status.participant, self.owners[place][0])
        return found

    def called(self, typed: str) -> Person:
        """The one person who has this id or email, or all these words in a name."""
        if typed in self._ids:
            return self[typed]
        everyone, wanted = self.persons.values(), words(typed)
        found = [p for p in everyone if plain(typed) in map(plain, [*p.ids, *p.emails])]
        if wanted and not found:
            found = [p for p in everyone if wanted <= words(" ".join([p.id, *p.names]))]
        if len(found) > 1:
            raise CourseError(Note("several_students", typed=typed, students=[p.id for p in found]))
        if not found:
            raise CourseError(Note("no_student", typed=typed))
        return found[0]

    @cached_property
    def groups(self) -> list[str]:
        return sorted({person.group for person in self.persons.values()} - {""}, key=plain)

    def group_called(self, typed: str) -> str:
        for group in self.groups:
            if plain(group) == plain(typed):
                return group
        if self.groups:
            raise CourseError(Note("no_group", typed=typed, groups=self.groups))
        raise CourseError(Note("no_groups"))

    def members_of(self, typed_group: str) -> set[str]:
        group = self.group_called(typed_group)
        return {id for id, person in self.persons.items() if person.group == group}

    @cached_property
    def questions(self) -> list[Question]:
        """Those that neither the teacher nor a later import has answered."""
        settled = {
            frozenset(self._ids.get(id, "") for id in pair)
            for pair, answer in self.answers.items()
            if answer.is_same is False
        }
        asked = [Resemblance(person=p.id) for p in self.persons.values() if is_anonymous(p.name)]
        found: dict[frozenset[str], Question] = {}
        for row in [*self._record[Resemblance], *asked]:
            person, other = self.get(row.person), self.get(row.other)
            if person and other:
                is_open = person is not other and self._may_be_one(person, other)
            else:
                is_open = bool(person and not row.other and self._is_unclaimed(person))
            if person and is_open:
                question = Question(person.id, other.id if other else "")
                found.setdefault(frozenset([question.person, question.other]), question)
        return [question for pair, question in found.items() if pair not in settled]

    @cached_property
    def sittings_with_unclaimed_work(self) -> set[str]:
        unclaimed = (self[question.person] for question in self.questions if not question.other)
        return {work.sitting for person in unclaimed for work in person.works}

    def _is_unclaimed(self, person: Person) -> bool:
        is_merged = len(person.ids) > 1 and not is_anonymous(person.name)
        return not (person.is_listed or is_merged)

    def _may_be_one(self, one: Person, other: Person) -> bool:
        are_apart = self._occasions[one.id] & self._occasions[other.id]
        return not are_apart and are_near(one.identity, other.identity)

    @cached_property
    def _occasions(self) -> dict[str, set[object]]:
        """Two who stood side by side in one file, assignment or LMS are two people."""
        occasions: dict[str, set[object]] = defaultdict(set)
        for sighting in self._record[Sighting]:
            if sighting.import_id:
                occasions[self._ids[sighting.person]].add(sighting.import_id)
        for arrival in self._record[Arrival]:
            for owner in self.owners.get((arrival.sitting, arrival.folder), []):
                occasions[owner].add(arrival.import_id)
        for sitting, id in self.statuses:
            occasions[id].add(("moodle", sitting))
        for id, person in self.persons.items():
            occasions[id].update(map(site_of, person.accounts))
            for work in person.works:
                if work.sender and work.sender.lms != "plain":
                    lms = work.sender.lms
                    occasions[id].add((lms, work.sitting if lms == "moodle" else ""))
        return occasions

    def _person_of_each_id(self) -> dict[str, str]:
        record, holders = self._record, self.hand_ins.holders
        made = {row.person for row in record[Enrolment]}
        borne_out = {row.person for row in record[Sighting]}
        borne_out.update(row.person for row in record[MoodleStatus] if row.person)
        borne_out.update(id for ids in holders.values() for id in ids)
        ids = {id: id for id in borne_out | (self._students.keys() - made)}
        # An id made for work that has turned out to be one other person's is theirs.
        heirs: dict[str, set[str]] = defaultdict(set)
        for place, owners in holders.items():
            if place[1] not in ids and place not in self.hand_ins.teams:
                heirs[place[1]].update(owners)
        ids |= {id: min(owners) for id, owners in heirs.items() if len(owners) == 1}
        for answer in self.answers.values():
            if answer.is_same and answer.person in ids and answer.other in ids:
                kept, folded = ids[answer.person], ids[answer.other]
                ids = {id: kept if person == folded else person for id, person in ids.items()}
        return ids

    def _describe(self) -> None:
        """Give each person the most trustworthy name, email and group that was seen."""
        best: dict[tuple[str, str], tuple[bool, int, bool]] = {}
        for trust, id, name, email in self._seen():
            person = self[id]
            if name and not is_anonymous(name):
                person.names.setdefault(name, id)
            if email:
                person.emails.setdefault(email.casefold(), id)
            is_kept = id == person.id
            ranks = {"name": (not is_anonymous(name), trust, is_kept), "email": (True, trust, True)}
            for attribute, value in (("name", name), ("email", email)):
                if value and ranks[attribute] >= best.get(
                    (person.id, attribute), (False, 0, False)
                ):
                    best[person.id, attribute] = ranks[attribute]
                    setattr(person, attribute, value)
        enrolled = {row.person: row.import_id for row in self._record[Enrolment]}
        for person in self.persons.values():
            person.first_import = min(enrolled.get(id, 0) for id in person.ids)
            self._take_nbgraders_name(person, self._students.get(person.id))
        self._assign_groups()

    def _seen(self) -> Iterator[tuple[int, str, str, str]]:
        """How far each sight of an id is trusted, with the name and the email. Later ones last."""
        for id in self._ids.keys() & self._students.keys():
            yield 2, id, "", self._students[id].email
        for place, work in self.hand_ins.works.items():
            if work.sender and place not in self.hand_ins.teams:
                (id,) = self.hand_ins.holders[place]
                self[id].is_from_lms |= work.sender.lms != "plain"
                yield 2 if work.sender.lms == "moodle" else 0, id, work.sender.name, ""
        for sighting in self._record[Sighting]:
            person = self[sighting.person]
            person.is_listed, person.surname = True, sighting.surname or person.surname
            if sighting.account:
                person.accounts[sighting.account], person.is_from_lms = sighting.person, True
            trust = 4 if sighting.account else 3 if sighting.is_from_roster else 1
            yield trust, sighting.person, sighting.name, sighting.email
        seen = [(s.person, s.name, s.email) for s in self._record[MoodleStatus] if s.person]
        for id, name, email in reversed(dict.fromkeys(reversed(seen))):
            self[id].is_listed = self[id].is_from_lms = True
            yield 4, id, name, email

    def _take_nbgraders_name(self, person: Person, student: Student | None) -> None:
        """It holds if no import gave it, since then the teacher typed it."""
        typed = f"{student.first_name} {student.last_name}".strip() if student else ""
        if student and student.first_name:
            person.surname = student.last_name
        if typed and not is_anonymous(typed):
            is_new = all(parts_of(typed) != parts_of(name) for name in person.names)
            if is_new or (student and student.first_name):
                person.name = typed
                person.names.setdefault(typed, person.id)
        if not person.name:
            person.name = typed or person.id
            if not (is_anonymous(person.name) or person.name.casefold() in person.emails):
                person.names[person.name] = person.id

    def _assign_groups(self) -> None:
        """The teacher's choice, else the latest import's. «tarde» and «Tarde» are one group."""
        record, with_teams = self._record, self.hand_ins.sittings_with_teams
        # The web service knows which groups are classes. A worksheet shows any one of them.
        placed = {self._ids[row.person] for row in record[Sighting] if row.account and row.group}
        statuses = [
            row
            for row in record[MoodleStatus]
            if row.sitting not in with_teams and self._ids.get(row.person) not in placed
        ]
        imported: list[Sighting | MoodleStatus] = [*record[Sighting], *statuses]
        spelt: dict[str, str] = {}
        times = {one.id: one.time for one in record[Import]}
        for row in sorted((r for r in imported if r.group and r.person), key=lambda r: r.import_id):
            person = self[row.person]
            group = spelt.setdefault(plain(row.group), row.group)
            person.move_to(group, times.get(row.import_id, datetime.min))
            person.first_group = person.first_group or person.group
        for choice in record[GroupChoice]:
            if chosen := self.get(choice.person):
                chosen.move_to(spelt.setdefault(plain(choice.group), choice.group), choice.time)
