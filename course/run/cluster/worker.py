"""What a Dask worker does: hand each job to a Runner of its own.

The scheduler imports this module too, so what is slow to load waits until it is needed.
"""

import asyncio
import pickle
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from course.base.errors import CourseError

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


async def vet(terms: bytes) -> None:
    """Raise unless this worker may mark. Dask calls it in the worker's event loop."""

    def try_runner() -> None:
        with _runner_for(pickle.loads(terms)):
            pass

    await asyncio.to_thread(try_runner)


def run_job(terms: bytes, job: bytes) -> bytes:
    """All in bytes, since Dask would look inside a notebook for tasks and rebuild it."""
    with _runner_for(pickle.loads(terms)) as runner:
        return pickle.dumps(runner.run_one(pickle.loads(job)))


@contextmanager
def _runner_for(terms: Terms) -> Iterator["Runner"]:
    with _lock:
        if terms not in _runners:
            _runners[terms] = _vetted_runner(terms)
        _holds[terms] += 1
    try:
        yield _runners[terms]
    finally:
        timer = threading.Timer(_IDLE, _let_go, [terms])
        timer.daemon = True
        timer.start()


def _vetted_runner(terms: Terms) -> "Runner":
    """Nobody's yes lets a worker run unconfined: student code could then take over the cluster."""
    from course.base import fingerprint
    from course.run.host.runner import Runner

    if terms.grader != fingerprint.of_grader(terms.preload):
        raise CourseError(
            "it has another version of the course, of Python or of a library. "
            "Install the same ones there, and restart the worker."
        )
    private, readable = [*map(Path, terms.private)], [*map(Path, terms.readable)]
    runner = Runner(1, private, terms.preload, readable).__enter__()
    if runner.exposure:
        runner.__exit__(None)
        raise CourseError(
            f"it cannot confine student code. {runner.exposure} "
            "Use workers on Linux 5.13 or later, with Landlock and seccomp on."
        )
    return runner


def _let_go(terms: Terms) -> None:
    with _lock:
        _holds[terms] -= 1
        if not _holds[terms]:
            del _holds[terms]
            _runners.pop(terms).__exit__(None)
