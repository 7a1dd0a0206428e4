"""Runs the kit's small notebooks in this process, so that a test of the record needs no kernel."""

import copy
from contextlib import contextmanager
from unittest import mock

from course.base.notes import Note
from course.notebook import cells
from course.run.job import Outcome


class InProcess:
    """A test fails, as by chance, if the student's code holds one of the texts in its `mishaps`."""

    exposure, layers = None, ()

    def __init__(self):
        self.mishaps = {"test_double": set(), "test_half": set()}
        self.crashes = set()  # The same, for `test_half`, with the doubt that a crash raises.

    def run(self, jobs):
        for job in jobs:
            notebook, names, points, notes = copy.deepcopy(job.notebook), {}, {}, []
            code = [cell for cell in notebook.cells if cell.cell_type == "code"]
            own = "\n".join(cell.source for cell in code if cells.origin(cell) == "student")
            for cell in code:
                name = cells.grade_id(cell)
                has_crashed = name == "test_half" and any(text in own for text in self.crashes)
                try:
                    assert not has_crashed
                    assert not any(text in own for text in self.mishaps.get(name, ()))
                    exec(cell.source, names)
                    earned = cells.points(cell)
                except Exception as error:
                    earned = 0.0
                    failure = {"ename": type(error).__name__, "evalue": "", "traceback": []}
                    cell.outputs = [notebook.__class__(output_type="error", **failure)]
                if cells.is_test(cell):
                    points[name] = earned
                if has_crashed:
                    notes.append(Note("in_cells", finding=Note("died"), cells=[name], review=True))
            yield Outcome(job.key, notebook, points, notes)


@contextmanager
def without_kernels():
    runner = InProcess()

    @contextmanager
    def runner_for(*_):
        yield runner

    with mock.patch("course.grading.grader.runner_for", runner_for):
        yield runner
