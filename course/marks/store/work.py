"""What the folders in submitted/ hold now."""

import hashlib
import os
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from pathlib import Path

from course.base import fingerprint
from course.base.dates import read_date
from course.base.folder import CourseFolder
from course.base.paths import is_litter
from course.marks.facts import Work
from course.marks.record import Place
from course.people.sender import NOT_SUBMITTED, TIMESTAMP, read_sender


def version_of(folder: Path) -> str:
    """A digest of the student's own files: not of who sent them, or when."""
    own = (Path(entry.path) for entry in _files_in(str(folder)))
    return fingerprint.of_files(
        folder, [path for path in own if path.parent != folder or path.name not in NOT_SUBMITTED]
    )


def time_of(folder: Path) -> datetime | None:
    """The date in nbgrader's timestamp.txt, which is in UTC unless it says otherwise."""
    path = folder / TIMESTAMP
    return (
        read_date(path.read_text("utf-8-sig", "replace").strip(), UTC) if path.is_file() else None
    )


def changed_work(
    course: CourseFolder, sittings: Collection[str], known: dict[Place, Work]
) -> dict[Place, Work | None]:
    """Each folder that is not as `known` has it. None is one that has gone."""
    changes: dict[Place, Work | None] = {
        place: None for place, work in known.items() if place[0] in sittings and not work.is_gone
    }
    for student in _folders_in(str(course.submitted)):
        for entry in _folders_in(student.path):
            if entry.name not in sittings:
                continue
            place, stamp = (entry.name, student.name), _stamp_of(entry.path)
            before = known.get(place)
            if before and before.stamp == stamp and not before.is_gone:
                del changes[place]
            else:
                changes[place] = _read(Path(entry.path), stamp, before)
    return changes


def _read(folder: Path, stamp: str, before: Work | None) -> Work:
    version, time = version_of(folder), time_of(folder)
    if before and before.version == version and before.time and time:
        time = min(time, before.time)  # Sending the same files again makes them no later.
    sitting, name, sender = folder.name, folder.parent.name, read_sender(folder)
    return Work(
        sitting=sitting, folder=name, version=version, stamp=stamp, sender=sender, time=time
    )


def _stamp_of(folder: str) -> str:
    files = ((entry.path[len(folder) :], entry.stat()) for entry in _files_in(folder))
    stamps = sorted((name, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in files)
    return hashlib.sha256(ascii(stamps).encode()).hexdigest()[:16]


# os.scandir, as a page of the desk looks at every folder, and pathlib takes five times as long.
def _folders_in(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return [one for one in entries if not one.name.startswith(".") and one.is_dir()]
    except FileNotFoundError:
        return []


def _files_in(folder: str) -> Iterator[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        found = [entry for entry in entries if not is_litter(entry.name)]
    for entry in found:
        if entry.is_dir(follow_symlinks=False):
            yield from _files_in(entry.path)
        elif entry.is_file():
            yield entry
