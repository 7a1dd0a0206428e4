"""Brings a course folder's units and configuration up to the installed release."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from course.base.atomic import write_files
from course.base.folder import CourseFolder
from course.scaffold.shipped import (
    RECORD,
    content_digest,
    encode_record,
    read_record,
    shipped_files,
)

OFFERS = "update"  # The folder for this release's version of each file that the teacher edited.


@dataclass
class Update:
    written: list[str] = field(default_factory=list)
    # What the teacher has edited, each with where this release's version is, if that is newer.
    edited: dict[str, Path | None] = field(default_factory=dict)


def update_files(course: CourseFolder) -> Update:
    """Replace what is as it was shipped, and add what is new. What was removed stays so."""
    given, update, files = read_record(course.root), Update(), {}
    known_folders = {_place(course, name).parent for name in given}
    for name, content in shipped_files().items():
        path, latest = _place(course, name), content_digest(name, content)
        present = content_digest(name, path.read_bytes()) if path.is_file() else None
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


def _place(course: CourseFolder, name: str) -> Path:
    top, _, rest = name.partition("/")
    return course.source / rest if top == "source" else course.root / name
