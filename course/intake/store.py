"""Put submissions into submitted/, each one whole or not at all."""

import io
import itertools
import math
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from course.intake.files import ZIP_ERRORS, File, Refused, in_folder
from course.intake.identity import Known, fold, safe_name
from course.intake.records import RECORD, TIMESTAMP, Sender, encode, read_sender

# Inside submitted/, so that a move is a rename. nbgrader passes over names that start with a dot.
_INCOMING = ".incoming"
_REPLACED = ".replaced"
_CHUNK = 1 << 20


def known_submissions(submitted: Path) -> list[Known]:
    current = [
        Known(folder.parent.name, folder.name, read_sender(folder))
        for folder in sorted(submitted.glob("[!.]*/*/"))
    ]
    # A kill between the two renames of a swap leaves only the replaced folder.
    present = {(known.id, known.unit) for known in current}
    return current + [
        Known(folder.parts[-3], folder.parts[-2], read_sender(folder))
        for folder in sorted(submitted.glob(f"{_REPLACED}/*/*/*/"))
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
        staged = {}
        for number, (student, (sender, sent)) in enumerate(submissions.items()):
            files = _named_safely(sender, sent)
            try:
                if not _is_unchanged(files, submitted / student / unit):
                    staged[student] = incoming / str(number)
                    for file in files:
                        _copy(file, staged[student].joinpath(*file.parts))
            except Refused as error:
                raise Refused(f"in {student}'s work, {error}") from error
        reverted = []
        for student, folder in staged.items():
            target, history = submitted / student / unit, submitted / _REPLACED / student / unit
            if target.exists() and _first_seen(folder, history) < _first_seen(target, history):
                reverted.append(student)
            _swap(folder, target, history)
        return reverted
    finally:
        shutil.rmtree(incoming, ignore_errors=True)
        if is_new:
            with suppress(OSError):
                submitted.rmdir()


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
        raise Refused(f"{file.path} is damaged or cannot be read") from error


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
