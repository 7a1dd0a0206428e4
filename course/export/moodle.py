"""Sends a unit's marks back to Moodle: the teacher's worksheet filled in, and the feedback ZIP."""

import html
import io
import itertools
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from nbgrader import api

from course.base import fingerprint
from course.base.atomic import write_files
from course.base.errors import CourseError
from course.base.facts import Facts
from course.base.folder import CourseFolder
from course.base.log import write_entry
from course.base.notes import Note
from course.gradebook.rows import Row
from course.gradebook.standing import counting_rows, sittings_of
from course.notebook.unit import Unit
from course.pages.publishing import page_path, refresh
from course.pages.questions import labels_of
from course.people.enrolment import candidates_of, identify, record_match
from course.people.listing import listing_of, read_listings
from course.people.matching import Match
from course.people.names import safe_name
from course.people.roster import Roster, student_names
from course.people.worksheet import Line, Worksheet, read_worksheet

_OUR_COMMENT = re.compile(
    r"\s*Nota(?: provisional)?: [\d.]+ de [\d.]+\. .*?La corrección va adjunta\.", re.S
)


@dataclass
class Sent:
    worksheet: Path = Path()
    feedback: Path = Path()
    rows: int = 0
    filled: int = 0
    has_teams: bool = False
    moved: list[Note] = field(default_factory=list)
    # Who the teacher should know about, by the code of the reason.
    people: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    warnings: list[Note] = field(default_factory=list)

    @property
    def remarks(self) -> list[Note]:
        return self.warnings + [
            Note(why, people="; ".join(who)) for why, who in self.people.items()
        ]


def export_to_moodle(
    course: CourseFolder,
    gradebook: api.Gradebook,
    unit: Unit,
    worksheet: Worksheet,
    output: Path,
    provisional: bool,
    only: set[str] | None = None,
) -> Sent:
    """Each row gets the mark that counts, be the worksheet the unit's or its resit's.

    With `only`, the rows of all other students are left out.
    """
    sent = Sent()
    sent.warnings += [Note("no_comment_column")] * ("comment" not in worksheet.lines[0].columns)
    by_line = _match(course, gradebook, unit, worksheet, sent)
    rows = {row.student: row for row in counting_rows(course, gradebook, unit, refresh)}
    roster, buffer, kept = Roster(gradebook), io.BytesIO(), []
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for line in worksheet.lines:
            match, sitting = by_line.get(line.number, (None, unit))
            listed = roster.find(line["name"], line["email"]) or ""
            row = rows.get(listed)
            if match and not (match.as_team and row and row.score is not None):
                row = rows[match.candidate.student]
            if only is not None and not only & {listed, row and row.student}:
                continue
            kept.append(line)
            accepted = Facts(gradebook, "accepted", sitting.name).get(row.student) if row else None
            if reason := _why_withheld(line, match, row, provisional, accepted is not None):
                has = f" [Moodle: {line['grade']}]" if line["grade"] else ""
                status = f", {line['status'].split(' - ')[0]}" * (reason == "blank_not_handed_in")
                sent.people[reason].append(line.label + status + has)
            elif row:
                _fill(line, row, sent, labels_of(unit))
                _note_as_sent(gradebook, row)
                if match:
                    _attach(archive, course, sitting, match, sent)
    sent.rows, sheet = len(kept), Worksheet(worksheet.header, kept).encode()
    sent.worksheet, sent.feedback = _free_names(output, unit, kept)
    write_files(output, {sent.worksheet.name: sheet, sent.feedback.name: buffer.getvalue()})
    gradebook.db.commit()
    return sent


def _match(
    course: CourseFolder, gradebook: api.Gradebook, unit: Unit, worksheet: Worksheet, sent: Sent
) -> dict[int, tuple[Match, Unit]]:
    """By row number, the submission that it is for, and its sitting."""
    by_line: dict[int, tuple[Match, Unit]] = {}
    others: set[str] = set()
    for sitting in sittings_of(gradebook, unit):
        if new := sorted(course.submissions(sitting.name).keys() - student_names(gradebook)):
            raise CourseError(Note("not_graded_yet", student=new[0], unit=unit.name))
        matches, moved = identify(course, gradebook, sitting.name, worksheet.lines)
        sent.moved += moved
        by_line |= {match.line.number: (match, sitting) for match in matches}
        if matches:
            others |= {c.student for c in candidates_of(course, gradebook, sitting.name)}
        _take_lateness(course, gradebook, sitting.name, matches, sent)
    if not by_line:
        raise CourseError(Note("worksheet_of_nobody", unit=unit.name))
    matches = [match for match, _ in by_line.values()]
    if unproven := sum(m.as_team or not m.candidate.is_from_moodle for m in matches):
        sent.warnings.append(Note("matched_by_name", unit=unit.name, count=unproven))
    if others := others - {match.candidate.student for match in matches}:
        sent.people["without_a_row"] = sorted(others)
    return by_line


def _take_lateness(
    course: CourseFolder, gradebook: api.Gradebook, unit: str, matches: list[Match], sent: Sent
) -> None:
    """For work that was graded without a worksheet."""
    listings = read_listings(gradebook, unit)
    for match in (m for m in matches if m.candidate.is_from_moodle and m.line.is_handed_in):
        known = listings.get(student := match.candidate.student)
        if not known or known.work != fingerprint.of_submission(course.submitted / student / unit):
            record_match(course, gradebook, unit, match)
        elif known.time and listing_of(match.line).time > known.time:
            sent.people["changed_in_moodle"].append(match.line.label)


def _note_as_sent(gradebook: api.Gradebook, row: Row) -> None:
    facts = Facts(gradebook, "sent", row.unit)
    if facts.get(row.student) != row.mark:
        facts.set(row.mark, row.student)
        write_entry(
            gradebook, row.unit, row.student, Note("exported", mark=round(row.mark or 0.0, 2))
        )


def _free_names(output: Path, unit: Unit, lines: list[Line]) -> tuple[Path, Path]:
    """The two files' names. An earlier export is replaced only if this one covers its students."""
    covered, suffix = {line.participant for line in lines}, ""
    for number in itertools.count(2):
        sheet = output / f"{unit.name}-worksheet{suffix}.csv"
        try:
            if {line.participant for line in read_worksheet(sheet).lines} <= covered:
                break
        except CourseError:
            break
        suffix = f"-{number}"
    return sheet, output / f"{unit.name}-feedback{suffix}.zip"


def _why_withheld(
    line: Line, match: Match | None, row: Row | None, provisional: bool, is_accepted: bool
) -> str | None:
    needs_no_work = row and any(note.code in ("mark_fixed", "only_resit") for note in row.terms)
    if row is None or not (match or needs_no_work):
        return "blank_unmatched"
    is_draft = match and match.candidate.is_from_moodle and not line.is_handed_in
    if is_draft and not (is_accepted or needs_no_work):
        return "blank_not_handed_in"
    if row.status == "unreadable":
        return "blank_unreadable"
    if row.score is None:
        return "blank_not_graded"
    if row.status == "needs_review" and not provisional:
        return "blank_under_review"
    if line["changeable"].casefold() == "no":
        return "grade_locked"
    return None


def _fill(line: Line, row: Row, sent: Sent, labels: dict[str, str]) -> None:
    score = row.score or 0.0
    if score > row.max_score:
        sent.people["capped_for_moodle"].append(line.label)
    share = min(max(score / row.max_score, 0), 1) if row.max_score else 0
    earlier, line["grade"] = line["grade"], f"{share * line.maximum:.2f}"
    if not float(line["grade"]):
        sent.people["zero_may_drop"].append(line.label)
    if earlier and _digits(earlier) != _digits(line["grade"]):
        sent.people["grade_replaced"].append(f"{line.label}, {earlier} → {line['grade']}")
    kind = "Nota provisional" if row.status == "needs_review" else "Nota"
    # Moodle takes the comment for HTML.
    terms = "".join(f"{html.escape(note.worded('es', labels), False)} " for note in row.terms)
    ours = f"{kind}: {round(score, 2):g} de {row.max_score:g}. {terms}La corrección va adjunta."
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
        sent.people["default_team"].append(line.label)
        return
    sent.has_teams |= match.as_team
    # Moodle takes the second field for the id, and skips entries that start with . or ~.
    name = safe_name(name).replace("_", " ").lstrip(".~ ")
    for master in unit.masters:
        entry = f"{name}_{number}_assignsubmission_file/correccion-{master.name}.html"
        page = page_path(course, match.candidate.student, unit.name, master.name)
        if not page.is_file():
            sent.people["without_a_page"].append(line.label)
        elif entry not in archive.NameToInfo:  # A team shares one entry.
            archive.write(page, entry)
