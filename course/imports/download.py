"""Plans which folder of submitted/ each sender's work goes to."""

from collections import Counter
from pathlib import PurePath

from course.base.errors import CourseError
from course.base.notes import Note
from course.imports.directory import Directory, name_key
from course.imports.plan import Plan
from course.imports.worksheet import numbers_in
from course.marks.facts import MoodleStatus, Resemblance
from course.marks.result.hand_ins import may_be
from course.marks.result.people import Person
from course.moodle.worksheet import Line
from course.people.forgotten import trace_of_account, trace_of_name
from course.people.likeness import Identity
from course.people.names import as_downloaded, fold, is_anonymous, safe_name
from course.people.sender import Sender


def admitted(
    plan: Plan, senders: list[Sender], lines: list[Line], erased: list[Line]
) -> list[Sender]:
    """Less those who were erased. `erased` are their rows among a worksheet's `lines`."""
    from_moodle = [sender for sender in senders if sender.lms == "moodle"]
    numbered, groups = (
        {ln.participant: ln for ln in lines},
        {as_downloaded(ln["group"]) for ln in lines},
    )
    rows = {
        sender: line
        for sender in from_moodle
        if (line := numbered.get(sender.participant)) and may_be(sender.name, line["name"])
    }
    if (
        lines
        and from_moodle
        and not (rows or groups & {as_downloaded(s.name) for s in from_moodle})
    ):
        raise CourseError(Note("another_worksheet"))
    twins = [s.name for s in from_moodle if s not in rows and plan.is_borne(s.name)]
    if twins := [name for name in twins if plan.forgotten.keeps_out({trace_of_name(name)})]:
        raise CourseError(Note("namesake_erased", names=twins))
    kept = [
        sender
        for sender in senders
        if rows.get(sender) not in erased
        and plan.admits(
            sender.name, rows[sender]["email"] if sender in rows else "", trace_of_account(sender)
        )
    ]
    if len(kept) < len(senders):
        plan.notes.append(Note("erased_left_out", count=len(senders) - len(kept)))
    return kept


def plan_folders(plan: Plan, senders: list[Sender], origin: PurePath) -> dict[Sender, str]:
    """A sender who matches nobody exactly gets a new id, and a question if they are near anyone."""
    sitting, people = plan.entry.part, plan.look_again()
    placer = _Placer(plan, senders)
    folders: dict[Sender, str] = {}
    for find in (placer.by_account, placer.by_name):
        for sender in senders:
            if sender not in folders and (folder := find(sender)) and folder not in placer.filled:
                folders[sender] = folder
                placer.fill(folder)

    new = [sender for sender in senders if sender not in folders]
    if 2 * sum(map(placer.is_renumbered, new)) > len(senders):
        raise CourseError(Note("download_of_other_assignment", origin=origin, unit=sitting))
    others = [person for id, person in people.persons.items() if id not in placer.claimed]
    strangers = []
    for sender in new:
        folders[sender] = id = placer.new_folder(sender)
        if not (placer.is_team(sender) or is_anonymous(sender.name)):
            plan.ask(
                id, near := plan.near(Identity([sender.name], [], sender.lms != "plain"), others)
            )
            if sender.lms == "moodle" and not (near or placer.status_of(sender)):
                strangers.append(id)
    # Moodle names a team's work as it does a student's, and only its worksheet tells which it is.
    if people.persons and 2 * len(strangers) > len(senders):
        plan.add(*(Resemblance(person=id) for id in strangers))
    return folders


class _Placer:
    def __init__(self, plan: Plan, senders: list[Sender]) -> None:
        self._plan, self._people, self._sitting = plan, plan.people, plan.entry.part
        self._directory, self._numbers = (
            Directory(plan.people),
            numbers_in(plan.people, self._sitting),
        )
        self._namesakes = Counter(name_key(sender.name) for sender in senders)
        hand_ins = plan.people.hand_ins
        rows = (history[-1] for (s, _), history in hand_ins.histories.items() if s == self._sitting)
        self._teams = {as_downloaded(status.group) for status in rows} - {""}
        self._here: dict[tuple[str, str], list[tuple[Sender, str]]] = {}
        self._accounts: dict[tuple[str, str, str], str] = {}
        for (sitting, folder), work in hand_ins.works.items():
            if work.sender and sitting == self._sitting:
                self._here.setdefault(_number_of(work.sender), []).append((work.sender, folder))
            if work.sender and work.sender.lms != "moodle":
                self._accounts[_account_of(work.sender)] = folder
        self.filled: set[str] = set()
        self.claimed: set[str] = set()  # The people who have a sender.

    def fill(self, folder: str) -> None:
        self.filled.add(folder)
        owners = self._people.owners.get((self._sitting, folder), [folder])
        self.claimed.update(person.id for person in map(self._people.get, owners) if person)

    def is_team(self, sender: Sender) -> bool:
        return sender.lms == "moodle" and as_downloaded(sender.name) in self._teams

    def status_of(self, sender: Sender) -> MoodleStatus | None:
        if sender.lms != "moodle" or self.is_team(sender):
            return None
        history = self._people.hand_ins.history_of_sender(self._sitting, sender)
        return history[-1] if history else None

    def by_account(self, sender: Sender) -> str | None:
        """The folder of the same sender's earlier work, or that of their row in the worksheet."""
        for earlier, folder in self._here.get(_number_of(sender), []):
            if sender.account or may_be(earlier.name, sender.name):
                return folder
        if (status := self.status_of(sender)) and status.person:
            return self._folder_of(status.person)
        id = self._accounts.get(_account_of(sender))
        return self._folder_of(id) if id and self._people.get(id) else None

    def by_name(self, sender: Sender) -> str | None:
        """A Moodle sender whose number the worksheet gives to someone has been placed already."""
        status = self.status_of(sender)
        if self.is_team(sender) or is_anonymous(sender.name) or (status and status.person):
            return None
        id = None
        if sender.lms == "plain":
            id = self._directory.by_id(sender.name) or self._directory.by_login(sender.name)
        if id is None and self._namesakes[name_key(sender.name)] == 1:
            bearers = self._directory.bearers(sender.name)
            taken = {
                p.id for p, _ in bearers if p.id in self.claimed or self._is_another(p, sender)
            }
            id = self._directory.by_name(sender.name, "", taken)
        return self._folder_of(id) if id else None

    def is_renumbered(self, sender: Sender) -> bool:
        """Whether someone of that name is in this sitting's assignment under another number."""
        bearers = (person for person, _ in self._directory.bearers(sender.name))
        is_unlisted = sender.lms == "moodle" and not self.status_of(sender)
        return is_unlisted and any(
            p.id not in self.claimed and self._is_another(p, sender) for p in bearers
        )

    def new_folder(self, sender: Sender) -> str:
        is_shared = self._namesakes[name_key(sender.name)] > 1 or self._plan.is_taken(sender.name)
        number = sender.participant if is_shared and sender.lms != "plain" else ""
        return self._plan.new_id(sender.name, number=number)

    def _is_another(self, person: Person, sender: Sender) -> bool:
        """Whether the same LMS knows that person by another number."""
        if sender.lms == "moodle":
            return self._numbers.get(person.id, sender.participant) != sender.participant
        senders = (work.sender for work in person.works if work.sender)
        return any(s.lms == sender.lms and s.account != sender.account for s in senders)

    def _folder_of(self, id: str) -> str | None:
        """Where their own work is, or their id, unless someone else's work has taken it."""
        works = self._people.works.get((self._sitting, self._people[id].id), [])
        own = [w.folder for w in works if (w.sitting, w.folder) not in self._people.hand_ins.teams]
        if own:
            return id if id in own else own[0]
        is_free = (self._sitting, id) not in self._people.owners and id == safe_name(id)
        return id if is_free else None


def _number_of(sender: Sender) -> tuple[str, str]:
    return sender.lms, sender.participant or sender.user


def _account_of(sender: Sender) -> tuple[str, str, str]:
    return sender.lms, sender.participant, "" if sender.account else fold(sender.name)
