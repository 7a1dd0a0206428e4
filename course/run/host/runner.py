"""Run many jobs at once, one to a core."""

import itertools
import sys
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

import psutil

from course.base.errors import CourseError, note_of
from course.base.notes import Note
from course.run import confinement, limits, scratch
from course.run.host.execution import Execution
from course.run.host.launcher import machine_failed, new_launcher
from course.run.host.lessons import Lessons, Shared
from course.run.host.process import Process
from course.run.host.trial import Trial, try_out
from course.run.job import Job, Outcome
from course.run.wire.messages import Program, Settings

_USUAL_MEMORY = 1536 * limits.MIB


class Runner:
    """A context manager. Student code can read the `readable` folders, not the `private`.

    Kernels are forked from a parent that has imported `preload`, or with `fork=False` start cold,
    as they always do off Linux. The lesson's results are kept in the file `cache`.

    Entering it runs the trial, with a canary in the first private folder. If `exposure` then holds
    a note, kernels are not confined, and the caller must decide whether any may run.
    """

    def __init__(
        self,
        jobs: int | None = None,
        private: Sequence[Path] = (),
        preload: Sequence[str] = (),
        readable: Sequence[Path] = (),
        *,
        fork: bool = True,
        cache: Path | None = None,
    ) -> None:
        self.jobs = jobs or _room_for_kernels()
        self.exposure: Note | None = None
        self._cache, self._course = cache, next(iter(private), None)
        self._settings = Settings(
            private=[str(path.resolve()) for path in private],
            data=list(map(str, readable)),
            home=str(Path.home().resolve()),
            preload=list(preload),
            fork=fork and sys.platform == "linux",
        )

    def __enter__(self) -> Self:
        with _blaming_the_machine():
            self._launcher = new_launcher()
        self._lessons = Lessons(self._record, self._cache, self._settings.preload)
        self._idle_judges: list[Process] = []
        self._threads = ThreadPoolExecutor(self.jobs, "course-run")
        with ExitStack() as on_failure, _blaming_the_machine():
            on_failure.push(self.__exit__)
            self._launcher.connect(self._settings)
            self.exposure = self._choose_confinement()
            on_failure.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._launcher.close()
        self._threads.shutdown()
        self._close_judges()
        scratch.remove(self._launcher.root)
        if exception[0] is None:
            self._lessons.save()

    def run(self, jobs: Iterable[Job]) -> Iterator[Outcome]:
        """Yield outcomes as they finish. `jobs` is read in the caller's thread, a few ahead."""
        waiting = iter(jobs)
        running: set[Future[Outcome]] = set()
        while True:
            # Twice the cores, so that none stands idle while the caller deals with an outcome.
            for job in itertools.islice(waiting, 2 * self.jobs - len(running)):
                running.add(self._threads.submit(self.run_one, job))
            if not running:
                return
            # The timeout lets Ctrl-C through on Windows.
            for future in wait(running, 1, FIRST_COMPLETED).done:
                running.remove(future)
                yield future.result()

    def run_one(self, job: Job) -> Outcome:
        """Run it now, in this thread. Several threads may do so at once."""
        with _blaming_the_machine():
            judge = self._judge_for(job)  # It gets ready while the first cells run.
            execution = Execution(job, self._launcher, judge, self._lessons.shared_for(job))
            outcome = execution.run()
        if execution.judge:
            self._idle_judges.append(execution.judge)
        return outcome

    @property
    def layers(self) -> Sequence[str]:
        return self._launcher.layers

    def use_layers(self, layers: Sequence[str]) -> None:
        """Confine later jobs in another way. None may be running."""
        self._close_judges()
        self._launcher.layers = layers

    def _choose_confinement(self) -> Note | None:
        """Settle on the strongest in which a kernel can work, and return what it leaves open."""
        failures = []
        for layers in confinement.CHOICES:
            self.use_layers(layers)
            if (trial := self._try_out()).failure:
                failures.append(trial.failure)
            elif trial.reached:
                cause = failures[0] if failures else Note("confinement_leaks")
                return Note("not_confined", reached=trial.reached, cause=cause)
            else:
                return None
        raise CourseError(Note("kernels_do_not_work", error=failures[-1]))

    def _try_out(self) -> Trial:
        """A confinement may keep the kernel from starting, or take the parent down with it."""
        try:
            return try_out(self._launcher, self._course, self._settings.preload)
        except CourseError as error:
            if (note := note_of(error)).code != "machine_failed":
                raise
        if self._launcher.is_gone:
            self._launcher.close()
            scratch.remove(self._launcher.root)
            self._launcher = new_launcher()
            self._launcher.connect(self._settings)
        return Trial([], note.details["what"])

    def _close_judges(self) -> None:
        while self._idle_judges:
            self._idle_judges.pop().close()

    def _judge_for(self, job: Job) -> Process | None:
        if not job.outline.checks:
            return None
        with suppress(IndexError):
            if (judge := self._idle_judges.pop()).files == job.judges_files:
                return judge
            judge.close()
        return Process(self._launcher, Program.JUDGE, job.judges_files)

    def _record(self, lesson: Job) -> dict[str, Shared]:
        execution = Execution(lesson, self._launcher, None, None)
        execution.run()
        return execution.recorded


@contextmanager
def _blaming_the_machine() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise machine_failed(Note("notebooks_not_run", error=str(error))) from error


def _room_for_kernels() -> int:
    # Unlike os.cpu_count, this respects affinity and a container's quota.
    from joblib import cpu_count

    return max(1, min(cpu_count(), psutil.virtual_memory().available // _USUAL_MEMORY))
