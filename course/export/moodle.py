"""Sends a unit's marks back to Moodle: the teacher's worksheet filled in, and the feedback ZIP."""

import io
import itertools
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from nbgrader.api import Gradebook

from course.base.atomic import write_files
from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.base.numbers import rounded
from course.export.register import register
from course.imports.delivery import import_delivery
from course.imports.sittings import sitting_of
from course.marks.decisions import Sending
from course.marks.result import Results
from course.marks.result.final import question_notes
from course.marks.result.unit_result import UnitResult
from course.marks.store.change import Change
from course.marks.store.reading import read_results
from course.moodle.archives import feedback_entry
from course.moodle.filling import fill
from course.moodle.worksheet import Line, Worksheet, read_worksheet
from course.notebook.unit import Unit
from course.pages.publishing import page_path, refresh
from course.pages.questions import labels_of


@dataclass
class Sent:
    worksheet: Path = Path()
    feedback: Path = Path()
    rows: int = 0
    filled: int = 0
    has_teams: bool = False
    moved: list[Note] = field(default_factory=list)  # By what the worksheet revealed.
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
    gradebook: Gradebook,
    unit: Unit,
    worksheet: Worksheet,
    output: Path,
    provisional: bool,
    group: str = "",
) -> Sent:
    """Import the unit's worksheet, or its resit's, and give each row the mark that counts.

    Only rows with a mark go back, as Moodle would take any other's stale cells for an edit.
    With a group, only its students' do.
    """
    sitting, is_sure = sitting_of(read_results(course, gradebook, [unit]), unit, worksheet)
    imported = import_delivery(course, gradebook, sitting, None, worksheet)
    results, sent = imported.change.results, Sent(moved=imported.change.moved())
    only = results.people.members_of(group) if group else None
    sent.warnings = imported.notes + question_notes(results)
    if not is_sure:
        sent.warnings.append(Note("matched_by_name", unit=unit.name))
    if "comment" not in worksheet.lines[0].columns:
        sent.warnings.append(Note("no_comment_column"))
    refresh(course, results, unit)

    students = results.people.by_participant(sitting.name)
    lines = [line for line in worksheet.lines if line.participant in students or not line["name"]]
    listed = {students.get(line.participant) for line in lines}
    attempts = results.of_sitting(sitting.name)
    if rowless := [
        id
        for id, r in attempts.items()
        if r.folder and id not in listed and (only is None or id in only)
    ]:
        sent.people["without_a_row"] = rowless
    lines = [line for line in lines if only is None or students.get(line.participant) in only]

    marks: dict[str, float | None] = {}
    filled: list[Line] = []
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for line in lines:
            id = students.get(line.participant, "")
            result = results.of_unit(unit.name)[id] if id in attempts else None
            if reason := _why_withheld(line, result, provisional):
                has = f" [Moodle: {line['grade']}]" if line["grade"] else ""
                status = (
                    f", {line['status'].split(' - ')[0]}" if reason == "blank_not_handed_in" else ""
                )
                sent.people[reason].append(line.label + status + has)
                if result and result.status == "missing":
                    marks[id] = None
            elif result:
                has_page = _attach(archive, course, results, sitting, attempts[id], line, sent)
                _fill(line, result, sent, labels_of(unit), has_page)
                marks[id] = result.mark
                filled.append(line)
    sent.rows, sent.filled = len(lines), len(filled)
    sheet = Worksheet(worksheet.header, filled).encode()
    sent.worksheet, sent.feedback = _free_names(output, unit, lines)
    write_files(output, {sent.worksheet.name: sheet, sent.feedback.name: buffer.getvalue()})
    for path in (sent.worksheet, sent.feedback):
        register(course, path)
    _note_as_sent(course, gradebook, unit, marks)
    return sent


def _note_as_sent(
    course: CourseFolder, gradebook: Gradebook, unit: Unit, marks: dict[str, float | None]
) -> None:
    with Change(course, gradebook, [unit]) as change:
        for id, mark in marks.items():
            last = change.results.in_force.sent.get((unit.name, id))
            if last is None or mark not in (None, last.mark):
                said = [] if mark is None else [Note("exported", mark=rounded(mark))]
                change.add(Sending(sitting=unit.name, person=id, mark=mark, said=said))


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


def _why_withheld(line: Line, result: UnitResult | None, provisional: bool) -> str | None:
    if result is None or result.status == "missing":
        return "blank_unmatched"
    if not result.counts:
        return "blank_not_counted"
    if result.is_draft:
        return "blank_not_handed_in"
    if result.status == "unreadable":
        return "blank_unreadable"
    if result.score is None:
        return "blank_not_graded" if result.outdated else "blank_not_in_download"
    if any(doubt.note.code == "newer_in_moodle" for doubt in result.doubts):
        return "changed_in_moodle"
    if not (result.is_final or provisional):
        return "blank_under_review"
    if line["changeable"].casefold() == "no":
        return "grade_locked"
    return None


def _fill(
    line: Line, result: UnitResult, sent: Sent, labels: dict[str, str], has_page: bool
) -> None:
    score, earlier = result.score or 0.0, line["grade"]
    if score > result.max_score:
        sent.people["capped_for_moodle"].append(line.label)
    why = [note.worded("es", labels) for note in result.adjustments]
    if fill(line, score, result.max_score, result.is_final, why, has_page):
        sent.people["grade_replaced"].append(f"{line.label}, {earlier} → {line['grade']}")
    if not float(line["grade"]):
        sent.people["zero_may_drop"].append(line.label)


def _attach(
    archive: zipfile.ZipFile,
    course: CourseFolder,
    results: Results,
    sitting: Unit,
    attempt: UnitResult,
    line: Line,
    sent: Sent,
) -> bool:
    """Returns whether there was a page to attach."""
    if not attempt.folder:
        return False
    hand_ins, place = results.people.hand_ins, (sitting.name, attempt.folder)
    sender = hand_ins.works[place].sender
    if sender and hand_ins.about[place]:
        name, number = sender.name, sender.participant
    else:
        name, number = line["name"] or line["identifier"], line.participant
    if not number:
        sent.people["default_team"].append(line.label)
        return False
    sent.has_teams |= bool(attempt.team)
    has_page = False
    for master in sitting.masters:
        entry = feedback_entry(name, number, master.name)
        page = page_path(course, attempt.folder, sitting.name, master.name)
        if attempt.earned is None or not page.is_file():
            sent.people["without_a_page"].append(line.label)
        elif entry not in archive.NameToInfo:  # A team shares one entry.
            archive.write(page, entry)
        has_page |= entry in archive.NameToInfo
    return has_page
