"""Rolling copies of an SQLite gradebook, and the way back from a lost or damaged one."""

import filecmp
import logging
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.base.notes import Note

log = logging.getLogger(__name__)
KEPT = 20


def database_of(course: CourseFolder) -> Path | None:
    """None for a gradebook on a database server, which has its own means of backup."""
    url = course.layout.db_url
    return course.root / url.removeprefix("sqlite:///") if url.startswith("sqlite:///") else None


def backups_of(course: CourseFolder) -> list[Path]:
    """From the oldest to the newest."""
    return sorted(_folder(course).glob("gradebook-*.db"))


def back_up(course: CourseFolder) -> None:
    """Add a backup, if the gradebook has students and has changed since the last."""
    database = database_of(course)
    if database is None or not _has_students(database):
        return
    earlier, draft = backups_of(course), _folder(course) / "unfinished"
    draft.parent.mkdir(parents=True, exist_ok=True)
    draft.unlink(missing_ok=True)
    with closing(sqlite3.connect(database)) as live, closing(sqlite3.connect(draft)) as copy:
        live.backup(copy)
    if earlier and filecmp.cmp(draft, earlier[-1], shallow=False):
        draft.unlink()
        return
    draft.replace(draft.with_name(f"gradebook-{_now()}.db"))
    for old in earlier[: 1 - KEPT]:
        old.unlink()


def check_gradebook(course: CourseFolder) -> None:
    """Refuse a damaged or emptied gradebook: regrading would overwrite what is left of it."""
    database = database_of(course)
    if database is None:
        return
    if damage := _damage(course, database):
        way_back = Note("run_restore") if backups_of(course) else Note("put_a_copy_back")
        raise CourseError(
            Note("gradebook_unusable", damage=damage, way_back=way_back, database=database)
        )
    if not database.exists() and _has_been_graded(course):
        aside = _folder(course) / f"pages-{_now()}"
        aside.mkdir(parents=True)
        for folder in (f for f in (course.feedback, course.autograded) if f.exists()):
            for student in folder.glob("*/"):
                (aside / folder.name).mkdir(exist_ok=True)
                shutil.move(student, aside / folder.name)
        again = Note("marking_starts_again", file=database.name, aside=aside)
        log.warning(Note("with_backups", note=again) if backups_of(course) else again)


def restore_gradebook(course: CourseFolder, backup: Path | None) -> tuple[Path, Path | None]:
    """Return the backup that was used, and where the gradebook that it replaced now is."""
    database, backups = database_of(course), backups_of(course)
    if database is None or not (backup or backups):
        raise CourseError(f"There is no backup in {_folder(course)}.")
    if backup is None and _has_students(database) and not _damage(course, database):
        raise CourseError(
            "The gradebook is sound. To go back all the same, name one of these, which are in "
            f"{_folder(course)}: {', '.join(path.name for path in backups)}."
        )
    backup = next((b for b in backups if b.name == str(backup)), backup) or backups[-1]
    if not _has_students(backup) or _damage(course, backup):
        raise CourseError(f"{backup} is not a sound gradebook. Name another backup.")
    content, aside = backup.read_bytes(), None
    if database.exists():
        _folder(course).mkdir(parents=True, exist_ok=True)
        aside = Path(shutil.move(database, _folder(course) / f"replaced-{_now()}.db"))
    database.write_bytes(content)
    return backup, aside


def _damage(course: CourseFolder, database: Path) -> Note | None:
    if not database.exists():
        return None
    try:
        with closing(sqlite3.connect(database)) as connection:
            if connection.execute("pragma quick_check(1)").fetchone() != ("ok",):
                return Note("gradebook_is_damaged")
    except sqlite3.OperationalError as error:  # Locked or unreachable, which no backup mends.
        raise CourseError(Note("gradebook_unreachable", error=str(error))) from error
    except sqlite3.DatabaseError as error:
        return Note("gradebook_is_unreadable", error=str(error))
    if not _has_students(database) and _has_been_graded(course):
        return Note("gradebook_is_emptied", folder=course.autograded.name)
    return None


def _has_students(database: Path) -> bool:
    if not database.is_file():
        return False
    try:
        with closing(sqlite3.connect(database)) as connection:
            return bool(connection.execute("select 1 from student").fetchone())
    except sqlite3.DatabaseError:
        return False


def _has_been_graded(course: CourseFolder) -> bool:
    return any(course.autograded.glob("*/*/*.ipynb"))


def _folder(course: CourseFolder) -> Path:
    return course.state / "backups"


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%d-%H%M%S.%f")
