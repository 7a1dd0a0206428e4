"""Plans what a Moodle worksheet adds: who is who, groups and teams, drafts and dates."""

from collections import Counter
from dataclasses import asdict, replace
from datetime import datetime

from course.base.errors import CourseError
from course.base.notes import Note
from course.imports.directory import Directory, name_key
from course.imports.moodle.agreement import check_agrees_with_pulls
from course.imports.plan import Plan
from course.marks.facts import Import, MoodleStatus, Work
from course.marks.result.hand_ins import History, may_be
from course.marks.result.people import People, Person
from course.moodle.status import Participant, participants_in
from course.moodle.worksheet import Line, Worksheet
from course.people.likeness import Identity
from course.people.names import as_downloaded

_NEVER = datetime.min


def plan_worksheet(
    plan: Plan, worksheet: Worksheet, is_alone: bool
) -> tuple[list[Line], list[Line]]:
    """Returns the lines that are no older than what the course has, and those of erased people."""
    sitting, rows = plan.entry.part, participants_in(worksheet, plan.record.zone)
    lines = {line.participant: line for line in worksheet.lines}
    erased = [lines.pop(row.participant) for row in rows if not plan.admits(row.name, row.email)]
    rows = [row for row in rows if row.participant in lines]
    undated = (lines[row.participant]["time"] for row in rows if not row.time)
    if unread := [time for time in undated if time.strip("-")]:
        plan.notes.append(Note("dates_not_read", count=len(unread), example=unread[0][:60]))
    plan.entry.has_worksheet = True

    matcher = _Matcher(plan, rows)
    matcher.check_is_this_assignments(worksheet)
    has_its_numbers = bool(rows_of_its_own(plan.people, sitting, worksheet)[0])
    check_agrees_with_pulls(plan, worksheet, rows, has_its_numbers)
    if is_alone:
        matcher.check_is_no_other_units(worksheet)
    current, older = [], []
    pulls = {one.id for one in plan.record[Import] if one.assignment}
    statuses = [MoodleStatus(sitting=sitting, **asdict(row)) for row in rows]
    histories = [
        plan.people.hand_ins.history_of(replace(status, person=matcher.known_id_of(row)))
        for row, status in zip(rows, statuses, strict=True)
    ]
    is_repeat = all(
        _gist(status, False) in (_gist(one, False) for one in history)
        for status, history in zip(statuses, histories, strict=True)
    )
    for row, status, history in zip(rows, statuses, histories, strict=True):
        if history and history[-1].import_id in pulls:  # It may not show exceptions.
            status.own_due = status.own_due or history[-1].own_due
        if history and _is_older(status, history, is_repeat):
            older.append(row.name or row.participant)
            held = history[-1]
            if held.participant and (held.person or not (row.name or row.email)):
                continue
            # It still lifts the blind, or gives their number.
            status = replace(held, participant=row.participant, name=row.name, email=row.email)
        else:
            current.append(lines[row.participant])
        status.person = matcher.id_of(row)
        if history and not (row.name or row.email):  # Blind again, but it is known who they are.
            status.name, status.email = history[-1].name, history[-1].email
        add_if_changed(plan, status, history)
    if older:
        plan.notes.append(Note("worksheet_is_older", file=worksheet.file, students=older))
    return current, erased


def add_if_changed(plan: Plan, status: MoodleStatus, history: History) -> None:
    if history and history[-1].person == status.person:
        status.account = status.account or history[-1].account
    if not (history and _gist(status) == _gist(history[-1])):
        plan.add(status)


def rows_of_its_own(people: People, sitting: str, worksheet: Worksheet) -> tuple[int, int]:
    """How many rows have a number that this sitting knows them by, and how many a team of it."""
    senders = [work.sender for work in _moodle_work(people, sitting) if work.sender]
    histories = people.hand_ins.histories.items()
    groups = {as_downloaded(line["group"]) for line in worksheet.lines}
    known = {s.participant: s.name for s in senders if as_downloaded(s.name) not in groups}
    known |= {number: history[-1].name for (s, number), history in histories if s == sitting}
    teams = {as_downloaded(sender.name) for sender in senders}
    lines = worksheet.lines
    return (
        sum(may_be(known[ln.participant], ln["name"]) for ln in lines if ln.participant in known),
        sum(as_downloaded(line["group"]) in teams for line in lines),
    )


def hand_ins_repeated(people: People, rows: list[Participant]) -> Counter[str]:
    """By sitting, how many of these rows' hand-ins it has, by their time and whose they are."""
    dated = {(n, row.email, row.time) for row in rows if row.time for n in (row.participant, "")}
    return Counter(
        sitting
        for (sitting, _), history in people.hand_ins.histories.items()
        if any((row.participant, row.email, row.time) in dated for row in history)
    )


def numbers_in(people: People, sitting: str) -> dict[str, str]:
    """Each person's number in the sitting's Moodle assignment, where it is known."""
    numbers = {
        people.owners[sitting, work.folder][0]: work.sender.participant
        for work in _moodle_work(people, sitting)
        if work.sender and (sitting, work.folder) not in people.hand_ins.teams
    }
    listed = {id: status.participant for (s, id), status in people.statuses.items() if s == sitting}
    return {id: number for id, number in [*listed.items(), *numbers.items()] if number}


def _moodle_work(people: People, sitting: str) -> list[Work]:
    works = (work for work in people.hand_ins.works.values() if work.sitting == sitting)
    return [work for work in works if work.sender and work.sender.lms == "moodle"]


class _Matcher:
    def __init__(self, plan: Plan, rows: list[Participant]) -> None:
        self._plan, self._rows, self._people = plan, rows, plan.people
        self._sitting, self._directory = plan.entry.part, Directory(plan.people)
        self._numbers = numbers_in(plan.people, self._sitting)
        works = _moodle_work(plan.people, self._sitting)
        self._by_number = {work.sender.participant: work for work in works if work.sender}
        self._by_team = {as_downloaded(work.sender.name): work for work in works if work.sender}
        self._exact = {row.participant: id for row in rows if (id := self._exactly(row))}
        self._claimed = {plan.people[id].id for id in self._exact.values()}
        self._namesakes = Counter(name_key(row.name) for row in rows)

    def _work_of(self, row: Participant) -> Work | None:
        """Their team's, or their own."""
        if row.group and (work := self._by_team.get(as_downloaded(row.group))):
            return work
        work = self._by_number.get(row.participant)
        return work if work and work.sender and may_be(work.sender.name, row.name) else None

    def check_is_this_assignments(self, worksheet: Worksheet) -> None:
        """Each Moodle assignment numbers its participants anew."""
        emails = Counter(row.email.casefold() for row in self._rows if row.email)
        if repeated := [email for email, count in emails.items() if count > 1]:
            raise CourseError(Note("email_repeated", file=worksheet.file, email=repeated[0]))
        renumbered = 0
        for row in self._rows:
            id = self._exact.get(row.participant)
            bearers = [p for p, _ in self._directory.bearers(row.name) if not p.emails]
            known = {self._numbers.get(p.id) for p in ([self._people[id]] if id else bearers)} - {
                None
            }
            renumbered += bool(known) and row.participant not in known
        own = rows_of_its_own(self._people, self._sitting, worksheet)[0]
        if self._by_number and (renumbered > own or 2 * renumbered > len(self._rows)):
            raise CourseError(
                Note("worksheet_of_other_assignment", file=worksheet.file, unit=self._sitting)
            )

    def check_is_no_other_units(self, worksheet: Worksheet) -> None:
        """With no work here to vouch for it, it may repeat hand-ins that another sitting has."""
        if any(rows_of_its_own(self._people, self._sitting, worksheet)):
            return
        repeats = hand_ins_repeated(self._people, self._rows)
        for sitting, count in repeats.most_common(1):
            if count > repeats[self._sitting] and 2 * count > sum(bool(r.time) for r in self._rows):
                raise CourseError(
                    Note("worksheet_of_other_unit", file=worksheet.file, unit=sitting)
                )

    def known_id_of(self, row: Participant) -> str:
        """Whose row it surely is, if anyone's."""
        return self._exact.get(row.participant) or (
            self._directory.by_name(row.name, row.email, self._claimed) or ""
        )

    def id_of(self, row: Participant) -> str:
        """Whose row it is: someone known, or someone new, of whom the teacher may be asked."""
        if id := self._exact.get(row.participant):
            return id
        if not (row.name or row.email):
            return ""
        plan, stand_in = self._plan, self._stand_in(row)
        elsewhere = {id for id, number in self._numbers.items() if number != row.participant}
        others = self._claimed | (elsewhere if self._by_number else set())
        if stand_in:
            others.add(stand_in.id)
        is_alone = self._namesakes[name_key(row.name)] == 1 or not row.name
        if is_alone and (id := self._directory.by_name(row.name, row.email, others)):
            self._claimed.add(self._people[id].id)
            return id
        if stand_in:
            id = stand_in.id
            plan.names[id] = row.name, row.email
        else:
            is_shared = self._namesakes[name_key(row.name)] > 1 or plan.is_taken(row.name)
            id = plan.new_id(
                row.name, row.email, number=row.participant if is_shared and row.name else ""
            )
        newcomer = Identity(
            [row.name] if row.name else [], [row.email.casefold()] if row.email else [], True
        )
        plan.ask(
            id,
            plan.near(newcomer, (self._people[id] for id in self._people.persons.keys() - others)),
        )
        return id

    def _exactly(self, row: Participant) -> str | None:
        """By their email, or as the same participant of an earlier worksheet."""
        if id := self._directory.by_email(row.email):
            return id
        history = self._people.hand_ins.histories.get((self._sitting, row.participant))
        if history and history[-1].person and may_be(history[-1].name, row.name):
            return history[-1].person
        return self._directory.by_emails_start(row.email)

    def _stand_in(self, row: Participant) -> Person | None:
        """The person made for this row's work, if nothing else is known of them."""
        work = self._work_of(row)
        if work is None or (row.group and as_downloaded(row.group) in self._by_team):
            return None
        person = self._people.get(work.folder)
        is_bare = person and person.works == [work] and not (person.is_listed or person.emails)
        return person if is_bare else None


def _is_older(new: MoodleStatus, history: History, is_repeat: bool) -> bool:
    """`is_repeat` says that every row of its worksheet has been seen before."""
    held = history[-1]
    if _gist(new, False) == _gist(held, False):
        return False
    sheet, held_sheet = new.newest or _NEVER, held.newest or _NEVER
    time, held_time = new.time or _NEVER, held.time or _NEVER
    if is_repeat and held_sheet > _NEVER and sheet <= held_sheet:
        return True
    if time > held_time:
        return False
    # A hand-in time goes back only with a change of team, or when the work is withdrawn.
    if time < held_time and new.group == held.group and (new.time or sheet <= held_time):
        return True
    if sheet != held_sheet:
        return sheet < held_sheet
    # No date tells them apart. Drafts get sent, extensions granted and dates passed, not undone.
    steps = [(bool(s.handed_in), bool(s.own_due), s.is_overdue) for s in (new, held)]
    return sheet > _NEVER and time == held_time and steps[0] < steps[1]


def _gist(status: MoodleStatus, with_person: bool = True) -> MoodleStatus:
    """What it says, whenever it said it."""
    status = replace(status, import_id=0, newest=None)
    return status if with_person else replace(status, person="", account="", participant="")
