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
from course.marks.result import Results
from course.marks.result.notebooks import NotebookMarks, marks_of
from course.marks.store import open_gradebook
from course.marks.store.reading import read_results
from course.notebook.unit import Unit, read_unit
from course.pages.feedback import feedback_page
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
        folder, name = where["student"], where["notebook"]
        unit, results = self._class_of(where["assignment"])
        marks = marks_of(results, unit.name, folder).get(name, NotebookMarks(is_final=False))
        page = feedback_page(nb, name, unit, results.people.name_of_work(unit.name, folder), marks)
        return page, self._init_resources(resources)

    def _read_class(self, name: str) -> tuple[Unit, Results]:
        course = CourseFolder(self.config, self.parent.coursedir)
        unit = read_unit(course, name)
        with open_gradebook(course) as gradebook:
            return unit, read_results(course, gradebook, [unit])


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
