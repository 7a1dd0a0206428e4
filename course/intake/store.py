"""Put submissions into submitted/, each one whole or not at all."""

import io
import itertools
import logging
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from course.base.atomic import move
from course.base.errors import CourseError
from course.base.notes import Note
from course.base.paths import name_of
from course.intake.files import ZIP_ERRORS, File, Refused, in_folder
from course.people.names import fold, safe_name
from course.people.sender import RECORD, TIMESTAMP, Sender, encode

log = logging.getLogger(__name__)
# Inside submitted/, so that a move is a rename. nbgrader passes over names that start with a dot.
_INCOMING = ".incoming"
_ARRIVED = ".arrived"  # Copied whole. From then on, the import is finished whatever happens.
_TOKEN = ".token"
REPLACED = ".replaced"
_CHUNK = 1 << 20


class Staged(NamedTuple):
    folder: Path  # Where the files are for now.
    is_new: bool  # False if the course has just these already.
    replaced: str  # The folder in .replaced/ that will keep what they replace.


@contextmanager
def staging(
    submissions: dict[str, tuple[Sender, list[File]]], submitted: Path, unit: str, token: str
) -> Iterator[dict[str, Staged]]:
    """Copy each folder's files aside, and move them in if the block ends well.

    If the process dies once the block has stored `token`, `heal` moves them in.
    """
    incoming, is_first = submitted / _INCOMING, not submitted.exists()
    try:
        shutil.rmtree(incoming, ignore_errors=True)
        staged = {
            name: _stage(_named_safely(*sent), submitted, Path(name, unit))
            for name, sent in submissions.items()
        }
        if incoming.exists():
            (incoming / _TOKEN).write_text(token)
        yield staged
    except BaseException:
        shutil.rmtree(incoming, ignore_errors=True)
        if is_first:
            with suppress(OSError):
                submitted.rmdir()
        raise
    if incoming.exists():
        move(incoming, submitted / _ARRIVED)
        _finish_import(submitted)


def take_back(submitted: Path, place: Path, replaced: str, is_as_imported: bool) -> None:
    """Remove the work in STUDENT/UNIT, and put back what it replaced. It can be run again.

    Work that was edited since it came is kept in .replaced/.
    """
    target, history = submitted / place, submitted / REPLACED / place
    if replaced and not (history / replaced).exists():
        return
    if target.exists():
        doomed = submitted / _INCOMING if is_as_imported else _next_in(history)
        shutil.rmtree(submitted / _INCOMING, ignore_errors=True)
        doomed.parent.mkdir(parents=True, exist_ok=True)
        move(target, doomed)
        shutil.rmtree(submitted / _INCOMING, ignore_errors=True)
    if replaced:
        target.parent.mkdir(exist_ok=True)
        move(history / replaced, target)
    for emptied in (target.parent, history, history.parent, history.parents[1]):
        with suppress(OSError):
            emptied.rmdir()


def heal(submitted: Path, is_committed: Callable[[str], bool]) -> None:
    """Finish an import that was cut short, and give each student's folder a name that is text."""
    token = submitted / _INCOMING / _TOKEN
    if token.is_file() and is_committed(token.read_text()):
        move(token.parent, submitted / _ARRIVED)
    if (submitted / _ARRIVED).exists():
        _finish_import(submitted)
        log.warning(Note("import_completed"))
    for folder in submitted.glob("*/"):
        if (name := name_of(folder)) != folder.name:
            if (submitted / name).exists():
                raise CourseError(Note("two_student_folders", submitted=submitted, student=name))
            move(folder, submitted / name)


def _stage(files: list[File], submitted: Path, place: Path) -> Staged:
    staged, target = submitted / _INCOMING / place, submitted / place
    if _is_unchanged(files, target):
        return Staged(target, False, "")
    try:
        for file in files:
            _copy(file, staged.joinpath(*file.parts))
    except Refused as error:
        raise Refused("in_their_work", student=place.parts[0], cause=error.note) from error
    return Staged(
        staged, True, _next_in(submitted / REPLACED / place).name if target.exists() else ""
    )


def _next_in(history: Path) -> Path:
    return next(path for n in itertools.count(1) if not (path := history / str(n)).exists())


def _finish_import(submitted: Path) -> None:
    for folder in sorted(submitted.glob(f"{_ARRIVED}/*/*/")):
        place = folder.relative_to(submitted / _ARRIVED)
        _swap(folder, submitted / place, submitted / REPLACED / place)
    shutil.rmtree(submitted / _ARRIVED)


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
        move(new, target)
        return
    history.mkdir(parents=True, exist_ok=True)
    kept = _next_in(history)
    try:
        move(target, kept)
        move(new, target)
    finally:
        if not target.exists():
            move(kept, target)
