"""Take one notebook through its cells, in as many kernels as it needs."""

import copy
import signal
import sys
from typing import Any

import zmq
from nbformat import NotebookNode

from course.model import cells
from course.run import limits
from course.run.client import Kernel
from course.run.job import Job, Outcome
from course.run.launcher import Launcher
from course.run.lessons import Pictures
from course.run.outputs import Outputs
from course.run.report import FIGURE_DIGEST, Loss, Report
from course.run.scoring import Scorecard, explain_to_student
from course.run.syntax import vocabulary

# Deaths that the machine or its owner may have caused. Windows's Task Manager leaves a 1.
_KILLED = (1, signal.SIGTERM) if sys.platform == "win32" else (-9, -signal.SIGTERM)


class Execution:
    """A timeout or a crash counts as an exception in the statement where it happened."""

    def __init__(
        self, job: Job, launcher: Launcher, context: zmq.Context, pictures: Pictures | None
    ) -> None:
        """The figures in `pictures` are not rendered again. With {}, `drawn` gathers them."""
        self.drawn: dict[str, NotebookNode] = {}
        self._pictures = pictures
        self._job = job
        self._launcher = launcher
        self._context = context
        self._notebook = copy.deepcopy(job.notebook)
        self._scorecard = Scorecard(self._notebook, job.timeout, job.answer_names)
        self._kernel: Kernel | None = None
        # The cells so far, each with how many of its statements are safe to run again.
        self._history: list[tuple[NotebookNode, int | None]] = []
        self._losses = 0
        self._room = limits.NOTEBOOK_OUTPUT

    def run(self) -> Outcome:
        code_cells = [cell for cell in self._notebook.cells if cell.cell_type == "code"]
        try:
            for count, cell in enumerate(code_cells, 1):
                cell.outputs, cell.execution_count = [], None
                if cells.origin(cell) != "guide" and not cells.is_skipped(cell):
                    self._run_cell(cell, count)
        finally:
            self._close_kernel()
        scorecard = self._scorecard
        return Outcome(self._job.key, self._notebook, scorecard.points, scorecard.notes())

    def _run_cell(self, cell: NotebookNode, count: int) -> None:
        result, outputs = self._attempt(cell)
        if isinstance(result, Loss) and result.cause == "died" and result.code in _KILLED:
            result, outputs = self._attempt(cell)
        self._scorecard.record(cell, result, outputs.has_error)

        if isinstance(result, Loss):
            self._losses += 1
            self._history.append((cell, result.statements))
        else:
            self._history.append((cell, None))
        if error := explain_to_student(cell, result, outputs.has_error, self._job.timeout):
            outputs.add_error(*error, [": ".join(error)])
        cell.outputs, cell.execution_count = outputs.finish(count), count
        if isinstance(result, Loss):
            # Our interrupt is no part of the student's work.
            cell.outputs = [o for o in cell.outputs if o.get("ename") != "KeyboardInterrupt"]
        self._room -= outputs.size
        self._share_pictures(cell)

    def _share_pictures(self, cell: NotebookNode) -> None:
        for output in cell.outputs:
            digest = output.get("data", {}).pop(FIGURE_DIGEST, None)
            if picture := (self._pictures or {}).get(digest):
                output.update(copy.deepcopy(picture))
            elif digest:
                self.drawn[digest] = NotebookNode(data=output.data, metadata=output.metadata)

    def _attempt(self, cell: NotebookNode) -> tuple[Report | Loss, Outputs]:
        outputs = Outputs(self._room)
        if not cell.source.strip():
            return Report(passed=True), outputs
        kernel = self._live_kernel()
        if kernel is None:
            return Loss("abandoned"), outputs
        result = kernel.execute(cell.source, _role(cell), self._job.timeout, outputs)
        if isinstance(result, Loss) or not result.passed:
            kernel.check_disk()
        if isinstance(result, Loss) and not kernel.alive:
            self._close_kernel()
        return result, outputs

    def _live_kernel(self) -> Kernel | None:
        while self._losses < limits.LOST_CELLS:
            if self._kernel:
                return self._kernel
            files = {**self._job.own_files, **self._job.files}
            self._kernel = Kernel(self._launcher, self._context, files, self._briefing())
            if not self._replay(self._kernel):
                self._losses += 1
                self._close_kernel()
        return None

    def _replay(self, kernel: Kernel) -> bool:
        for index, (cell, statements) in enumerate(self._history):
            if statements == 0 or not cell.source.strip():
                continue
            # It has finished in time once, so it is given room to do so again.
            timeout = 2 * self._job.timeout
            result = kernel.execute(cell.source, _role(cell), timeout, Outputs(0), statements)
            if isinstance(result, Loss):
                self._history[index] = (cell, result.statements if statements is None else 0)
                self._scorecard.record_failed_replay(cell)
                return False
        return True

    def _briefing(self) -> dict[str, Any]:
        """What the kernel must know ahead of the cells. It holds no test's code."""
        words = vocabulary(
            cell.source
            for cell in self._notebook.cells
            if cell.cell_type == "code" and cells.origin(cell) == "teacher"
        )
        answers = self._job.answer_names
        return {
            "imports": sorted(words.imports),
            "mentions": sorted(words.mentions),
            "patches": sorted(words.patches),
            "answers": None if answers is None else sorted(answers),
            "files": list(self._job.files),
            "figures": None if self._pictures is None else list(self._pictures),
        }

    def _close_kernel(self) -> None:
        if self._kernel:
            self._kernel.close()
            self._kernel = None


def _role(cell: NotebookNode) -> str:
    return "test" if cells.is_test(cell) else cells.origin(cell)
