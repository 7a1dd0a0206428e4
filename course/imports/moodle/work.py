"""Which of an assignment's hand-ins the course lacks, and their download."""

import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from course.base.folder import CourseFolder
from course.base.notes import Note
from course.base.paths import is_litter
from course.base.progress import OnProgress
from course.imports.people_tables import Who
from course.imports.plan import Plan
from course.intake import limits
from course.intake.files import File
from course.intake.layouts import Submissions
from course.marks.facts import Arrival, Work
from course.marks.record import Record
from course.moodle.service.client import Moodle, Refusal
from course.moodle.service.courses import Assignment
from course.moodle.service.hand_ins import AssignmentRow, HandIn
from course.people.names import as_downloaded
from course.people.sender import Sender


def hand_ins_by_sender(
    moodle: Moodle, assignment: Assignment, rows: dict[AssignmentRow, Who]
) -> dict[Sender, HandIn]:
    """Those with files. Senders are named and numbered as in the assignment's ZIP."""
    found = {}
    for row, who in rows.items():
        if row.team_id:
            team = moodle.account(f"group-{row.team_id}")
            sender = Sender(row.team, "moodle", str(row.team_id), user=team)
        elif row.team or assignment.is_blind:
            sender = Sender(row.team or row.name, "moodle", "" if row.team else row.number)
        else:
            sender = Sender(who.name, "moodle", row.number, user=who.account)
        if row.hand_in and row.hand_in.files:
            found[sender] = row.hand_in
    return found


def work_by_stamp(record: Record, sitting: str) -> dict[str, Work]:
    """Each hand-in that was brought in, with what its folder holds now."""
    works = {w.folder: w for w in record[Work] if w.sitting == sitting and not w.is_gone}
    arrivals = (one for one in record[Arrival] if one.sitting == sitting and one.stamp)
    return {one.stamp: works[one.folder] for one in arrivals if one.folder in works}


def lacking(plan: Plan, assignment: Assignment, sent: dict[Sender, HandIn]) -> dict[Sender, HandIn]:
    """A team's work is tied to its members by its name, so it is brought again if that changes."""
    held = work_by_stamp(plan.record, plan.entry.part)

    def is_held(sender: Sender, work: Work | None) -> bool:
        if work and work.sender and work.sender.lms == "moodle" and assignment.is_for_teams:
            return as_downloaded(work.sender.name) == as_downloaded(sender.name)
        return work is not None

    return {s: hand_in for s, hand_in in sent.items() if not is_held(s, held.get(hand_in.stamp))}


@contextmanager
def downloaded(
    course: CourseFolder,
    plan: Plan,
    moodle: Moodle,
    hand_ins: dict[Sender, HandIn],
    on_progress: OnProgress,
) -> Iterator[Submissions]:
    """Their files, until the block ends. One that cannot be had is left out, with a note."""
    room, wanted = limits.ARCHIVE_BYTES, []
    for sender, hand_in in hand_ins.items():
        size = sum(file.size for file in hand_in.files)
        if size > limits.SUBMISSION_BYTES:
            cause = Note("hand_in_too_large", limit=limits.SUBMISSION_BYTES // limits.MB)
            plan.notes.append(Note("not_downloaded", student=sender.name, cause=cause))
        elif size > room:
            cause = Note("no_room_this_time", limit=limits.ARCHIVE_BYTES // limits.MB)
            plan.notes.append(Note("not_downloaded", student=sender.name, cause=cause))
        else:
            room -= size
            wanted.append(sender)

    def download(sender: Sender) -> list[File]:
        try:
            return _files_of(moodle, hand_ins[sender], Path(tempfile.mkdtemp(dir=folder)))
        except Refusal as refusal:
            plan.notes.append(Note("not_downloaded", student=sender.name, cause=refusal.note))
            return []

    # In the course, where students' code cannot read it. What a kill leaves goes next time.
    folder = course.downloading
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        found = zip(wanted, moodle.each(download, wanted, on_progress), strict=True)
        yield {sender: files for sender, files in found if files}
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _files_of(moodle: Moodle, hand_in: HandIn, folder: Path) -> list[File]:
    """Under numbers, so that no name of the student's is a path until it has been made safe."""
    files = []
    for number, remote in enumerate(hand_in.files):
        parts = (*filter(None, remote.folder.split("/")), remote.name)
        if not any(map(is_litter, parts)):
            with (path := folder / str(number)).open("w+b") as sink:
                moodle.download(remote, sink)
            files.append(File(parts, remote.size, partial(io.FileIO, path)))
    return sorted(files, key=lambda file: file.parts)
