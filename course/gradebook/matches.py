"""The likely copies among a unit's graded work, less those that the teacher has dismissed."""

import json
from contextlib import suppress
from dataclasses import asdict, replace

from nbgrader.api import Gradebook

from course.base import fingerprint
from course.base.atomic import write_file
from course.base.facts import Facts
from course.base.folder import CourseFolder
from course.base.notes import stored_note
from course.base.records import read_records
from course.copies import Author, Evidence, Match, find_copies
from course.gradebook.marks import read_marks
from course.gradebook.writings import read_written
from course.notebook.unit import Unit
from course.people.roster import student_names


def read_matches(
    course: CourseFolder, gradebook: Gradebook, sitting: Unit, dismissed: bool = False
) -> list[Match]:
    """A resit is compared with the others' first attempts too."""
    own = _authors(course, gradebook, sitting.name)
    earlier = (
        _authors(course, gradebook, sitting.first_sitting.name)
        if sitting != sitting.first_sitting
        else {}
    )
    gone = {frozenset(pair) - {""} for pair in Facts(gradebook, "dismissed", sitting.name).all()}
    return [
        match
        for match in _found(course, sitting, list((earlier | own).values()))
        if own.keys() & match.students and (frozenset(match.students) in gone) == dismissed
    ]


def dismiss(gradebook: Gradebook, unit: str, students: list[str], undo: bool = False) -> None:
    one, other = [*students, ""][:2]
    Facts(gradebook, "dismissed", unit).set(None, other, one)
    Facts(gradebook, "dismissed", unit).set(None if undo else True, one, other)
    gradebook.db.commit()


def _authors(course: CourseFolder, gradebook: Gradebook, unit: str) -> dict[str, Author]:
    names, marks = student_names(gradebook), read_marks(gradebook, unit)
    return {
        student: Author(
            student,
            names.get(student, student),
            replace(written, cells=[replace(cell, pictures={}) for cell in written.cells]),
            frozenset(
                name
                for notebook in marks.get(student, {}).values()
                for name, mark in notebook.grades.items()
                if mark.auto is not None and mark.auto < mark.points
            ),
        )
        for student, written in read_written(course, unit, read_records(gradebook, unit)).items()
    }


def _found(course: CourseFolder, unit: Unit, authors: list[Author]) -> list[Match]:
    """A large class takes seconds, so the result is kept until what it rests on changes."""
    work = sorted((a.id, a.name, repr(a.written), sorted(a.failed)) for a in authors)
    version = fingerprint.digest(work, unit.version, fingerprint.of_pages())
    cache = course.state / "copies" / f"{unit.name}.json"
    with suppress(OSError, ValueError, TypeError, KeyError):
        stamp, stored = json.loads(cache.read_bytes())
        if stamp == version:
            return [Match(tuple(m["students"]), [*map(_evidence, m["evidence"])]) for m in stored]
    matches = find_copies(unit.first_sitting, authors) if authors else []
    write_file(cache, json.dumps([version, list(map(asdict, matches))]).encode())
    return matches


def _evidence(fields: dict) -> Evidence:
    return Evidence(**fields | {"note": stored_note(fields["note"])})
