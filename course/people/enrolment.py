"""Takes in Moodle's worksheet: who is who, who is enrolled, in which group, and who was late."""

import unicodedata
from collections import Counter
from dataclasses import asdict

from nbgrader.api import Gradebook

from course.base import fingerprint
from course.base.dates import read_date
from course.base.errors import CourseError
from course.base.facts import Facts
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.people.emails import settle_identities
from course.people.listing import listing_of
from course.people.matching import Candidate, Match, match_lines
from course.people.names import is_anonymous, words
from course.people.roster import Roster, enrol, student_names, unsettled_namesakes
from course.people.sender import read_sender
from course.people.worksheet import Line


def candidates_of(course: CourseFolder, gradebook: Gradebook, unit: str) -> list[Candidate]:
    """Everyone with work for the unit."""
    names = student_names(gradebook)
    emails = {student.id: student.email or "" for student in gradebook.students}
    senders = {student: read_sender(folder) for student, folder in course.submissions(unit).items()}
    return [
        Candidate(id, sender.name if sender else names.get(id, id), emails.get(id, ""), sender)
        for id, sender in senders.items()
    ]


def identify(
    course: CourseFolder, gradebook: Gradebook, unit: str, lines: list[Line]
) -> tuple[list[Match], list[Note]]:
    """Tie each row to its submission, having moved any work that emails show to be another's."""
    matches = match_lines(lines, candidates_of(course, gradebook, unit))
    for match in matches:
        is_own = match.candidate.is_from_moodle and not match.as_team
        name = match.line["name"] if is_own else match.candidate.name  # Blind marking hid it.
        enrol(gradebook, match.candidate.student, name)
    emails = {m.candidate.student: m.line["email"] for m in matches if not m.as_team}
    emails = {student: email for student, email in emails.items() if "@" in email}
    moved = settle_identities(course, gradebook, unit, emails)
    return match_lines(lines, candidates_of(course, gradebook, unit)), moved


def take_worksheet(
    course: CourseFolder, gradebook: Gradebook, unit: str, lines: list[Line]
) -> list[Note]:
    """Record what each row says. Returns what the teacher should know."""
    matches, notes = identify(course, gradebook, unit, lines)
    if not matches:
        raise CourseError(Note("another_worksheet"))
    by_line, roster = {match.line.number: match for match in matches}, Roster(gradebook)
    bearers = Counter(words(line["name"]) for line in lines)
    for line in lines:
        if match := by_line.get(line.number):
            record_match(course, gradebook, unit, match)
        is_named = line["name"] and not is_anonymous(line["name"])
        if (match and not match.as_team) or not is_named:
            continue
        found = roster.find(line["name"], line["email"], bearers[words(line["name"])] == 1)
        student = roster.admit(found, line["name"], line["email"])
        if not (course.submitted / student / unit).is_dir():
            team = match.candidate.student if match else ""
            Facts(gradebook, "listed", unit).set(asdict(listing_of(line, team=team)), student)
        if not (match and Facts(gradebook, "group").get(student)):  # A team is a lesser group.
            _record_group(gradebook, line, student)
    times = (match.line["time"] for match in matches)
    if unread := [time for time in times if time.strip("-") and not read_date(time)]:
        notes.append(Note("dates_not_read", count=len(unread), example=unread[0][:60]))
    gradebook.db.commit()
    if unsettled := unsettled_namesakes(gradebook):
        notes.append(Note("namesakes_unsettled", students=unsettled))
    return notes


def record_match(course: CourseFolder, gradebook: Gradebook, unit: str, match: Match) -> None:
    """Keep what the row says of the submission that is there now. The caller commits."""
    student = match.candidate.student
    if match.candidate.is_from_moodle or match.line.is_handed_in:  # Else it came another way.
        work = fingerprint.of_submission(course.submitted / student / unit)
        facts, now = Facts(gradebook, "listed", unit), listing_of(match.line, work)
        before = facts.get(student) or asdict(now)
        # New work would have a new date: this worksheet is from before it.
        if not (now.time and now.time <= before["time"] and work != before["work"]):
            facts.set(asdict(now), student)
    if not match.as_team:
        _record_group(gradebook, match.line, student)


def _record_group(gradebook: Gradebook, line: Line, student: str) -> None:
    if line["group"]:
        Facts(gradebook, "group").set(unicodedata.normalize("NFC", line["group"]), student)
