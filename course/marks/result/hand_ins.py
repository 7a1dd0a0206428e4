"""Ties each piece of work to the rows of Moodle's assignments that are about it."""

from collections import defaultdict

from course.marks.facts import MoodleStatus, Work
from course.marks.record import Place, Record
from course.people.names import agree, as_downloaded, is_anonymous
from course.people.sender import Sender

History = list[MoodleStatus]  # One participant's rows, oldest first.


class HandIns:
    """All ids here are as they were stored, before any merging."""

    def __init__(self, record: Record) -> None:
        self.works = {(work.sitting, work.folder): work for work in record[Work]}
        self.histories: dict[Place, History] = defaultdict(list)  # By sitting and participant.
        self.latest: dict[Place, MoodleStatus] = {}  # By sitting and id.
        self._numbers = {
            (status.sitting, status.person): status.participant
            for status in record[MoodleStatus]
            if status.person and status.participant
        }
        self._by_account: dict[Place, History] = {}
        for status in record[MoodleStatus]:
            (history := self.histories[self._place_of(status)]).append(status)
            if status.account:
                self._by_account[status.sitting, status.account] = history
        self._members: dict[Place, list[History]] = defaultdict(list)
        in_order = sorted(self.histories.values(), key=lambda history: history[-1].import_id)
        for status in (history[-1] for history in in_order if history[-1].person):
            self.latest[status.sitting, status.person] = status
        for history in in_order:
            status = history[-1]
            if status.group and self.latest.get((status.sitting, status.person), status) is status:
                in_this_team = [row for row in history if row.group == status.group]
                self._members[status.sitting, as_downloaded(status.group)].append(in_this_team)

        self.teams: set[Place] = set()
        self.about: dict[Place, list[History]] = {}
        self.holders: dict[Place, list[str]] = {}  # Whose each work is.
        for place, work in self.works.items():
            self.about[place] = histories = self._histories_of(work)
            self.holders[place] = [h[-1].person for h in histories if h[-1].person] or [work.folder]
        self.sittings_with_teams = {sitting for sitting, _ in self.teams}

    def history_of(self, status: MoodleStatus) -> History:
        """A participant's rows from before their number was known are theirs too."""
        numberless = self.histories.get((status.sitting, f"@{status.person}"), [])
        return self.histories.get(self._place_of(status), numberless)

    def team_left(self, now: MoodleStatus) -> str:
        """The team that they were in when it, or their present one, had already handed in."""
        if now.sitting not in self.sittings_with_teams:
            return ""
        for row in reversed(self.history_of(now)):
            had_handed_in = row.time or (now.time and row.newest and now.time <= row.newest)
            # With the same date, it is the same team under a new name.
            if row.group and row.group != now.group and row.time != now.time and had_handed_in:
                return row.group
        return ""

    def history_of_sender(self, sitting: str, sender: Sender) -> History:
        """Of someone who is no team."""
        if history := self._by_account.get((sitting, sender.user)):
            return history
        history = self.histories.get((sitting, sender.participant), [])
        return history if history and may_be(sender.name, history[-1].name) else []

    def _histories_of(self, work: Work) -> list[History]:
        if not (work.sender and work.sender.lms == "moodle"):
            return []
        # Teams come first, as a team's number can equal some participant's.
        if members := self._members.get((work.sitting, as_downloaded(work.sender.name))):
            self.teams.add((work.sitting, work.folder))
            return members
        history = self.history_of_sender(work.sitting, work.sender)
        return [history] if history else []

    def _place_of(self, status: MoodleStatus) -> Place:
        number = status.participant or self._numbers.get((status.sitting, status.person))
        return status.sitting, number or f"@{status.person or status.group}"


def may_be(one: str, other: str) -> bool:
    """Whether two names under one participant's number can be the same person's."""
    return not (one and other) or agree(one, other) or is_anonymous(one) or is_anonymous(other)
