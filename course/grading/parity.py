"""Says so wherever a mark may not be the one that plain nbgrader would give."""

import logging
from contextlib import suppress
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import IgnorePattern
from nbgrader.utils import determine_grade

from course.base.folder import CourseFolder
from course.base.notes import Note
from course.base.settings import grading_step
from course.notebook import cells
from course.notebook.unit import Unit
from course.run.job import Outcome

log = logging.getLogger(__name__)
_OUR_KERNEL = (None, "python", "python3")


class Parity:
    def __init__(self, course: CourseFolder, unit: Unit) -> None:
        self._quiet = grading_step(IgnorePattern, course.config)
        self.harmless_stderr = self._quiet.pattern if self._quiet.enabled else ""
        for master in unit.masters:
            kernel = master.source.metadata.get("kernelspec", {}).get("name")
            if kernel not in _OUR_KERNEL:
                log.warning(Note("asks_for_other_kernel", notebook=master.name, kernel=kernel))

    def notes(self, outcome: Outcome) -> list[Note]:
        tests = filter(cells.is_test, self._quiet(outcome.notebook, {})[0].cells)
        found = (_difference(test, outcome.points[str(cells.grade_id(test))]) for test in tests)
        return [note for note in found if note]


def _difference(test: NotebookNode, ours: float) -> Note | None:
    theirs = ours
    with suppress(ValueError, KeyError):  # nbgrader gives no mark at all for these.
        theirs = determine_grade(test)[0]
    if theirs is None or abs(theirs - ours) < 1e-6:
        return None
    wrote = [output.text.strip() for output in test.outputs if output.get("name") == "stderr"]
    marks: dict[str, Any] = {"cell": cells.grade_id(test), "ours": ours, "theirs": theirs}
    if wrote:
        return Note("wrote_on_stderr", text=wrote[-1][-120:], review=True, **marks)
    return Note("unlike_nbgrader", **marks)
