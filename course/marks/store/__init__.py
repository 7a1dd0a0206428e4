"""The record in nbgrader's gradebook: opening it, reading it, and changing it."""

from collections.abc import Iterator
from contextlib import contextmanager

from nbgrader import api, dbutil
from nbgrader.api import Gradebook

from course.base.folder import CourseFolder
from course.intake.store import heal
from course.marks.facts import Import
from course.marks.store.backups import back_up, check_gradebook
from course.marks.store.migration import migrate
from course.marks.store.tables import read_rows


def _schema_version() -> str | None:
    from alembic.script import ScriptDirectory  # Slow to load, and only a new gradebook needs it.

    return ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()


# nbgrader's own asks the `alembic` program, which `pip install --user` may leave off PATH.
api.get_alembic_version = _schema_version


@contextmanager
def open_gradebook(course: CourseFolder, with_backups: bool = True) -> Iterator[Gradebook]:
    """Open it if it is sound, in today's format, with a backup from before and from after."""
    check_gradebook(course)
    if with_backups:
        back_up(course)
    with Gradebook(course.layout.db_url, course.layout.course_id) as gradebook:
        migrate(course, gradebook)
        yield gradebook
    if with_backups:
        back_up(course)


@contextmanager
def working_on(course: CourseFolder) -> Iterator[Gradebook]:
    """Take the folder's lock, open the gradebook, and mend what an interruption left."""
    with course.locked(), open_gradebook(course) as gradebook:
        finish_imports(course, gradebook)
        yield gradebook


def finish_imports(course: CourseFolder, gradebook: Gradebook) -> None:
    """Move in the files of an import that was committed and then cut short."""
    heal(course.submitted, lambda token: bool(read_rows(gradebook, Import, token=token)))
