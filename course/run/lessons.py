"""The figures that a teacher's cells draw alike for everyone, rendered once for the class.

They come from a run of the teacher's cells alone, so no student's work reaches another's notebook.
"""

import threading
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace

from nbformat import NotebookNode

from course.model import cells
from course.run.job import Job

Pictures = Mapping[str, NotebookNode]  # Outputs, by the figure's digest.

_WORTHWHILE = 4  # Submissions. For fewer, the extra run would cost more than it saves.


class Lessons:
    def __init__(self, draw: Callable[[Job], Pictures]) -> None:
        self._draw = draw
        self._lock = threading.Lock()
        self._seen: Counter[int] = Counter()
        self._pictures: dict[int, Pictures] = {}

    def pictures_for(self, job: Job) -> Pictures | None:
        lesson = [
            cell
            for cell in job.notebook.cells
            if cell.cell_type == "code"
            and cells.origin(cell) == "teacher"
            and not (cells.is_test(cell) or cells.is_answer(cell))
        ]
        key = hash((*(cell.source for cell in lesson), *job.files.items()))
        with self._lock:
            self._seen[key] += 1
            is_due = self._seen[key] == _WORTHWHILE
        if is_due:  # Meanwhile, the other submissions render their own.
            self._pictures[key] = self._draw(
                replace(job, notebook=NotebookNode(cells=lesson), own_files={})
            )
        return self._pictures.get(key) or None
