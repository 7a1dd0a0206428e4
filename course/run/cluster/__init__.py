"""Run jobs on the workers of a Dask cluster, which need share no disk with this machine."""

import itertools
import pickle
import queue
import time
import uuid
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from course.base import fingerprint
from course.base.errors import CourseError
from course.run.cluster import worker as cluster_worker
from course.run.job import Job, Outcome

if TYPE_CHECKING:
    from distributed import Future

CONNECT_TIME = 10.0  # Seconds, for the scheduler to answer.
WORKERLESS_TIME = 30.0  # For a worker to join, or to come back.
_LOOK = 0.5


class ClusterRunner:
    """A context manager, used as `Runner` is. Each worker's thread runs one kernel."""

    exposure = None  # A worker that cannot confine is refused.
    layers = ("cluster",)

    def __init__(
        self,
        address: str,
        private: Sequence[Path] = (),
        preload: Sequence[str] = (),
        readable: Sequence[Path] = (),
    ) -> None:
        self._address = address
        self._terms = cluster_worker.Terms(
            fingerprint.of_grader(preload),
            tuple(str(folder.resolve()) for folder in private),  # A worker may be this machine.
            tuple(preload),
            tuple(map(str, readable)),
            uuid.uuid4().hex,
        )

    def __enter__(self) -> Self:
        try:
            from distributed import Client
        except ImportError as error:
            raise CourseError(
                "Grading on a cluster needs Dask. In the folder that you installed the course "
                'from, run: pip install ".[cluster]"'
            ) from error
        try:
            self._client = Client(self._address, timeout=CONNECT_TIME, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise CourseError(
                f"No Dask scheduler answers at {self._address}. Start one with `dask scheduler`, "
                "and give the address that it prints, such as tcp://HOST:8786."
            ) from error
        try:
            with self._clear_errors():
                self._wait_for_threads()
                self._vet_workers()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self._client.close()

    def run(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        """Yield outcomes as they finish. Dask gives the jobs of a lost worker to another."""
        waiting = iter(jobs)
        running: set[Future] = set()
        finished: queue.SimpleQueue[Future] = queue.SimpleQueue()
        while True:
            with self._clear_errors():
                room = max(2 * self._wait_for_threads() - len(running), 0)
            for job in itertools.islice(waiting, room):
                with self._clear_errors():
                    running.add(future := self._submit(job))
                    future.add_done_callback(finished.put)
            if not running:
                return
            try:
                future = finished.get(timeout=_LOOK)
            except queue.Empty:
                continue
            running.remove(future)
            yield self._outcome(future)

    def _submit(self, job: Job) -> "Future":
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(
                cluster_worker.run_job, pickle.dumps(self._terms), pickle.dumps(job), pure=False
            )

    def _outcome(self, future: "Future") -> Outcome:
        from distributed import KilledWorker

        while True:
            with self._clear_errors():
                try:
                    return pickle.loads(future.result(timeout=_LOOK * 10))
                except TimeoutError:
                    pass  # Its worker went down with the result, so it is being run again.
                except KilledWorker as error:
                    raise CourseError(
                        "Worker after worker died while running one notebook. "
                        "See their logs, and run this again."
                    ) from error
                except (CourseError, ImportError, AttributeError) as error:
                    self._vet_workers()  # Which can name a newcomer that is at fault.
                    raise CourseError(f"On a worker of the cluster: {error}") from error
                self._wait_for_threads()

    def _wait_for_threads(self) -> int:
        deadline = time.monotonic() + WORKERLESS_TIME
        while not (threads := sum(self._client.nthreads().values())):
            if time.monotonic() > deadline:
                raise CourseError(
                    f"The cluster has no workers. Start some with `dask worker {self._address}`, "
                    "and run this again."
                )
            time.sleep(_LOOK)
        return threads

    def _vet_workers(self) -> None:
        terms = pickle.dumps(self._terms)
        answers = self._client.run(cluster_worker.vet, terms, on_error="return")
        for worker, answer in answers.items():
            if isinstance(answer, CourseError):
                raise CourseError(f"The worker at {worker} cannot mark: {answer}")
            if isinstance(answer, OSError):
                continue  # It has just gone.
            if isinstance(answer, Exception):
                raise CourseError(
                    f"The worker at {worker} lacks this version of the course ({answer}). "
                    "Install it there, and restart the worker."
                )

    @contextmanager
    def _clear_errors(self) -> Iterator[None]:
        try:
            yield
        except CourseError:
            raise
        except Exception as error:
            # Dask has no one exception for a scheduler that has gone, or cannot read a task.
            cause = str(error).strip().partition("\n")[0] or type(error).__name__
            raise CourseError(
                f"The cluster at {self._address} failed ({cause}). Check that its scheduler is "
                "running and has this version of the course, and run this again."
            ) from error
