"""Erases one person from all that we wrote in a course folder, and lists what else names them."""

import glob
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from nbgrader.api import Gradebook

from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.erasing.exports import erase_from_export
from course.erasing.gradebook import erase_from_backups, erase_from_gradebook
from course.erasing.mentions import Mentions, files_that_mention
from course.export.register import our_exports, register
from course.imports.kept_worksheets import folder_of_worksheets
from course.intake.store import REPLACED
from course.marks.decisions import Extension
from course.marks.result import Results
from course.marks.result.lateness import DAY, seconds_after
from course.marks.result.people import Person
from course.marks.store.backups import folder_of_backups
from course.marks.store.change import Change
from course.marks.store.reading import all_units, read_results
from course.pages.publishing import refresh
from course.people.forgotten import (
    Forgotten,
    trace_of_account,
    trace_of_email,
    trace_of_name,
    trace_of_user,
)


def check_can_forget(results: Results, person: Person) -> None:
    """A duplicate holds part of a real student's record, and would take their name with it."""
    for question in results.people.questions:
        if question.other and person.id in (question.person, question.other):
            raise CourseError(Note("merge_instead", person=question.person, other=question.other))


def forget(course: CourseFolder, gradebook: Gradebook, id: str) -> list[Path]:
    """Returns the files that still name them, which are the teacher's or a classmate's.

    The gradebook is changed last, so that an erasure that is cut short can be run again.
    """
    units = all_units(course)
    with Change(course, gradebook, units) as change:
        people, person = change.results.people, change.results.people[id]
        check_can_forget(change.results, person)
        change.add(*_extensions_for_teammates(change.results, person))
    mentions = Mentions(people, person)
    forgotten = Forgotten(course)
    senders = [work.sender for work in mentions.works if work.sender]
    forgotten.add(
        [
            *map(trace_of_email, person.emails),
            *map(trace_of_name, person.names),
            *map(trace_of_account, senders),
            *map(trace_of_user, person.accounts),
        ]
    )
    forgotten.save()

    for path in our_exports(course):
        erase_from_export(path, mentions)
        register(course, path)
    for path in folder_of_worksheets(course).rglob("*.csv"):
        erase_from_export(path, mentions)
    _leave_the_exchange(course, person)
    _remove_folders(course, mentions)
    erase_from_backups(course, mentions)
    erase_from_gradebook(gradebook, mentions)

    results = read_results(course, gradebook, units)
    for unit in units:
        refresh(course, results, unit)
    return files_that_mention(course, mentions)


def _extensions_for_teammates(results: Results, person: Person) -> Iterator[Extension]:
    """A team had the latest of its members' dates, and must not lose it with this member."""
    in_force = results.in_force
    for work in person.works:
        owners = results.people.owners[work.sitting, work.folder]
        if not (rest := [id for id in owners if id != person.id]):
            continue
        due, days = in_force.deadline_of_team(work.sitting, owners)
        due_left, days_left = in_force.deadline_of_team(work.sitting, rest)
        if due and due_left:
            days += seconds_after(due_left, due, results.record.zone) / DAY
        if days != days_left:
            said = [Note("team_keeps_its_date")]
            yield Extension(sitting=work.sitting, folder=work.folder, days=days, said=said)


def _remove_folders(course: CourseFolder, mentions: Mentions) -> None:
    roots = [course.submitted, course.submitted / REPLACED, course.autograded, course.feedback]
    roots += folder_of_backups(course).glob("pages-*/*/")
    folders = [course.reports, course.state / "copies", course.state / "desk", course.downloading]
    for root in roots:
        for id in mentions.ids:
            sittings = (root / id).glob("*/")
            folders += [path for path in sittings if (path.name, id) not in mentions.others_work]
        folders += [root / work.folder / work.sitting for work in mentions.works]
    for folder in folders:
        if folder.exists():
            shutil.rmtree(folder)
        if folder.parent.parent in roots:
            with suppress(OSError):
                folder.parent.rmdir()


def _leave_the_exchange(course: CourseFolder, person: Person) -> None:
    exchange = course.root / "exchange"
    for id in person.ids:
        for folder in exchange.glob(f"*/inbound/{glob.escape(id)}+*"):
            shutil.rmtree(folder)
    # Pages there are named by a digest, and may be older than those in feedback/.
    pages = (
        path.read_bytes() for id in person.ids for path in (course.feedback / id).rglob("*.html")
    )
    headings = {
        heading for page in pages for heading in re.findall(rb".*Correcci..n para .*", page)
    }
    for path in exchange.glob("*/feedback/*.html"):
        if any(heading in path.read_bytes() for heading in headings):
            path.unlink()
