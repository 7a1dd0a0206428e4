"""Who takes part in an assignment, what each has handed in, and by when they had to."""

from dataclasses import dataclass
from datetime import UTC, datetime
from html import unescape
from typing import Any

from course.base.errors import CourseError
from course.base.fingerprint import digest
from course.base.notes import Note
from course.moodle.service.client import Moodle, RemoteFile, expecting_moodle, instant_at
from course.moodle.service.courses import Assignment

DEFAULT_TEAM = "Grupo predeterminado"  # Of everyone who is in no team, or in several.
_NO_ACCESS = "1"  # A warning's code.


@dataclass(frozen=True)
class HandIn:
    stamp: str  # Changes whenever the student does anything to it.
    time: datetime | None
    is_sent: bool
    files: tuple[RemoteFile, ...]


@dataclass(frozen=True)
class AssignmentRow:
    """One student's row in the assignment's table. A team's members share their hand-in."""

    user: int
    name: str  # Under blind marking, a label.
    number: str  # As in the assignment's downloads; empty if Moodle has given or shows none.
    team: str
    team_id: int
    attempt: int  # The latest, from 0.
    hand_in: HandIn | None
    extension: datetime | None


@dataclass(frozen=True)
class AssignmentTable:
    rows: list[AssignmentRow]
    shows_numbers: bool


@expecting_moodle()
def table_of(moodle: Moodle, assignment: Assignment) -> AssignmentTable:
    submissions, participants = _submissions(moodle, assignment), _participants(moodle, assignment)
    if assignment.is_blind and any(one["recordid"] < 0 for one in participants):
        participants = _participants(moodle, assignment)  # Being asked made Moodle number them.
    mapped = moodle.call("mod_assign_get_user_mappings", assignmentids=[assignment.id])
    numbers = {one["userid"]: one["id"] for one in _listed(mapped, "mappings")}
    numbers |= {one["id"]: one["recordid"] for one in participants if one["recordid"] > 0}
    flags = moodle.call("mod_assign_get_user_flags", assignmentids=[assignment.id])
    extensions = {one["userid"]: one["extensionduedate"] for one in _listed(flags, "userflags")}

    rows = []
    for one in participants:
        user, submission = one["id"], submissions.get(_owner_of(one, assignment))
        attempt = submission["attemptnumber"] if submission else 0
        if submission and submission["status"] == "reopened":
            submission = _last_sent(moodle, assignment, user)
        team = unescape(one.get("groupname", DEFAULT_TEAM)) if assignment.is_for_teams else ""
        row = AssignmentRow(
            user=user,
            # Moodle's own label holds the real name too, for those who may see it.
            name=f"Participante {numbers[user]}" if assignment.is_blind else one["fullname"],
            number=str(numbers.get(user, "")),
            team=team,
            team_id=one.get("groupid", 0),
            attempt=attempt,
            hand_in=_hand_in(submission) if submission else None,
            extension=instant_at(extensions.get(user)),
        )
        rows.append(row)
    return AssignmentTable(rows, shows_numbers=not _is_denied(mapped))


@expecting_moodle()
def stamps_since(
    moodle: Moodle, assignment: Assignment, since: datetime | None
) -> dict[str, list[int]]:
    """Of each hand-in with files that has changed since then, with the users whose it is."""
    seconds = int(since.replace(tzinfo=UTC).timestamp()) if since else 0
    submissions = _submissions(moodle, assignment, seconds)
    stamps: dict[str, list[int]] = {}
    for one in _participants(moodle, assignment) if submissions else []:
        submission = submissions.get(_owner_of(one, assignment))
        if submission and (hand_in := _hand_in(submission)) and hand_in.files:
            stamps.setdefault(hand_in.stamp, []).append(one["id"])
    return stamps


@expecting_moodle()
def due_date_of(moodle: Moodle, assignment: Assignment, user: int) -> datetime | None:
    """With any exception for them or their group, but no extension.

    Moodle refuses for whoever a filter, left on by the teacher, hides from its own table.
    """
    found = moodle.call("mod_assign_get_participant", assignid=assignment.id, userid=user)
    return instant_at(found["duedate"])


def files_in(plugins: list[dict[str, Any]]) -> tuple[RemoteFile, ...]:
    """Of a submission, or of its feedback."""
    return tuple(
        RemoteFile(file["filepath"], file["filename"], file["filesize"], file["fileurl"])
        for plugin in plugins
        if plugin["type"] == "file"
        for area in plugin.get("fileareas", [])
        for file in area.get("files", [])
    )


def _participants(moodle: Moodle, assignment: Assignment) -> list[dict[str, Any]]:
    def of_group(group: int) -> list[dict[str, Any]]:
        asked = {"assignid": assignment.id, "groupid": group, "filter": "", "onlyids": True}
        return moodle.call("mod_assign_list_participants", **asked)

    if everyone := of_group(0):
        return everyone
    # A teacher who is kept to their own groups is given nobody unless they name one.
    allowed = moodle.call("core_group_get_activity_allowed_groups", cmid=assignment.module)
    found = {one["id"]: one for group in allowed["groups"] for one in of_group(group["id"])}
    return list(found.values())


def _submissions(
    moodle: Moodle, assignment: Assignment, since: int = 0
) -> dict[tuple[int, int], dict[str, Any]]:
    """The latest attempts, by user and group."""
    reply = moodle.call("mod_assign_get_submissions", assignmentids=[assignment.id], since=since)
    if _is_denied(reply):
        raise CourseError(Note("moodle_not_teacher", user=moodle.user_name))
    return {(one["userid"], one["groupid"]): one for one in _listed(reply, "submissions")}


def _owner_of(participant: dict[str, Any], assignment: Assignment) -> tuple[int, int]:
    return (0, participant.get("groupid", 0)) if assignment.is_for_teams else (participant["id"], 0)


def _last_sent(moodle: Moodle, assignment: Assignment, user: int) -> dict[str, Any] | None:
    """An attempt that was reopened is empty until they begin it, so the one before stands."""
    status = moodle.call("mod_assign_get_submission_status", assignid=assignment.id, userid=user)
    earlier = [one["submission"] for one in status.get("previousattempts", [])]
    begun = [one for one in earlier if one["status"] != "reopened"]
    return max(begun, key=lambda one: one["attemptnumber"], default=None)


def _hand_in(submission: dict[str, Any]) -> HandIn | None:
    files, is_sent = files_in(submission["plugins"]), submission["status"] == "submitted"
    if not (files or is_sent):
        return None
    changed = submission["timemodified"]
    stamp = digest(submission["id"], changed, sorted((f.folder, f.name, f.size) for f in files))
    return HandIn(stamp[:16], instant_at(changed), is_sent, files)


def _listed(reply: dict[str, Any], key: str) -> list[dict[str, Any]]:
    return [one for assignment in reply["assignments"] for one in assignment[key]]


def _is_denied(reply: dict[str, Any]) -> bool:
    return any(warning["warningcode"] == _NO_ACCESS for warning in reply.get("warnings", []))
