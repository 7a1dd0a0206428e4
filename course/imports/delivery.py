"""Imports a download, its worksheet, or both: all that they hold, or nothing."""

from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from nbgrader.api import Gradebook

from course.base.folder import CourseFolder
from course.base.notes import Note
from course.imports.download import admitted, plan_folders
from course.imports.kept_worksheets import keep_worksheet
from course.imports.plan import Plan
from course.imports.worksheet import plan_worksheet
from course.intake.download import check_is_of, open_download
from course.intake.layouts import Submissions
from course.intake.store import Staged, staging
from course.marks.facts import Arrival
from course.marks.result.dating import is_superseded
from course.marks.store.change import Change
from course.marks.store.reading import all_units, read_results
from course.marks.store.work import version_of
from course.moodle.worksheet import Worksheet
from course.notebook.unit import Unit
from course.people.forgotten import Forgotten
from course.people.sender import Sender


@dataclass(frozen=True)
class Imported:
    notes: list[Note]
    change: Change


@dataclass(frozen=True)
class NewWork:
    origin: PurePath
    submissions: Submissions
    stamps: dict[Sender, str] = field(default_factory=dict)  # From Moodle's web service.


def import_delivery(
    course: CourseFolder,
    gradebook: Gradebook,
    sitting: Unit,
    download: Path | None,
    worksheet: Worksheet | None,
    readmit: bool = False,
) -> Imported:
    """`readmit` takes back anyone in them who was erased."""
    files = [file.name for file in (download, worksheet and worksheet.file) if file]
    results = read_results(course, gradebook, [sitting])
    plan = Plan(results, Forgotten(course, readmit), sitting.name, files)
    current, erased = plan_worksheet(plan, worksheet, not download) if worksheet else ([], [])
    if download is None:
        change = store(course, gradebook, sitting, plan)
    else:
        with open_download(download, course.submitted, sitting) as (submissions, warnings):
            check_is_of(sitting, download, submissions, lambda: all_units(course))
            plan.notes += warnings
            senders = admitted(
                plan, list(submissions), worksheet.lines if worksheet else [], erased
            )
            work = NewWork(download, {sender: submissions[sender] for sender in senders})
            change = store(course, gradebook, sitting, plan, work)
    if worksheet and current:
        undone_by = plan.entry.id if plan.rows else None
        keep_worksheet(course, sitting.name, Worksheet(worksheet.header, current), undone_by)
    return Imported(plan.notes, change)


def store(
    course: CourseFolder,
    gradebook: Gradebook,
    sitting: Unit,
    plan: Plan,
    work: NewWork | None = None,
) -> Change:
    """Commit the plan, and move the work into submitted/ only if that is done."""
    with ExitStack() as moving_in:
        if work:
            folders = plan_folders(plan, list(work.submissions), work.origin)
            sent = {folder: (one, work.submissions[one]) for one, folder in folders.items()}
            staged = moving_in.enter_context(
                staging(sent, course.submitted, sitting.name, plan.entry.token)
            )
            stamps = {folders[sender]: stamp for sender, stamp in work.stamps.items()}
            _plan_arrivals(plan, staged, stamps, work.origin)
        with Change(course, gradebook, [sitting]) as change:
            plan.store(change)
    return change


def _plan_arrivals(
    plan: Plan, staged: dict[str, Staged], stamps: dict[str, str], origin: PurePath
) -> None:
    sitting, went_back, earlier = plan.entry.part, [], defaultdict(list)
    for row in (row for row in plan.record[Arrival] if row.sitting == sitting):
        earlier[row.folder].append(row)
    for folder, files in staged.items():
        version = version_of(files.folder)
        if files.is_new and is_superseded(version, earlier[folder]):
            went_back.append(folder)
        arrival = Arrival(
            sitting=sitting,
            folder=folder,
            work=version,
            was_stored=files.is_new,
            replaced=files.replaced,
            stamp=stamps.get(folder, ""),
        )
        plan.add(arrival, is_change=files.is_new)
    if went_back:
        plan.notes.append(Note("download_is_older", origin=origin, students=went_back))
