"""`nbgrader autograde` and formgrader's Autograde button, by the pipeline of `course grade`."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, NbGraderException

from course.gradebook import open_gradebook
from course.gradebook.rows import student_names
from course.grading import Options, UnitGrader
from course.model.errors import CourseError
from course.model.folder import CourseFolder


class Grader(NotebookExporter):
    """Grades the selected submissions as soon as Autograde sets it up, leaving it none to convert.

    A preprocessor would come too late: by then nbgrader has given 0 for a renamed file, stopped
    on a malformed one, or skipped a student whose last run was interrupted.
    """

    parent: Autograde

    def __init__(self, parent: Autograde, **settings: Any) -> None:
        super().__init__(parent=parent, **settings)
        parent.assignments = {}
        course = CourseFolder(parent.config, parent.coursedir)
        try:
            with course.locked(), open_gradebook(course) as gradebook:
                names = [n for n in course.unit_names() if _selects(course.layout.assignment_id, n)]
                if not names:
                    raise CourseError(f"There is no unit '{course.layout.assignment_id}'.")
                unreadable = [
                    student for name in names for student in self._grade(course, gradebook, name)
                ]
            if unreadable:
                raise CourseError(f"Not graded, for the reasons above: {', '.join(unreadable)}.")
        except CourseError as error:
            parent.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    def _grade(self, course: CourseFolder, gradebook: Gradebook, name: str) -> list[str]:
        log, unit = self.parent.log, course.unit(name)
        folders = self._selected(course, gradebook, name)
        summary = UnitGrader(course, gradebook, unit, Options(force=self.parent.force)).grade(
            folders
        )
        for warning in summary.warnings:
            log.warning("%s", warning)
        log.info("%s: %d graded, %d unchanged", name, summary.graded, summary.unchanged)
        rows = [row for row in summary.rows if row.student in folders]
        for row in rows:
            for note in row.notes:
                log.warning("%s: %s", row.student, note)
        return [row.student for row in rows if row.status == "unreadable"]

    def _selected(self, course: CourseFolder, gradebook: Gradebook, unit: str) -> dict[str, Path]:
        excluded = course.layout.student_id_exclude.split(",")
        folders = course.submissions(unit)
        wanted = course.layout.student_id
        chosen = [wanted] if wanted in folders else [s for s in folders if _selects(wanted, s)]
        folders = {student: folders[student] for student in chosen if student not in excluded}
        if not self.parent.create_student and (
            unknown := folders.keys() - student_names(gradebook)
        ):
            raise CourseError(
                f"Not in the gradebook: {', '.join(sorted(unknown))}. Add them first."
            )
        return folders


def _selects(pattern: str, name: str) -> bool:
    return name == pattern or fnmatchcase(name, pattern)
