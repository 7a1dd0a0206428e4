"""Runs once for a class the lesson cells that compute the same for everyone.

Their results come from a run of the teacher's lesson alone, with no answer in it. A student's
kernel takes them only if the values that the cell reads are the same there as in that run.
"""

import pickle
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from nbformat import NotebookNode

from course.base import fingerprint
from course.base.atomic import write_file
from course.notebook import cells
from course.notebook.code import Names, join, read_code, union
from course.notebook.references import absolute, read_references
from course.run.job import Job
from course.run.wire.messages import Sharing

_WORTHWHILE = 2  # Submissions.
# Calling these for their effect only draws or prints.
_DISPLAY = ("helpers", "IPython.display", "matplotlib.pyplot", "seaborn", "sklearn.metrics")
_UNFORESEEABLE = {"dir", "eval", "exec", "get_ipython", "globals", "locals", "vars"}


@dataclass(frozen=True)
class Shared:
    sharing: Sharing
    results: bytes  # Pickled by a kernel that ran no student's code, and never opened here.
    withheld: Names
    outputs: list[NotebookNode]

    def suits(self, notebook: list[NotebookNode], position: int) -> bool:
        """Whether the notebook's code can do without the names that are not handed on."""
        codes = [read_code(cell.source) for cell in notebook]
        lacking = self.withheld - read_code(self.sharing.tools).binds
        if lacking & union(code.defers - code.binds for code in codes):
            return False
        for code in codes[position + 1 :]:
            if lacking & code.inputs:
                return False
            lacking -= code.binds
        return True


class Lessons:
    """What is recorded is kept in the `cache` file, for later runs of the same lesson."""

    def __init__(
        self, record: Callable[[Job], dict[str, Shared]], cache: Path | None, libraries: list[str]
    ) -> None:
        self._record, self._cache = record, cache
        self._grader = fingerprint.of_grader(libraries)
        self._lock = threading.Lock()
        self._seen: Counter[str] = Counter()
        self._recorded: dict[str, Future[dict[str, Shared]]] = {}
        self._cached: dict[str, dict[str, Shared]] = {}
        with suppress(Exception):  # However it is damaged, it can be made again.
            self._cached = pickle.loads(cache.read_bytes()) if cache else {}

    def shared_for(self, job: Job) -> dict[str, Shared]:
        """The results that this job may take, by the cell's source."""
        lesson = [cell for cell in job.notebook.cells if _is_lesson(cell, job)]
        sources, answers = [cell.source for cell in lesson], sorted(job.outline.answers)
        key = fingerprint.digest(sources, answers, dict(job.files), self._grader)
        with self._lock:
            self._seen[key] += 1
            count, recorded = self._seen[key], self._recorded.setdefault(key, Future())
        if count == _WORTHWHILE:
            shared = self._cached.get(key, {})
            try:
                if lesson and key not in self._cached:
                    shared = self._record(
                        replace(job, notebook=NotebookNode(cells=lesson), own_files={})
                    )
            finally:
                recorded.set_result(shared)
        return recorded.result() if count >= _WORTHWHILE else self._cached.get(key, {})

    def save(self) -> None:
        done = {key: found.result() for key, found in self._recorded.items() if found.done()}
        if self._cache and done.keys() - self._cached.keys():
            write_file(self._cache, pickle.dumps(done))


def to_record(lesson: list[str], position: int, answers: Names) -> Sharing | None:
    """What to ask about one of the lesson's cells, unless its text rules out sharing it."""
    sources = lesson[: position + 1]
    code = read_code(sources[-1])
    earlier = [s for source in sources for s in read_code(source).statements]
    # Any function so far may be called, even through an object.
    needs = code.inputs | union(statement.defers for statement in earlier)
    aliases = {k: v for source in sources for k, v in read_references(source).aliases.items()}
    texts = [sources[-1], *(s.text for s in earlier if s.is_definition)]
    effects = absolute(union(read_references(text).effects for text in texts), aliases)
    if (
        not code.is_plain_python
        or lesson.count(sources[-1]) > 1
        or needs & (answers | _UNFORESEEABLE)
        or not all(effect.startswith(_DISPLAY) for effect in effects)
    ):
        return None
    return Sharing(
        sorted(needs), join(s for s in code.statements if s.is_import or s.is_definition)
    )


def _is_lesson(cell: NotebookNode, job: Job) -> bool:
    is_teachers = cell.cell_type == "code" and cells.origin(cell) == "teacher"
    is_exercise = (
        cells.is_test(cell) or cells.is_for_students(cell) or cell.source in job.outline.checks
    )
    return is_teachers and not is_exercise
