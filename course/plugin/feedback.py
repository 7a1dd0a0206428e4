"""nbgrader's two steps of feedback, with the page that `course grade` writes."""

import glob
from functools import cache
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbformat import NotebookNode
from nbgrader.converters import GenerateFeedback
from nbgrader.exchange.default import ExchangeReleaseFeedback
from traitlets import default

from course.base.folder import CourseFolder
from course.gradebook import open_gradebook
from course.gradebook.marks import NotebookMarks, read_marks
from course.gradebook.standing import catch_up
from course.notebook.unit import Unit, read_unit
from course.pages.feedback import feedback_page
from course.people.roster import student_names
from course.people.sender import EXCHANGE_FILES


class FeedbackPage(Exporter):
    parent: GenerateFeedback

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._class_of = cache(self._read_class)

    @default("file_extension")
    def _html(self) -> str:
        return ".html"

    def from_notebook_node(self, nb: NotebookNode, resources: Any = None, **_: Any) -> Any:
        where = resources["nbgrader"]
        student, name = where["student"], where["notebook"]
        unit, names, marks = self._class_of(where["assignment"])
        page = feedback_page(nb, name, unit, names[student], marks[student][name])
        return page, self._init_resources(resources)

    def _read_class(
        self, name: str
    ) -> tuple[Unit, dict[str, str], dict[str, dict[str, NotebookMarks]]]:
        course = CourseFolder(self.config, self.parent.coursedir)
        with open_gradebook(course) as gradebook:
            catch_up(course, gradebook, name)
            return read_unit(course, name), student_names(gradebook), read_marks(gradebook, name)


class ReleaseFeedback(ExchangeReleaseFeedback):
    """Passes over those who did not hand in through the exchange, where nbgrader would stop."""

    src_path: str

    def copy_files(self) -> None:
        for folder in map(Path, sorted(glob.glob(self.src_path))):  # noqa: PTH207
            if all((folder / name).is_file() for name in EXCHANGE_FILES):
                self.src_path = glob.escape(str(folder))
                super().copy_files()
            else:
                self.log.info("Left out, as not handed in by the exchange: %s", folder.parent.name)
