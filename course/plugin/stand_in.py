"""How `course` takes the place of one of nbgrader's converters."""

from fnmatch import fnmatchcase
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.api import Gradebook
from nbgrader.converters import BaseConverter, NbGraderException

from course.base.errors import CourseError, logging_to
from course.base.folder import CourseFolder
from course.marks.store import working_on


class StandIn(NotebookExporter):
    """Does the converter's work as soon as it is set up, and leaves it nothing to convert.

    A preprocessor would come too late: by then nbgrader has deleted the earlier release, given 0
    for a renamed file, or stopped on a malformed one.
    """

    parent: BaseConverter

    def __init__(self, parent: BaseConverter, **settings: Any) -> None:
        super().__init__(parent=parent, **settings)
        parent.assignments = {}
        course = CourseFolder(parent.config, parent.coursedir)
        wanted = course.layout.assignment_id
        try:
            with logging_to(parent.log.warning), working_on(course) as gradebook:
                names = [n for n in course.unit_names() if n == wanted or fnmatchcase(n, wanted)]
                if not names:
                    raise CourseError(f"There is no unit '{wanted}'.")
                self.work(course, gradebook, names)
        except CourseError as error:
            parent.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    def work(self, course: CourseFolder, gradebook: Gradebook, units: list[str]) -> None:
        raise NotImplementedError
