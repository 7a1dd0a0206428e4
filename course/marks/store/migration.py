"""Brings a gradebook of format 1 or 2 up to format 3, in one transaction and with no file moved."""

import sqlalchemy as sql
from nbgrader.api import Gradebook

from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.marks.store.format_2 import OLD_TABLES, rows_from_format_2
from course.marks.store.tables import FORMAT, METADATA, add_rows, begin

VERSION = 3
# nbgrader has no index for these, so finding one submission's rows reads the whole class's.
_LOOKED_UP = {
    "grade": "notebook_id",
    "comment": "notebook_id",
    "submitted_notebook": "assignment_id",
}
# Earlier releases refuse a gradebook whose `course_record` has rows of a later format.
_WARNING_TO_EARLIER_RELEASES = f"""
    create view course_record as
    select name as unit, '' as student, {VERSION} as format, '' as record from assignment"""


def migrate(course: CourseFolder, gradebook: Gradebook) -> None:
    """A new gradebook, or plain nbgrader's, is one of format 1 with nothing of ours in it."""
    if _is_current(gradebook):
        return
    begin(gradebook, writing=True)
    if not _is_current(gradebook):  # Another process may have done it meanwhile.
        connection = gradebook.db.connection()
        rows = rows_from_format_2(course, gradebook)
        OLD_TABLES.drop_all(connection)
        METADATA.create_all(connection)
        for table, column in _LOOKED_UP.items():
            connection.exec_driver_sql(f"create index course_{table}_of on {table} ({column})")
        add_rows(gradebook, rows)
        connection.execute(sql.insert(FORMAT).values(version=VERSION))
        connection.exec_driver_sql(_WARNING_TO_EARLIER_RELEASES)
    gradebook.db.commit()


def _is_current(gradebook: Gradebook) -> bool:
    connection = gradebook.db.connection()
    if not sql.inspect(connection).has_table(FORMAT.name):
        return False
    if connection.execute(sql.select(FORMAT)).scalar_one() > VERSION:
        raise CourseError(Note("newer_gradebook"))
    return True
