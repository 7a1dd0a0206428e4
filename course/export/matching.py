"""Ties each row of a worksheet to the submission that is that student's, or to none."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from course.export.worksheet import Line, plain
from course.intake import Sender


@dataclass(frozen=True)
class Candidate:
    student: str
    name: str
    email: str
    sender: Sender | None

    @property
    def is_from_moodle(self) -> bool:
        return self.sender is not None and self.sender.lms == "moodle"


@dataclass(frozen=True)
class Match:
    line: Line
    candidate: Candidate
    as_team: bool = False


def match_lines(lines: list[Line], candidates: list[Candidate]) -> list[Match]:
    by_participant = {c.sender.participant: c for c in candidates if c.sender and c.is_from_moodle}
    teams = {plain(c.name): c for c in by_participant.values()}
    others = [c for c in candidates if not c.is_from_moodle]
    bearers = Counter(_words(line["name"]) for line in lines)
    matches = []
    for line in lines:
        own = by_participant.get(line.participant)
        if own and _may_be_the_same(own.name, line["name"]):
            matches.append(Match(line, own))
        elif team := teams.get(plain(line["group"])):
            matches.append(Match(line, team, as_team=True))
        elif found := _by_email_or_name(line, others, bearers):
            matches.append(Match(line, found))
    claims = Counter(match.candidate for match in matches)
    return [match for match in matches if match.as_team or claims[match.candidate] == 1]


def _may_be_the_same(in_archive: str, in_worksheet: str) -> bool:
    """A team's number can equal some participant's, so a number alone proves nothing."""
    archived, listed = _words(in_archive), _words(in_worksheet)
    is_blind = not listed or any(word.startswith("particip") for word in archived)
    # Moodle may put the username first, and Excel turns letters that it cannot save into "?".
    return is_blind or "?" in in_worksheet or 2 * len(archived & listed) > len(listed)


def _by_email_or_name(
    line: Line, candidates: list[Candidate], bearers: Mapping[frozenset[str], int]
) -> Candidate | None:
    email, name = line["email"].casefold(), _words(line["name"])
    accounts = {email, email.partition("@")[0]} - {""}
    found = [c for c in candidates if accounts & {c.email.casefold(), c.student.casefold()}]
    if not found and name and bearers[name] == 1:
        found = [c for c in candidates if _words(c.name) == name]
    return found[0] if len(found) == 1 else None


def _words(name: str) -> frozenset[str]:
    # Moodle drops apostrophes from file names.
    return frozenset(re.findall(r"[^\W_]+", re.sub("['’]", "", plain(name))))
