"""Takes one person out of the gradebook and its backups: their rows, and their name in others'."""

from typing import Any
from urllib.parse import quote

import sqlalchemy as sql
from nbgrader import api

from course.base.folder import CourseFolder
from course.base.notes import Note
from course.erasing.mentions import Mentions
from course.marks.decisions import CopyVerdict
from course.marks.facts import Enrolment, MoodleStatus
from course.marks.store.backups import folder_of_backups
from course.marks.store.migration import migrate
from course.marks.store.tables import TABLES, add_rows, delete_rows, read_rows

_FREE_TEXT = ("reason", "comment", "said", "files", "notes", "cause", "unreadable")


def erase_from_backups(course: CourseFolder, mentions: Mentions) -> None:
    for backup in folder_of_backups(course).glob("*.db"):
        try:
            url = f"sqlite:///{quote(str(backup), safe='/:')}"
            with api.Gradebook(url, course.layout.course_id) as earlier:
                migrate(course, earlier)
                erase_from_gradebook(earlier, mentions)
        except sql.exc.DatabaseError:  # A damaged one, set aside by `course restore`.
            backup.unlink()
    for journal in folder_of_backups(course).glob("*.db-*"):
        journal.unlink()


def erase_from_gradebook(gradebook: api.Gradebook, mentions: Mentions) -> None:
    """In a backup, they may be under an id that an email has since shown to be theirs."""
    db, theirs = gradebook.db, lambda email: (email or "").strip().casefold() in mentions.emails
    ids = mentions.ids | {student.id for student in gradebook.students if theirs(student.email)}
    ids |= {status.person for status in read_rows(gradebook, MoodleStatus) if theirs(status.email)}
    places = [(work.sitting, work.folder) for work in mentions.works]
    for kind, table in TABLES.items():
        about: list[Any] = [
            table.c[name].in_(ids) for name in ("person", "other") if name in table.c
        ]
        if "folder" in table.c:
            place = sql.tuple_(table.c.sitting, table.c.folder)
            is_in_their_folder = table.c.folder.in_(ids) & place.not_in(mentions.others_work)
            # What a member decided for a team still holds for the rest.
            shared = (table.c.folder != "") & ~(is_in_their_folder | place.in_(places))
            if "person" in table.c and kind is not CopyVerdict:
                db.execute(
                    sql.update(table).where(table.c.person.in_(ids), shared).values(person="")
                )
            about += [is_in_their_folder, place.in_(places)]
        if about:
            delete_rows(gradebook, kind, sql.or_(*about))
        _erase_from_texts(gradebook, kind, mentions)

    for submission in db.query(api.SubmittedAssignment).all():
        where = submission.name, submission.student_id
        if where in places or (submission.student_id in ids and where not in mentions.others_work):
            gradebook.remove_submission(*where)
    for student in db.query(api.Student).filter(api.Student.id.in_(ids)).all():
        if student.submissions:  # A namesake's work hangs on it.
            student.email = None
            add_rows(gradebook, [Enrolment(person=student.id)])
        else:
            db.delete(student)
    for comment in db.query(api.Comment).filter(api.Comment.manual_comment != ""):
        comment.manual_comment = mentions.erased_from(comment.manual_comment)
    db.commit()
    if gradebook.engine.name == "sqlite":  # Deleted rows stay in the file until it is rewritten.
        with gradebook.engine.connect() as connection:
            connection.exec_driver_sql("vacuum")


def _erase_from_texts(gradebook: api.Gradebook, kind: type, mentions: Mentions) -> None:
    table = TABLES[kind]
    if not (names := [name for name in _FREE_TEXT if name in table.c]):
        return
    for id, *values in gradebook.db.execute(sql.select(*table.c["id", *names])).all():
        if (erased := _erased(values, mentions)) != values:
            changes = dict(zip(names, erased, strict=True))
            gradebook.db.execute(sql.update(table).filter_by(id=id).values(changes))


def _erased(value: Any, mentions: Mentions) -> Any:
    if isinstance(value, Note):
        details = {name: _erased(detail, mentions) for name, detail in value.details.items()}
        return Note(value.code, review=value.needs_review, **details)
    if isinstance(value, list):
        return [_erased(one, mentions) for one in value]
    return mentions.erased_from(value) if isinstance(value, str) else value
