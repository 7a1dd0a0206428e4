"""nbgrader's gradebook, written one transaction at a time."""

from collections.abc import Iterator
from contextlib import contextmanager

from nbgrader.api import Gradebook

from course.gradebook.records import create_table
from course.model.folder import CourseFolder


@contextmanager
def open_gradebook(course: CourseFolder) -> Iterator[Gradebook]:
    with Gradebook(course.layout.db_url, course.layout.course_id) as gradebook:
        create_table(gradebook)
        yield gradebook
