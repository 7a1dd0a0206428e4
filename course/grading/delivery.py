"""Takes a download and its worksheet all the way to marks, for the command and for the desk."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from nbgrader.api import Gradebook

from course.base.atomic import write_file
from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.base.log import end_of_log, read_entries
from course.base.notes import Note
from course.base.rules import read_rules
from course.copies import Match
from course.gradebook import working_on
from course.gradebook.changes import shown
from course.gradebook.matches import read_matches
from course.gradebook.rows import Row
from course.gradebook.standing import catch_up, changed_since_sent, counting_rows
from course.grading.grader import Options, UnitGrader
from course.intake import import_submissions
from course.notebook.unit import Unit, read_unit
from course.people.admission import Admission
from course.people.enrolment import take_worksheet
from course.people.listing import read_listings
from course.people.sender import TIMESTAMP, read_sender
from course.people.worksheet import Worksheet, read_worksheet

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Delivery:
    download: Path | None = None  # Without one, what is in submitted/ is graded.
    worksheet: Path | None = None
    readmit: bool = False  # Whether to take back anyone in them who was erased.


@dataclass(frozen=True)
class Graded:
    now: int
    unchanged: int
    rows: list[Row]
    matches: list[Match]
    moved: list[Note]


def grade_delivery(
    course: CourseFolder,
    sitting: Unit,
    delivery: Delivery,
    options: Options,
    on_progress: Callable[[int, int], None],
) -> Graded:
    rules = read_rules(course.root)
    worksheet = read_worksheet(delivery.worksheet) if delivery.worksheet else Worksheet([], [])
    lines = worksheet.lines
    with working_on(course) as gradebook:
        catch_up(course, gradebook, sitting.name)
        start = end_of_log(gradebook)
        admission = Admission(course, gradebook, lines, delivery.readmit)
        if download := delivery.download:
            imported = import_submissions(
                download,
                course.submitted,
                sitting,
                lambda: (read_unit(course, name) for name in (course.unit_names())),
                admission,
            )
            settled = ("namesakes", "marking_is_blind") if any(ln["email"] for ln in lines) else ()
            for warning in (note for note in imported.warnings if note.code not in settled):
                log.warning(warning)
            options = replace(options, private=(download.resolve(),))
        elif not course.submissions(sitting.name):
            raise CourseError(Note("nothing_submitted", unit=sitting.name))
        if lines:
            worksheet = replace(worksheet, lines=admission.lines())
            for note in take_worksheet(course, gradebook, sitting.name, worksheet.lines):
                log.warning(note)
            _keep(worksheet, kept_worksheet(course, sitting.name))
        summary = UnitGrader(course, gradebook, sitting, options).grade(on_progress=on_progress)
        if rules.percent_per_day and (count := _undated(course, gradebook, sitting.name)):
            log.warning(Note("lateness_unknown", count=count))
        matches = read_matches(course, gradebook, sitting)
        moved = moved_since(course, gradebook, sitting, start)
    return Graded(summary.graded, summary.unchanged, summary.rows, matches, moved)


def kept_worksheet(course: CourseFolder, sitting: str) -> Path:
    """The rows that came with its downloads, so that the desk need not ask for them again."""
    return course.state / "worksheets" / f"{sitting}.csv"


def _keep(worksheet: Worksheet, path: Path) -> None:
    """Beside the rows of other groups, if theirs has the same form."""
    lines = {}
    with suppress(CourseError):
        earlier = read_worksheet(path)
        if (earlier.header, earlier.lines[0].maximum) == (
            worksheet.header,
            worksheet.lines[0].maximum,
        ):
            lines = {line.participant: line for line in earlier.lines}
    lines |= {line.participant: line for line in worksheet.lines}
    write_file(path, Worksheet(worksheet.header, list(lines.values())).encode())


def moved_since(course: CourseFolder, gradebook: Gradebook, unit: Unit, start: int) -> list[Note]:
    """Whose marks have moved since that point in the log, and who else's differs from Moodle's."""
    name = unit.first_sitting.name
    rows = counting_rows(course, gradebook, unit)
    sent, last = changed_since_sent(gradebook, name, rows), {}
    first: dict[str, float | None] = {}
    for entry in read_entries(gradebook, since=start):
        if entry.unit == unit.name:
            first.setdefault(entry.student, entry.before)
            last[entry.student] = entry.after
    notes = []
    for row in rows:
        before, now = first.get(row.student), last.get(row.student)
        said = []
        if before is not None and before != now:
            said.append(Note("mark_went", before=shown(before), now=_rounded(now)))
        if row.student in sent:
            said.append(Note("was_sent", sent=sent[row.student], now=_rounded(row.mark)))
        if said:
            notes.append(Note("about_student", student=row.student, said=said))
    return notes


def _rounded(score: float | None) -> Note:
    return shown(score and round(score, 2))


def _undated(course: CourseFolder, gradebook: Gradebook, unit: str) -> int:
    """How many submissions come with nothing that could show them to be late."""
    listed = read_listings(gradebook, unit)
    return sum(
        not (
            student in listed
            or (folder / TIMESTAMP).exists()
            or (sender and sender.lms == "canvas")
        )
        for student, folder in course.submissions(unit).items()
        for sender in [read_sender(folder)]
    )
