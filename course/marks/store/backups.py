"""Rolling copies of an SQLite gradebook, and the way back from a lost, damaged or older one."""

import logging
import re
import sqlite3
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path

from filelock import FileLock
from sqlalchemy import make_url

from course.base import dates
from course.base.atomic import move, write_file
from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.base.notes import Note

log = logging.getLogger(__name__)
KEPT = 20


def database_of(course: CourseFolder) -> Path | None:
    """None for a gradebook on a database server, which has its own means of backup."""
    url = make_url(course.layout.db_url)
    return course.root / url.database if url.drivername == "sqlite" and url.database else None


def backups_of(course: CourseFolder) -> list[Path]:
    """From the oldest to the newest: by their numbers, as a clock can be wrong."""
    found = folder_of_backups(course).glob("gradebook-*.db")
    return sorted(found, key=lambda path: (_number_of(path), path.name))


def folder_of_backups(course: CourseFolder) -> Path:
    return course.state / "backups"


def back_up(course: CourseFolder) -> None:
    """Add a backup, if the gradebook has students and has changed since the last."""
    database = database_of(course)
    if database is None or _is_backed_up(course, database) or not _has_students(database):
        return
    try:
        with FileLock(course.state / "backing-up" / "lock"):
            if not _is_backed_up(course, database):
                _add_backup(course, database)
    except (OSError, sqlite3.Error) as error:
        log.warning(Note("no_backup_made", error=getattr(error, "strerror", None) or str(error)))


def state_of(course: CourseFolder) -> bytes | None:
    """What changes with every commit. None for a gradebook on a server, which does not show it."""
    if (database := database_of(course)) and database.is_file():
        return _header_of(database) + str(database.stat().st_mtime_ns).encode()
    return None


def note_state(course: CourseFolder) -> None:
    """Keep, outside the gradebook, how many times it has been changed."""
    if (database := database_of(course)) and _has_students(database):
        with suppress(OSError):  # The change itself is safe.
            write_file(_state_file(course), str(_changes_in(database)).encode())


def check_gradebook(course: CourseFolder) -> None:
    """Refuse a damaged, emptied or outdated gradebook: working on it would lose marks."""
    course.check_in_place()
    database = database_of(course)
    if database is None:
        return
    if not database.exists():
        _start_again(course, database)
    elif not _is_backed_up(course, database) and (damage := _damage(course, database)):
        way_back = Note("run_restore") if backups_of(course) else Note("put_a_copy_back")
        raise CourseError(
            Note("gradebook_unusable", damage=damage, way_back=way_back, database=database)
        )
    elif _was_newer(course, database) or _rivals_of(database):
        newer = [b for b in backups_of(course)[::-1] if _changes_in(b) > _changes_in(database)]
        names = [path.name for path in [*_rivals_of(database), *newer]]
        states = names or Note("no_state_kept")
        raise CourseError(Note("gradebook_went_back", file=database.name, states=states))


def states_of(course: CourseFolder) -> list[Path]:
    """All that can be restored, from the newest. The gradebook is one, if it has been put back."""
    if (database := database_of(course)) is None:
        return []
    others = [*_rivals_of(database), *folder_of_backups(course).glob("replaced-*.db")]
    is_in_doubt = _has_students(database) and (_was_newer(course, database) or _rivals_of(database))
    states = [*backups_of(course)[::-1], *others, *([database] if is_in_doubt else [])]
    return sorted(states, key=lambda path: -path.stat().st_mtime)


def restore_gradebook(course: CourseFolder, backup: Path | None) -> list[Note]:
    """Say which backup was used, and where the gradebooks that it replaced now are."""
    database, backups, folder = database_of(course), backups_of(course), folder_of_backups(course)
    if database is None or not (backup or backups):
        raise CourseError(Note("no_backup", folder=folder))
    if backup is None and _has_students(database) and not _damage(course, database):
        if rivals := _rivals_of(database):
            names = ", ".join(path.name for path in [database, *rivals, *backups[-1:]])
            raise CourseError(Note("rival_gradebooks", names=names))
        if not _was_newer(course, database):
            names = ", ".join(path.name for path in backups)
            raise CourseError(Note("gradebook_is_sound", folder=folder, names=names))
    backup = next((b for b in backups if b.name == str(backup)), backup) or backups[-1]
    if not _has_students(backup) or _damage(course, backup):
        raise CourseError(Note("backup_unsound", backup=backup))

    restored = folder / "restoring"
    write_file(restored, _content_of(backup))
    aside = [_set_aside(course, database)] if database.exists() else []
    for journal in _journals_of(database):
        journal.unlink()  # SQLite would replay it over the backup.
    move(restored, database)
    aside += [_set_aside(course, rival) for rival in _rivals_of(database)]
    _add_backup(course, database)
    return [Note("restored", backup=backup), *(Note("set_aside", path=path) for path in aside)]


def _add_backup(course: CourseFolder, database: Path) -> None:
    earlier = backups_of(course)
    number = _number_of(earlier[-1]) + 1 if earlier else 1
    name = f"gradebook-n{number:04}-{dates.now():%Y-%m-%d-%H%M%S}.db"
    write_file(folder_of_backups(course) / name, _content_of(database))
    note_state(course)
    for old in earlier[: 1 - KEPT]:
        old.unlink()


def _is_backed_up(course: CourseFolder, database: Path) -> bool:
    """If so, it was also checked when it last changed."""
    return database.is_file() and any(
        (_header_of(last), last.stat().st_size) == (_header_of(database), database.stat().st_size)
        for last in backups_of(course)[-1:]
    )


def _set_aside(course: CourseFolder, database: Path) -> Path:
    aside = folder_of_backups(course) / f"replaced-{dates.now():%Y-%m-%d-%H%M%S.%f}-{database.name}"
    for path in [*_journals_of(database), database]:
        move(path, Path(f"{aside}{path.name.removeprefix(database.name)}"))
    return aside


def _journals_of(database: Path) -> list[Path]:
    paths = (Path(f"{database}-{ending}") for ending in ("journal", "wal", "shm"))
    return [path for path in paths if path.exists()]


def _start_again(course: CourseFolder, database: Path) -> None:
    _state_file(course).unlink(missing_ok=True)
    if not _has_been_graded(course):
        return
    aside = folder_of_backups(course) / f"pages-{dates.now():%Y-%m-%d-%H%M%S.%f}"
    for folder in (course.feedback, course.autograded):
        for student in folder.glob("*/"):
            (aside / folder.name).mkdir(parents=True, exist_ok=True)
            move(student, aside / folder.name / student.name)
    again = Note("marking_starts_again", file=database.name, aside=aside)
    log.warning(Note("with_backups", note=again) if backups_of(course) else again)


def _was_newer(course: CourseFolder, database: Path) -> bool:
    with suppress(OSError, ValueError):
        return int(_state_file(course).read_bytes()) > _changes_in(database)
    return False


def _rivals_of(database: Path) -> list[Path]:
    """The copies that a syncing program leaves beside it, if they may hold marks that it lacks."""
    copies = (path for path in database.parent.glob(f"{database.stem}?*.db") if path.is_file())
    return [
        path
        for path in sorted(copies)
        if _changes_in(path) > _changes_in(database)
        or ("conflic" in path.name.lower() and _header_of(path) != _header_of(database))
    ]


def _damage(course: CourseFolder, database: Path) -> Note | None:
    stamp = database.stat()
    try:
        if not _is_intact(database, stamp.st_size, stamp.st_mtime_ns, stamp.st_ctime_ns):
            return Note("gradebook_is_damaged")
    except sqlite3.OperationalError as error:  # Locked or unreachable, which no backup mends.
        raise CourseError(Note("gradebook_unreachable", error=str(error))) from error
    except sqlite3.DatabaseError as error:
        return Note("gradebook_is_unreadable", error=str(error))
    if not _has_students(database) and _has_been_graded(course):
        return Note("gradebook_is_emptied", folder=course.autograded.name)
    return None


@lru_cache(maxsize=1)  # The desk asks for every page.
def _is_intact(database: Path, *stamp: int) -> bool:
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute("pragma quick_check(1)").fetchone() == ("ok",)


def _has_students(database: Path) -> bool:
    if not database.is_file():
        return False
    try:
        with closing(sqlite3.connect(database)) as connection:
            return bool(connection.execute("select 1 from student").fetchone())
    except sqlite3.DatabaseError:
        return False


def _content_of(database: Path) -> bytes:
    """Its very bytes, at a moment when nobody is writing."""
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("begin")
        connection.execute("select 1 from sqlite_master").fetchall()
        return connection.serialize()


def _header_of(database: Path) -> bytes:
    """Never call this within a transaction: closing a file drops this process's locks on it."""
    with suppress(FileNotFoundError), database.open("rb") as file:
        return file.read(100)
    return b""


def _changes_in(database: Path) -> int:
    """SQLite counts every commit in the file's header."""
    header = _header_of(database)
    return int.from_bytes(header[24:28]) if header.startswith(b"SQLite format") else 0


def _number_of(backup: Path) -> int:
    return int(found[1]) if (found := re.match(r"gradebook-n(\d+)", backup.name)) else 0


def _state_file(course: CourseFolder) -> Path:
    return course.state / "gradebook-state"


def _has_been_graded(course: CourseFolder) -> bool:
    return any(course.autograded.glob("*/*/*.ipynb"))
