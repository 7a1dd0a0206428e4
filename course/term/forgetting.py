"""Erases one person from a course folder."""

import glob
import json
import re
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from nbgrader.api import Gradebook, MissingEntry
from sqlalchemy.exc import DatabaseError

from course.base.folder import CourseFolder
from course.base.records import create_tables, erase_records
from course.gradebook.backups import database_of
from course.gradebook.standing import sittings_of
from course.intake.store import REPLACED
from course.notebook.unit import read_unit
from course.pages.publishing import refresh
from course.people.forgotten import Forgotten, trace_of_account, trace_of_email, trace_of_name
from course.people.names import plain, words
from course.people.roster import student_names
from course.people.sender import RECORD, Sender, read_sender
from course.term.scrubbing import Person, scrub

_LARGEST_READ = 50_000_000


def forget(course: CourseFolder, gradebook: Gradebook, student: str) -> list[Path]:
    """Returns the files that still name them, which are the teacher's or a classmate's.

    The gradebook is changed last, so that an erasure that is cut short can be run again.
    """
    folders = [root / student for root in (course.submitted, course.submitted / REPLACED)]
    senders = {read_sender(path.parent) for folder in folders for path in folder.rglob(RECORD)}
    person = _person(gradebook, student, {sender for sender in senders if sender})
    traces = [trace_of_email(person.email), *map(trace_of_account, person.senders)]
    Forgotten(course).add([*traces, *map(trace_of_name, person.names)])

    ours = [course.source, course.release, course.handouts, course.submitted, course.autograded]
    for path in _files(course.root, skipping=[*ours, course.feedback]):
        scrub(path, person)
    _leave_the_exchange(course, student)
    backups = course.state / "backups"
    roots = [course.autograded, course.feedback, *backups.glob("pages-*/*/")]
    made_again = [course.reports, course.state / "copies", course.state / "desk"]
    for folder in [*made_again, *(root / student for root in roots), *folders]:
        if folder.exists():
            shutil.rmtree(folder)
    for backup in backups.glob("*.db"):
        try:
            with Gradebook(f"sqlite:///{backup}", course.layout.course_id) as earlier:
                _erase(earlier, student, person.email, backup)
        except DatabaseError:  # A damaged one, set aside by `course restore`.
            backup.unlink()
    (backups / "unfinished").unlink(missing_ok=True)
    _erase(gradebook, student, person.email, database_of(course))

    for name in course.unit_names():
        for sitting in sittings_of(gradebook, read_unit(course, name)):
            refresh(course, gradebook, sitting)
    return _still_naming(course, person)


def _person(gradebook: Gradebook, student: str, senders: set[Sender]) -> Person:
    others = student_names(gradebook)
    names = {others.pop(student), *(sender.name for sender in senders)}
    has_namesake = not {*map(words, others.values())}.isdisjoint(map(words, names))
    return Person(
        student, names, gradebook.find_student(student).email or "", senders, has_namesake
    )


def _erase(gradebook: Gradebook, student: str, email: str, database: Path | None) -> None:
    """In a backup, they may be under an id that an email has since shown to be theirs."""
    create_tables(gradebook)
    aliases = [s.id for s in gradebook.students if email and plain(s.email or "") == plain(email)]
    for id in {student, *aliases}:
        erase_records(gradebook, id)
        with suppress(MissingEntry):
            gradebook.remove_student(id)
    gradebook.db.commit()
    if database:  # Deleted rows stay in the file until it is rewritten.
        with closing(sqlite3.connect(database)) as connection:
            connection.execute("vacuum")


def _leave_the_exchange(course: CourseFolder, student: str) -> None:
    exchange = course.root / "exchange"
    for folder in exchange.glob(f"*/inbound/{glob.escape(student)}+*"):
        shutil.rmtree(folder)
    # Pages there are named by a digest, and may be older than those in feedback/.
    pages = (path.read_bytes() for path in (course.feedback / student).rglob("*.html"))
    headings = {
        heading for page in pages for heading in re.findall(rb".*Correcci..n para .*", page)
    }
    for path in exchange.glob("*/feedback/*.html"):
        if any(heading in path.read_bytes() for heading in headings):
            path.unlink()


def _still_naming(course: CourseFolder, person: Person) -> list[Path]:
    names = [] if person.has_namesake else [name for name in person.names if len(words(name)) > 1]
    clues = [
        form for clue in [person.email, *names] if clue for form in (clue, json.dumps(clue)[1:-1])
    ]
    naming = re.compile("|".join(rf"{re.escape(clue.casefold())}\b" for clue in clues) or "(?!)")
    found = []
    for path in _files(course.root, skipping=[course.source, course.release, course.handouts]):
        content = path.read_bytes() if path.stat().st_size < _LARGEST_READ else b""
        text = f"{path.relative_to(course.root)} {content.decode(errors='ignore')}".casefold()
        found += [path] * bool(naming.search(text))
    return found


def _files(folder: Path, skipping: list[Path]) -> list[Path]:
    """Less those of a virtual environment or of git, which hold no course data that we wrote."""
    found = []
    for path in sorted(folder.iterdir()):
        is_skipped = (
            any(other.exists() and path.samefile(other) for other in skipping)
            if path.is_dir()
            else False
        )
        if path.is_symlink() or is_skipped or path.name == ".git" or (path / "pyvenv.cfg").exists():
            continue
        found += _files(path, skipping) if path.is_dir() else [path]
    return found
