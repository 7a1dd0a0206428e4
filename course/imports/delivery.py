"""Imports a download, its worksheet, or both: all that they hold, or nothing."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from nbgrader.api import Gradebook

from course.base.folder import CourseFolder
from course.base.notes import Note
from course.imports.download import admitted, plan_folders
from course.imports.kept_worksheets import keep_worksheet
from course.imports.plan import Plan
from course.imports.worksheet import plan_worksheet
from course.intake.download import check_is_of, open_download
from course.intake.store import Staged, staging
from course.marks.facts import Arrival
from course.marks.result.dating import is_superseded
from course.marks.store.change import Change
from course.marks.store.reading import all_units, read_results
from course.marks.store.work import version_of
from course.moodle.worksheet import Worksheet
from course.notebook.unit import Unit
from course.people.forgotten import Forgotten


@dataclass(frozen=True)
class Imported:
    notes: list[Note]
    change: Change


def import_delivery(
    course: CourseFolder,
    gradebook: Gradebook,
    sitting: Unit,
    download: Path | None,
    worksheet: Worksheet | None,
    readmit: bool = False,
) -> Imported:
    """`readmit` takes back anyone in them who was erased."""
    files = [file for file in (download, worksheet and worksheet.file) if file]
    results = read_results(course, gradebook, [sitting])
    plan = Plan(results, Forgotten(course, readmit), sitting.name, files)
    current, erased = plan_worksheet(plan, worksheet, not download) if worksheet else ([], [])

    def store() -> Change:
        with Change(course, gradebook, [sitting]) as change:
            plan.store(change)
        return change

    if download is None:
        change = store()
    else:
        with open_download(download, course.submitted, sitting) as (submissions, warnings):
            check_is_of(sitting, download, submissions, lambda: all_units(course))
            plan.notes += warnings
            senders = admitted(
                plan, list(submissions), worksheet.lines if worksheet else [], erased
            )
            folders = plan_folders(plan, senders, download)
            sent = {folder: (sender, submissions[sender]) for sender, folder in folders.items()}
            with staging(sent, course.submitted, sitting.name, plan.entry.token) as staged:
                _plan_arrivals(plan, staged, download)
                change = store()
    if worksheet and current:
        undone_by = plan.entry.id if plan.rows else None
        keep_worksheet(course, sitting.name, Worksheet(worksheet.header, current), undone_by)
    return Imported(plan.notes, change)


def _plan_arrivals(plan: Plan, staged: dict[str, Staged], download: Path) -> None:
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
        )
        plan.add(arrival, is_change=files.is_new)
    if went_back:
        plan.notes.append(Note("download_is_older", origin=download, students=went_back))
