"""Sends a unit's marks back to Moodle: the teacher's worksheet filled in, and the feedback ZIP."""

import io
import itertools
import logging
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from nbgrader import api

from course.export.matching import Candidate, Match, match_lines
from course.export.worksheet import Line, Worksheet, read_worksheet
from course.gradebook.entering import enrol
from course.gradebook.rows import Row
from course.model.errors import CourseError
from course.model.folder import CourseFolder
from course.model.unit import Unit
from course.model.writing import write_files
from course.pages.publishing import page_path, refresh
from course.people.emails import settle_identities
from course.people.names import safe_name
from course.people.roster import student_names
from course.people.sender import read_sender

log = logging.getLogger(__name__)
_OUR_COMMENT = re.compile(
    r"\s*Nota(?: provisional)?: [\d.]+ de [\d.]+\. La corrección va adjunta\."
)


@dataclass
class Sent:
    worksheet: Path
    feedback: Path
    filled: int = 0
    has_teams: bool = False
    moved: list[str] = field(default_factory=list)
    # Who the teacher should know about, by reason.
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))


def export_to_moodle(
    course: CourseFolder,
    gradebook: api.Gradebook,
    unit: Unit,
    worksheet: Worksheet,
    output: Path,
    provisional: bool,
) -> Sent:
    sent = Sent(*_free_names(output, unit, worksheet))
    if "comment" not in worksheet.lines[0].columns:
        log.warning("The worksheet has no column for feedback comments, so none were written.")
    matches = match_lines(worksheet.lines, _candidates(course, gradebook, unit))
    if not matches:
        raise CourseError(
            f"No row of this worksheet belongs to a graded submission of {unit.name}. "
            "Use the worksheet of the Moodle assignment that the download came from."
        )
    for own in (m for m in matches if m.candidate.is_from_moodle and not m.as_team):
        enrol(gradebook, own.candidate.student, own.line["name"])  # Blind marking hid it.
    if unproven := sum(m.as_team or not m.candidate.is_from_moodle for m in matches):
        doubt = f"Check that the worksheet is {unit.name}'s. Rows matched by name or team alone"
        sent.remarks[doubt].append(str(unproven))
    emails = {m.candidate.student: m.line["email"] for m in matches if not m.as_team}
    emails = {student: email for student, email in emails.items() if "@" in email}
    sent.moved = settle_identities(course, gradebook, unit.name, emails)
    candidates = _candidates(course, gradebook, unit)
    by_line = {match.line.number: match for match in match_lines(worksheet.lines, candidates)}
    rows = {row.student: row for row in refresh(course, gradebook, unit)}

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for line in worksheet.lines:
            match = by_line.get(line.number)
            row = rows[match.candidate.student] if match else None
            if reason := _why_withheld(match, row, provisional):
                kept = f", who keeps Moodle's {line['grade']}" if line["grade"] else ""
                sent.remarks[reason].append(line.label + kept)
            elif match and row:
                _fill(line, row, sent)
                _attach(archive, course, unit, match, sent)
    matched = {match.candidate for match in by_line.values()}
    for candidate in (c for c in candidates if c not in matched):
        sent.remarks["Not sent, as no row of the worksheet is surely theirs"].append(
            candidate.student
        )
    files = {sent.worksheet.name: worksheet.encode(), sent.feedback.name: buffer.getvalue()}
    write_files(output, files)
    return sent


def _free_names(output: Path, unit: Unit, worksheet: Worksheet) -> tuple[Path, Path]:
    """The two files' names. An earlier export is replaced only if this one covers its students."""
    covered, suffix = {line.participant for line in worksheet.lines}, ""
    for number in itertools.count(2):
        sheet = output / f"{unit.name}-worksheet{suffix}.csv"
        try:
            if {line.participant for line in read_worksheet(sheet).lines} <= covered:
                break
        except CourseError:
            break
        suffix = f"-{number}"
    return sheet, output / f"{unit.name}-feedback{suffix}.zip"


def _candidates(course: CourseFolder, gradebook: api.Gradebook, unit: Unit) -> list[Candidate]:
    names = student_names(gradebook)
    emails = {student.id: student.email for student in gradebook.students}
    candidates = []
    for student, folder in course.submissions(unit.name).items():
        if student not in names:
            raise CourseError(f"{student} is not graded yet. Run `course grade {unit.name}` first.")
        sender = read_sender(folder)
        name = sender.name if sender else names[student]
        candidates.append(Candidate(student, name, emails[student] or "", sender))
    return candidates


def _why_withheld(match: Match | None, row: Row | None, provisional: bool) -> str | None:
    if match is None or row is None:
        return "Left blank, as no submission matches their row"
    if match.candidate.is_from_moodle and not match.line.is_handed_in:
        return f"Left blank, as their status in Moodle is '{match.line['status'].split(' - ')[0]}'"
    if row.status == "unreadable":
        return "Left blank, as their work is unreadable"
    if row.score is None:
        return "Left blank until you run `course grade` again"
    if row.status == "needs_review" and not provisional:
        return "Left blank until you review them (--provisional sends them now)"
    if match.line["changeable"].casefold() == "no":
        return "Left as it was, as Moodle has locked their grade"
    return None


def _fill(line: Line, row: Row, sent: Sent) -> None:
    score = row.score or 0.0
    if score > row.max_score:
        sent.remarks["Capped at the maximum, as Moodle skips a higher grade"].append(line.label)
    share = min(max(score / row.max_score, 0), 1) if row.max_score else 0
    earlier, line["grade"] = line["grade"], f"{share * line.maximum:.2f}"
    if not float(line["grade"]):
        sent.remarks["Check their 0 after the upload, as Moodle may drop it"].append(line.label)
    if earlier and _digits(earlier) != _digits(line["grade"]):
        change = f"{line.label}, {earlier} to {line['grade']}"
        sent.remarks["Changed from the grade that Moodle has"].append(change)
    kind = "Nota provisional" if row.status == "needs_review" else "Nota"
    ours = f"{kind}: {round(score, 2):g} de {row.max_score:g}. La corrección va adjunta."
    line["comment"] = f"{_OUR_COMMENT.sub('', line['comment'])} {ours}".strip()
    sent.filled += 1


def _digits(grade: str) -> str:
    """The same for 7,5 and 7.50."""
    return re.sub(r"\.0*$|(\.\d*?)0+$", r"\1", grade.replace(",", "."))


def _attach(
    archive: zipfile.ZipFile, course: CourseFolder, unit: Unit, match: Match, sent: Sent
) -> None:
    line, sender = match.line, match.candidate.sender
    if sender and match.candidate.is_from_moodle:
        name, number = sender.name, sender.participant
    else:
        name, number = line["name"] or line["identifier"], line.participant
    if not number:
        reason = "Send their page yourself, as Moodle takes no feedback file for the default team"
        sent.remarks[reason].append(line.label)
        return
    sent.has_teams |= match.as_team
    # Moodle takes the second field for the id, and skips entries that start with . or ~.
    name = safe_name(name).replace("_", " ").lstrip(".~ ")
    for master in unit.masters:
        entry = f"{name}_{number}_assignsubmission_file/correccion-{master.name}.html"
        page = page_path(course, match.candidate.student, unit.name, master.name)
        if not page.is_file():
            raise CourseError(f"{page} is missing. Run `course grade {unit.name}` to write it.")
        if entry not in archive.NameToInfo:  # A team shares one entry.
            archive.write(page, entry)
