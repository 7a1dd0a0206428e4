"""What a Dask worker does: hand each job to a Runner of its own.

The scheduler imports this module too, so what is slow to load waits until it is needed.
"""

import pickle
import threading
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from course.base.errors import CourseError
from course.base.notes import Note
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


# A runner for each run under way, shared by the worker's threads.
_runners: dict[Terms, "Runner"] = {}
_holds: Counter[Terms] = Counter()  # Its jobs that are running, or ended less than _IDLE ago.
_lock = threading.Lock()


def vet(grader: str) -> Note | None:
    """Raise unless this worker may mark. Return what it cannot enforce."""
    from course.base import fingerprint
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
    runner = _hold(agreed)
    try:
        return pickle.dumps(runner.run_one(pickle.loads(job)))
    finally:
        timer = threading.Timer(_IDLE, _let_go, [agreed])
        timer.daemon = True
        timer.start()


def _hold(terms: Terms) -> "Runner":
    from course.run.host.runner import Runner

    with _lock:
        if terms not in _runners:
            private, readable = [*map(Path, terms.private)], [*map(Path, terms.readable)]
            _runners[terms] = Runner(1, private, terms.preload, readable).__enter__()
        _holds[terms] += 1
        return _runners[terms]


def _let_go(terms: Terms) -> None:
    with _lock:
        _holds[terms] -= 1
        if not _holds[terms]:
            del _holds[terms]
            _runners.pop(terms).__exit__(None)
