"""A unit's marks as files to upload: the teacher's worksheet filled in, and the feedback ZIP."""

import html
import io
import itertools
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path

from nbgrader.api import Gradebook

from course.base.atomic import write_files
from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.base.numbers import read_number, rounded
from course.export.moodle.returns import (
    Return,
    note_as_sent,
    nothing_for,
    result_for,
    return_for,
    why_withheld,
)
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
from course.moodle.comments import our_part
from course.moodle.worksheet import Line, Worksheet, read_worksheet
from course.notebook.unit import Unit
from course.pages.publishing import refresh


@dataclass
class Sent:
    worksheet: Path = Path()
    feedback: Path = Path()
    comments: Path | None = None  # A second worksheet, where the first cannot carry them.
    rows: int = 0
    filled: int = 0
    has_teams: bool = False
    moved: list[Note] = field(default_factory=list)  # By what the worksheet revealed.
    # Who the teacher should know about, by the code of the reason.
    people: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    warnings: list[Note] = field(default_factory=list)

    @property
    def remarks(self) -> list[Note]:
        return self.warnings + [Note(why, people=who) for why, who in self.people.items()]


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
    sent.warnings = imported.notes + question_notes(results)
    if not is_sure:
        sent.warnings.append(Note("matched_by_name", unit=unit.name))
    if "comment" not in worksheet.lines[0].columns:
        sent.warnings.append(Note("no_comment_column"))
    refresh(course, results, unit)

    students = results.people.by_participant(sitting.name)
    lines = _lines_to_fill(results, sitting, worksheet, group, sent)
    sendings, returns, pages = list[Sending](), list[tuple[Line, Return]](), dict[str, bytes]()
    for line in lines:
        result = result_for(results, sitting, students.get(line.participant, ""))
        is_locked = line["changeable"].casefold() == "no"
        if reason := why_withheld(result, provisional) or ("grade_locked" if is_locked else None):
            sent.people[reason].append(_with_what_moodle_has(line, reason))
            if result and result.status == "missing":
                sendings.append(nothing_for(sitting, result.student))
        elif result:
            name, number = _addressee(results, sitting, result, line, sent)
            back = return_for(course, results, sitting, result, line.maximum, bool(number))
            pages |= {feedback_entry(name, number, page): back.pages[page] for page in back.pages}
            _remark_on(line, result, back, sent)
            returns.append((line, back))
            said = [Note("exported", mark=rounded(result.mark or 0))]
            sendings.append(replace(back.sending, said=said))

    sent.rows, sent.filled = len(lines), len(returns)
    sent.worksheet, sent.feedback, comments = _free_names(output, unit, lines)
    marks, apart = _filled(worksheet, returns, sent)
    files = {sent.worksheet.name: marks.encode(), sent.feedback.name: _zipped(pages)}
    comments.unlink(missing_ok=True)
    if apart:
        sent.comments, files[comments.name] = comments, apart.encode()
    write_files(output, files)
    for name in files:
        register(course, output / name)
    with Change(course, gradebook, [unit]) as change:
        note_as_sent(change, sendings)
    return sent


def _lines_to_fill(
    results: Results, sitting: Unit, worksheet: Worksheet, group: str, sent: Sent
) -> list[Line]:
    only = results.people.members_of(group) if group else None
    students = results.people.by_participant(sitting.name)
    lines = [line for line in worksheet.lines if line.participant in students or not line["name"]]
    listed = {students.get(line.participant) for line in lines}
    with_work = [id for id, result in results.of_sitting(sitting.name).items() if result.folder]
    if rowless := [id for id in with_work if id not in listed and (only is None or id in only)]:
        sent.people["without_a_row"] = rowless
    return [line for line in lines if only is None or students.get(line.participant) in only]


def _filled(
    worksheet: Worksheet, returns: list[tuple[Line, Return]], sent: Sent
) -> tuple[Worksheet, Worksheet | None]:
    """The worksheet with all the marks and, if it must go without comments, one that has them.

    Moodle strips links and paragraphs from the comments that it downloads, and would store them
    so. A teacher's comment is safe only if its row is uploaded with no column of comments.
    """
    with_ours = []
    for line, back in returns:
        line["grade"], earlier = f"{back.grade:.2f}", our_part(line["comment"])
        if line["comment"] == earlier:
            line["comment"] = back.comment
            with_ours.append(line)
        else:
            is_stale = earlier and earlier != html.unescape(back.comment)
            sent.people["comment_stale" if is_stale else "comment_kept"].append(line.label)
    marks = Worksheet(worksheet.header, [line for line, _ in returns])
    if len(with_ours) == len(returns):
        return marks, None
    return marks.without("comment"), Worksheet(worksheet.header, with_ours) if with_ours else None


def _free_names(output: Path, unit: Unit, lines: list[Line]) -> tuple[Path, Path, Path]:
    """The files' names. An earlier export is replaced only if this one covers its students."""
    covered, suffix = {line.participant for line in lines}, ""
    for number in itertools.count(2):
        sheet = output / f"{unit.name}-worksheet{suffix}.csv"
        try:
            if {line.participant for line in read_worksheet(sheet).lines} <= covered:
                break
        except CourseError:
            break
        suffix = f"-{number}"
    return (
        sheet,
        output / f"{unit.name}-feedback{suffix}.zip",
        output / f"{unit.name}-comments{suffix}.csv",
    )


def _with_what_moodle_has(line: Line, reason: str) -> str:
    status = f", {line['status'].split(' - ')[0]}" if reason == "blank_not_handed_in" else ""
    return line.label + status + (f" [Moodle: {line['grade']}]" if line["grade"] else "")


def _remark_on(line: Line, result: UnitResult, back: Return, sent: Sent) -> None:
    if (result.score or 0.0) > result.max_score:
        sent.people["capped_for_moodle"].append(line.label)
    if line["grade"] and read_number(line["grade"]) != back.grade:
        ours = f"{back.grade:.2f}".replace(".", "," if "," in line["grade"] else ".")
        sent.people["grade_replaced"].append(f"{line.label}, {line['grade']} → {ours}")
    if not back.grade:
        sent.people["zero_may_drop"].append(line.label)
    if result.folder and not back.pages and line.label not in sent.people.get("default_team", []):
        sent.people["without_a_page"].append(line.label)


def _addressee(
    results: Results, sitting: Unit, result: UnitResult, line: Line, sent: Sent
) -> tuple[str, str]:
    """The name and number under which Moodle takes their page. The default team has no number."""
    hand_ins = results.people.hand_ins
    place = sitting.name, results.of_sitting(sitting.name)[result.student].folder
    sender = hand_ins.works[place].sender if hand_ins.about.get(place) else None
    if sender and sender.participant:
        sent.has_teams |= place in hand_ins.teams
        return sender.name, sender.participant
    if place in hand_ins.teams:
        sent.people["default_team"].append(line.label)
        return "", ""
    return line["name"] or line["identifier"], line.participant


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
