"""Ties each row of a worksheet to the submission that is that student's, or to none."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from course.people.names import agree, as_downloaded, is_anonymous, words
from course.people.sender import Sender
from course.people.worksheet import Line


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
    groups = {as_downloaded(line["group"]) for line in lines} - {""}
    by_participant: dict[str, list[Candidate]] = defaultdict(list)
    teams: dict[str, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        if candidate.sender and candidate.is_from_moodle:
            # A team's number can equal some participant's.
            if (team_name := as_downloaded(candidate.name)) in groups:
                teams[team_name].append(candidate)
            else:
                by_participant[candidate.sender.participant].append(candidate)
    by_account: dict[str, set[Candidate]] = defaultdict(set)
    by_name: dict[frozenset[str], set[Candidate]] = defaultdict(set)
    for other in (candidate for candidate in candidates if not candidate.is_from_moodle):
        by_name[words(other.name)].add(other)
        for account in filter(None, [other.email, other.student]):
            by_account[account.casefold()].add(other)
    bearers = Counter(words(line["name"]) for line in lines)
    matches = []
    for line in lines:
        own = [c for c in by_participant[line.participant] if _may_be(c.name, line["name"])]
        team = teams[as_downloaded(line["group"])]
        if len(own) == 1:
            matches.append(Match(line, own[0]))
        elif len(team) == 1:
            matches.append(Match(line, team[0], as_team=True))
        else:
            email, name = line["email"].casefold(), words(line["name"])
            found = by_account[email] | by_account[email.partition("@")[0]]
            if not found and name and bearers[name] == 1:
                found = by_name[name]
            matches += [Match(line, only) for only in found if len(found) == 1]
    claims = Counter(match.candidate for match in matches)
    return [match for match in matches if match.as_team or claims[match.candidate] == 1]


def _may_be(archived: str, listed: str) -> bool:
    return not listed or is_anonymous(archived) or is_anonymous(listed) or agree(archived, listed)
