"""Put submissions into submitted/, each one whole or not at all."""

import io
import itertools
import logging
import math
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from course.base.errors import CourseError
from course.base.notes import Note
from course.base.paths import name_of
from course.intake.files import ZIP_ERRORS, File, Refused, in_folder
from course.people.ids import Known
from course.people.names import fold, safe_name
from course.people.sender import RECORD, TIMESTAMP, Sender, encode, read_sender

log = logging.getLogger(__name__)
# Inside submitted/, so that a move is a rename. nbgrader passes over names that start with a dot.
_INCOMING = ".incoming"
_ARRIVED = ".arrived"  # Copied whole. From then on, the import is finished whatever happens.
REPLACED = ".replaced"
_CHUNK = 1 << 20


def known_submissions(submitted: Path) -> list[Known]:
    current = [
        Known(folder.parent.name, folder.name, read_sender(folder))
        for folder in sorted(submitted.glob("[!.]*/*/"))
    ]
    # Whoever has only replaced work keeps their id too.
    present = {(known.id, known.unit) for known in current}
    return current + [
        Known(folder.parts[-3], folder.parts[-2], read_sender(folder))
        for folder in sorted(submitted.glob(f"{REPLACED}/*/*/*/"))
        if folder.parts[-3:-1] not in present and (submitted / folder.parts[-3]).is_dir()
    ]


def store(
    submissions: dict[str, tuple[Sender, list[File]]], submitted: Path, unit: str
) -> list[str]:
    """Returns the students whose work went back to an earlier version.

    Everything is copied aside first, so a fault in the last file changes nothing.
    """
    incoming = submitted / _INCOMING
    is_new = not submitted.exists()
    try:
        shutil.rmtree(incoming, ignore_errors=True)
        reverted = []
        for student, (sender, sent) in submissions.items():
            files = _named_safely(sender, sent)
            staged, target = incoming / student / unit, submitted / student / unit
            if _is_unchanged(files, target):
                continue
            try:
                for file in files:
                    _copy(file, staged.joinpath(*file.parts))
            except Refused as error:
                raise Refused("in_their_work", student=student, cause=error.note) from error
            history = submitted / REPLACED / student / unit
            if target.exists() and _first_seen(staged, history) < _first_seen(target, history):
                reverted.append(student)
        if incoming.exists():
            incoming.rename(submitted / _ARRIVED)
            _finish_import(submitted)
        return reverted
    finally:
        shutil.rmtree(incoming, ignore_errors=True)
        if is_new:
            with suppress(OSError):
                submitted.rmdir()


def heal(submitted: Path) -> None:
    """Finish an import that was cut short, and give each student's folder a name that is text."""
    if (submitted / _ARRIVED).exists():
        _finish_import(submitted)
        log.warning(Note("import_completed"))
    for folder in submitted.glob("*/"):
        if (name := name_of(folder)) != folder.name:
            if (submitted / name).exists():
                raise CourseError(Note("two_student_folders", submitted=submitted, student=name))
            folder.rename(submitted / name)


def _finish_import(submitted: Path) -> None:
    for folder in sorted(submitted.glob(f"{_ARRIVED}/*/*/")):
        place = folder.relative_to(submitted / _ARRIVED)
        _swap(folder, submitted / place, submitted / REPLACED / place)
    shutil.rmtree(submitted / _ARRIVED)


def _first_seen(folder: Path, history: Path) -> float:
    """The number of the earliest replaced version with these files."""
    with suppress(Refused):
        same = (v for v in history.glob("[0-9]*/") if _is_unchanged(in_folder(folder), v))
        return min((int(v.name) for v in same if v.name.isdecimal()), default=math.inf)
    return math.inf


def _named_safely(sender: Sender, sent: list[File]) -> list[File]:
    record = encode(sender)
    files = [File((RECORD,), len(record), lambda: io.BytesIO(record))]
    paths = [tuple(safe_name(part) for part in file.parts) for file in sent]
    taken = {fold("/".join(parts[:end])) for parts in paths for end in range(1, len(parts))}
    # Through an LMS, a timestamp.txt is the student's own, and must not set their lateness.
    reserved = {RECORD} if sender.lms == "plain" else {RECORD, TIMESTAMP}
    taken |= reserved
    for file, (*folders, name) in zip(sent, paths, strict=True):
        if folders and fold(folders[0]) in reserved:
            folders[0] += " (2)"
        wanted, number = PurePosixPath(name), 1
        while fold("/".join([*folders, name])) in taken:
            number += 1
            name = f"{wanted.stem} ({number}){wanted.suffix}"
        files.append(file.at(*folders, name))
        taken.add(fold(files[-1].path))
    return files


def _is_unchanged(files: list[File], folder: Path) -> bool:
    try:
        present = {fold(file.path): file for file in in_folder(folder)}
    except (Refused, OSError):
        return False
    sent = {fold(file.path): file for file in files}
    if TIMESTAMP not in sent:
        present.pop(TIMESTAMP, None)
    return sent.keys() == present.keys() and all(_is_same(sent[p], present[p]) for p in sent)


def _is_same(sent: File, present: File) -> bool:
    if sent.size != present.size:
        return False
    with present.open() as stream:
        return all(chunk == stream.read(len(chunk)) for chunk in _chunks(sent))


def _chunks(file: File) -> Iterator[bytes]:
    try:
        with file.open() as stream:
            while chunk := stream.read(_CHUNK):
                yield chunk
    except ZIP_ERRORS as error:
        raise Refused("damaged_file", file=file.path) from error


def _copy(file: File, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("xb") as stream:
        stream.writelines(_chunks(file))


def _swap(new: Path, target: Path, history: Path) -> None:
    target.parent.mkdir(exist_ok=True)
    if not target.exists():
        new.rename(target)
        return
    history.mkdir(parents=True, exist_ok=True)
    kept = next(path for n in itertools.count(1) if not (path := history / str(n)).exists())
    try:
        target.rename(kept)
        new.rename(target)
    finally:
        if not target.exists():
            kept.rename(target)
