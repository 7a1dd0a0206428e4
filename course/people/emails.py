"""Settles who is who across units by email address, which a Moodle download does not carry."""

import itertools
import shutil
from collections.abc import Mapping
from contextlib import ExitStack, suppress

from nbgrader import api
from sqlalchemy import select

from course.base.facts import FACTS
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.base.records import move_records


def settle_identities(
    course: CourseFolder, gradebook: api.Gradebook, unit: str, emails: Mapping[str, str]
) -> list[Note]:
    """`emails` says whose each student id's work in this unit is. Returns what was changed."""
    students = {student.id: student for student in gradebook.db.query(api.Student)}
    owners = {student.email.casefold(): student for student in students.values() if student.email}
    moves = []
    for id, email in emails.items():
        holder = students[id]
        owner = owners.get(email.casefold())
        if owner is None:
            owner = _namesake(gradebook, holder, students) if holder.email else holder
            owner.email, owners[email.casefold()] = email, owner
        if owner is not holder:
            moves.append((holder, owner))
    gradebook.db.commit()

    messages = []
    # A place must be vacated before it is taken.
    for holder, owner in sorted(moves, key=lambda move: move[1].id in emails):
        if (course.submitted / owner.id / unit).exists():
            messages.append(Note("both_have_work", holder=holder.id, owner=owner.id, unit=unit))
        else:
            messages.append(Note("work_moved", holder=holder.id, owner=owner.id, unit=unit))
            _move(course, gradebook, unit, holder, owner)
    return messages


def _namesake(
    gradebook: api.Gradebook, of: api.Student, students: dict[str, api.Student]
) -> api.Student:
    taken = {id.casefold() for id in students}
    id = next(id for n in itertools.count(2) if (id := f"{of.id} ({n})").casefold() not in taken)
    students[id] = api.Student(id=id, first_name=of.first_name or None, last_name=of.last_name)
    gradebook.db.add(students[id])
    return students[id]


def _move(
    course: CourseFolder, gradebook: api.Gradebook, unit: str, old: api.Student, new: api.Student
) -> None:
    for submission in [s for s in old.submissions if s.name == unit]:
        submission.student = new
    move_records(gradebook, unit, old.id, new.id)
    gradebook.db.flush()
    roots = [course.submitted, course.autograded, course.feedback]
    # Work under one id with its marks under another would be counted for both.
    with ExitStack() as undo:
        for root in roots:
            here, there = root / old.id / unit, root / new.id / unit
            if here.is_dir():
                shutil.rmtree(there, ignore_errors=True)
                there.parent.mkdir(exist_ok=True)
                here.rename(there)
                undo.callback(there.rename, here)
        has_facts = gradebook.db.scalar(select(FACTS).filter_by(student=old.id))
        has_work = old.submissions or any((course.submitted / old.id).glob("*"))
        if not (has_work or has_facts or old.email):
            gradebook.db.delete(old)
        emptied = [root / old.id for root in roots]
        gradebook.db.commit()
        undo.pop_all()
    for folder in emptied:
        with suppress(OSError):
            folder.rmdir()
