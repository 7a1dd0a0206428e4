"""What a Dask worker does: hand each job to a Runner of its own.

The scheduler imports this module too, so what is slow to load waits until it is needed.
"""

import pickle
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from course.model.errors import CourseError
from course.model.notes import Note
from course.run import confinement

if TYPE_CHECKING:
    from course.run.host.runner import Runner

_IDLE = 30.0  # Seconds. A grader that is killed never says that it has finished.


@dataclass(frozen=True)
class Terms:
    grader: str  # The fingerprint of the teacher's installation.
    private: tuple[str, ...]
    preload: tuple[str, ...]
    readable: tuple[str, ...]
    run: str  # Tells one run from the next, which starts with a new warm parent.


def vet(grader: str) -> Note | None:
    """Raise unless this worker may mark. Return what it cannot enforce."""
    from course.model import fingerprint
    from course.run.host.runner import confinement_warning

    if grader != fingerprint.of_grader():
        raise CourseError(
            "it has another version of the course, of Python or of a library. "
            "Install the same ones there, and restart the worker."
        )
    if not confinement.closes_network():
        raise CourseError(
            "it cannot confine student code, which could then take over the cluster. "
            "Use workers on Linux 5.13 or later, with Landlock and seccomp on."
        )
    return confinement_warning()


def run_job(terms: bytes, job: bytes) -> bytes:
    """All in bytes, since Dask would look inside a notebook for tasks and rebuild it."""
    agreed: Terms = pickle.loads(terms)
    vet(agreed.grader)  # The worker may have joined since the run began.
    with _runners.lend(agreed) as runner:
        return pickle.dumps(runner.run_one(pickle.loads(job)))


@dataclass
class _Loan:
    runner: "Runner"
    users: int = 0
    closing: threading.Timer | None = None


class _Runners:
    """One for each run under way, shared by the worker's threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._loans: dict[Terms, _Loan] = {}

    @contextmanager
    def lend(self, terms: Terms) -> Iterator["Runner"]:
        from course.run.host.runner import Runner

        with self._lock:
            if terms not in self._loans:
                private, readable = [*map(Path, terms.private)], [*map(Path, terms.readable)]
                runner = Runner(1, private, terms.preload, readable)
                self._loans[terms] = _Loan(runner.__enter__())
            loan = self._loans[terms]
            loan.users += 1
            if loan.closing:
                loan.closing.cancel()
        try:
            yield loan.runner
        finally:
            with self._lock:
                loan.users -= 1
                if not loan.users:
                    loan.closing = threading.Timer(_IDLE, self._close_if_idle, [terms])
                    loan.closing.daemon = True
                    loan.closing.start()

    def _close_if_idle(self, terms: Terms) -> None:
        with self._lock:
            if terms in self._loans and not self._loans[terms].users:
                self._loans.pop(terms).runner.__exit__(None)


_runners = _Runners()
