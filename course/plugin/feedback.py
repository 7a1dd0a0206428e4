"""`nbgrader generate_feedback`, with the page that `course grade` writes."""

from typing import Any

from nbconvert.exporters import Exporter
from nbformat import NotebookNode
from nbgrader.converters import GenerateFeedback
from traitlets import default

from course.gradebook import open_gradebook
from course.gradebook.marks import read_marks
from course.gradebook.rows import student_names
from course.model.folder import CourseFolder
from course.pages.feedback import feedback_page


class FeedbackPage(Exporter):
    parent: GenerateFeedback

    @default("file_extension")
    def _html(self) -> str:
        return ".html"

    def from_notebook_node(self, nb: NotebookNode, resources: Any = None, **_: Any) -> Any:
        student, unit, name = (
            resources["nbgrader"][k] for k in ("student", "assignment", "notebook")
        )
        with open_gradebook(CourseFolder(self.config, self.parent.coursedir)) as gradebook:
            marks = read_marks(gradebook, unit, student)[student][name]
            page = feedback_page(nb, name, student_names(gradebook)[student], marks)
        return page, self._init_resources(resources)
