"""Takes a download and its worksheet all the way to marks, or back, for commands and desk."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path

from nbgrader.api import Gradebook

from course.base.errors import CourseError
from course.base.folder import RESIT, CourseFolder
from course.base.notes import Note
from course.base.progress import OnProgress
from course.grading.grader import Options, Summary, UnitGrader
from course.imports.delivery import import_delivery
from course.imports.undo import replaced_work, undo_import
from course.marks.result import Results
from course.marks.result.final import question_notes
from course.marks.store import working_on
from course.marks.store.change import Change
from course.moodle.worksheet import read_worksheet
from course.notebook.unit import Unit
from course.pages.publishing import refresh

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Delivery:
    download: Path | None = None  # Without one, what is in submitted/ is graded.
    worksheet: Path | None = None
    readmit: bool = False  # Whether to take back anyone in them who was erased.


def grade_delivery(
    course: CourseFolder,
    sitting: Unit,
    delivery: Delivery,
    options: Options,
    on_progress: OnProgress,
) -> Summary:
    worksheet = read_worksheet(delivery.worksheet) if delivery.worksheet else None
    if not (delivery.download or worksheet or course.submissions(sitting.name)):
        raise CourseError(Note("nothing_submitted", unit=sitting.name))
    with working_on(course) as gradebook:
        change = None
        if delivery.download or worksheet:
            imported = import_delivery(
                course, gradebook, sitting, delivery.download, worksheet, delivery.readmit
            )
            for note in imported.notes:
                log.warning(note)
            change = imported.change
        if delivery.download:
            options = replace(options, private=(delivery.download.resolve(),))
        return grade_imported(course, gradebook, sitting, change, options, on_progress)


def grade_imported(
    course: CourseFolder,
    gradebook: Gradebook,
    sitting: Unit,
    imported: Change | None,
    options: Options,
    on_progress: OnProgress,
) -> Summary:
    """Grade what is in submitted/, and warn of what is still unknown about it."""
    grader = UnitGrader(course, gradebook, sitting, options)
    summary = grader.grade(on_progress=on_progress, after=imported)
    count = _count_undated(summary.results, sitting)
    if count and summary.results.record.rules.percent_per_day:
        log.warning(Note("lateness_unknown", count=count))
    for note in question_notes(summary.results):
        log.warning(note)
    return summary


def undo_and_regrade(
    course: CourseFolder,
    gradebook: Gradebook,
    options: Options,
    on_progress: OnProgress,
    expected: int | None = None,
) -> list[Note]:
    """Take back the last import, and grade again any work that it had replaced. Says what moved."""
    with Change(course, gradebook, None) as change:
        record, undone = change.results.record, undo_import(change, expected)
    moved = change.moved()
    for unit in change.units:
        if replaced_work(record, undone) and unit.name == undone.part.removesuffix(RESIT):
            sitting = unit if unit.name == undone.part else unit.resit
            grader = UnitGrader(course, gradebook, sitting, options)
            moved = grader.grade(on_progress=on_progress, after=change).moved
        else:
            refresh(course, change.results, unit)
    return [Note("import_undone", files=undone.files), *moved]


def _count_undated(results: Results, sitting: Unit) -> int:
    """The submissions with nothing that could show them to be late. Moodle's are doubts."""
    people, count = results.people, 0
    for folder in results.of_works(sitting.name):
        work = people.hand_ins.works[sitting.name, folder]
        owners = people.owners[sitting.name, folder]
        is_listed = any((sitting.name, owner) in people.statuses for owner in owners)
        is_from_lms = work.sender and work.sender.lms in ("moodle", "canvas")
        if not (is_listed or is_from_lms or work.time):
            count += 1
    return count
