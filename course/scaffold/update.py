"""Brings a course folder's units and configuration up to the installed release."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from course.base.atomic import write_files
from course.base.errors import CourseError
from course.base.folder import RESIT, CourseFolder
from course.base.notes import Note
from course.marks.store import working_on
from course.notebook.unit import read_unit
from course.release import release_units
from course.scaffold.launcher import write_launcher
from course.scaffold.shipped import (
    RECORD,
    content_digest,
    encode_record,
    read_record,
    shipped_digests,
    shipped_files,
)

OFFERS = "update"  # The folder for this release's version of each file that the teacher edited.


@dataclass
class Update:
    written: list[str] = field(default_factory=list)
    # What the teacher has edited, each with where this release's version is, if that is newer.
    edited: dict[str, Path | None] = field(default_factory=dict)


def is_behind(course: CourseFolder) -> bool:
    """Whether updating would change or add a file of a folder that was made with our units."""
    if not (course.root / RECORD).exists():
        return False
    with suppress(CourseError):
        given = read_record(course.root)
        newer = {name: d for name, d in shipped_digests().items() if given.get(name) != d}
        return any(_present(course, name) == given.get(name) for name in newer)
    return False


def update_course(course: CourseFolder) -> list[Note]:
    """Update its files, make its handouts and launcher again, and say what was done."""
    with working_on(course) as gradebook:
        changes = _update_files(course)
        course = CourseFolder.at(course.root)  # Its configuration may be new.
        write_launcher(course.root)
        released = [name for name in course.unit_names() if (course.release / name).exists()]
        changed = [n for n in course.unit_names() if any(f"/{n}/" in f for f in changes.written)]
        units = [read_unit(course, name) for name in sorted({*released, *changed})]
        release_units(course, gradebook, units)
    said = [Note("file_updated", name=name) for name in changes.written]
    for name, offer in changes.edited.items():
        code = "edit_kept_with_offer" if offer else "edit_kept"
        said.append(Note(code, name=name, offer=offer))
    said.append(Note("up_to_date", folder=course.handouts.name))
    if graded := [name for name in changed if course.submissions(name)]:
        said.append(Note("grade_again", units=graded))
    if resat := [name for name in changed if course.submissions(name + RESIT)]:
        said.append(Note("grade_resit_again", units=resat))
    return said


def _update_files(course: CourseFolder) -> Update:
    """Replace what is as it was shipped, and add what is new. What was removed stays so."""
    given, update, files = read_record(course.root), Update(), {}
    known_folders = {_place(course, name).parent for name in given}
    for name, content in shipped_files().items():
        path, latest = _place(course, name), content_digest(name, content)
        present = _present(course, name)
        is_unit_removed = path.parent in known_folders and not path.parent.exists()
        if present == latest or is_unit_removed:
            given[name] = latest
        elif present == given.get(name):
            files[os.path.relpath(path, course.root)], given[name] = content, latest
            update.written.append(name)
        elif present is not None:
            is_newer = latest != given.get(name)
            files |= {f"{OFFERS}/{name}": content} if is_newer else {}
            update.edited[name] = Path(OFFERS, name) if is_newer else None
    write_files(course.root, files | {RECORD: encode_record(given)})
    return update


def _present(course: CourseFolder, name: str) -> str | None:
    path = _place(course, name)
    return content_digest(name, path.read_bytes()) if path.is_file() else None


def _place(course: CourseFolder, name: str) -> Path:
    top, _, rest = name.partition("/")
    return course.source / rest if top == "source" else course.root / name
