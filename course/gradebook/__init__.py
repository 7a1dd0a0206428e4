"""nbgrader's gradebook, written one transaction at a time."""

from collections.abc import Iterator
from contextlib import contextmanager

from nbgrader import api, dbutil
from nbgrader.api import Gradebook

from course.base.folder import CourseFolder
from course.base.records import create_tables
from course.gradebook.backups import back_up, check_gradebook
from course.intake.store import heal


def _schema_version() -> str | None:
    from alembic.script import ScriptDirectory  # Slow to load, and only a new gradebook needs it.

    return ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()


# nbgrader's own asks the `alembic` program, which `pip install --user` may leave off PATH.
api.get_alembic_version = _schema_version


@contextmanager
def open_gradebook(course: CourseFolder) -> Iterator[Gradebook]:
    """Open it if it is sound, with a backup from before and from after."""
    check_gradebook(course)
    back_up(course)
    with Gradebook(course.layout.db_url, course.layout.course_id) as gradebook:
        create_tables(gradebook)
        yield gradebook
    back_up(course)


@contextmanager
def working_on(course: CourseFolder) -> Iterator[Gradebook]:
    """Take the folder's lock, mend what an interruption left, and open the gradebook."""
    with course.locked():
        heal(course.submitted)
        with open_gradebook(course) as gradebook:
            yield gradebook
