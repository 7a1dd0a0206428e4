"""The process that carries out the desk's grading run, in the course folder."""

import _thread
import logging
import shutil
import signal
import sys
import threading
import time
from pathlib import Path

from course.base.errors import note_of
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.desk.runs import Run, Runs
from course.run.host.launcher import parent_ahead


def main() -> None:
    course = CourseFolder.at(Path.cwd())
    run = (runs := Runs(course)).read() or sys.exit("The desk has started no run.")

    class Warnings(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if isinstance(record.msg, Note) and record.msg not in run.said:
                run.said.append(record.msg)

    logging.getLogger("course").addHandler(Warnings(logging.WARNING))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        threading.Thread(target=_interrupt_on, args=[runs.stop], daemon=True).start()
        _grade(course, runs, run)
        run.state = "done"
    except KeyboardInterrupt:
        run.state = "cancelled"
    except Exception as error:
        run.state, run.said = "failed", [note_of(error)]
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for upload in filter(None, [run.download, run.worksheet]):
        shutil.rmtree(Path(upload).parent, ignore_errors=True)
    runs.report(run)


def _grade(course: CourseFolder, runs: Runs, run: Run) -> None:
    def advance(done: int, total: int) -> None:
        run.done, run.total = done, total
        runs.report(run)

    with parent_ahead():
        from course.grading import Options
        from course.grading.delivery import Delivery, grade_delivery, undo_and_regrade
        from course.marks.store import working_on
        from course.notebook.unit import read_unit

        if run.undo:
            with working_on(course) as gradebook:
                undone, *run.moved = undo_and_regrade(course, gradebook, advance, run.undo)
            run.said.append(undone)
            return
        download, worksheet = (Path(p) if p else None for p in (run.download, run.worksheet))
        delivery, options = Delivery(download, worksheet, run.readmit), Options(force=run.force)
        unit = read_unit(course, run.unit)
        run.moved = grade_delivery(course, unit, delivery, options, advance).moved


def _interrupt_on(stop: Path) -> None:
    """As Ctrl-C does, which leaves each submission graded or untouched."""
    while not stop.exists():
        time.sleep(0.2)
    if sys.platform == "win32":
        _thread.interrupt_main()
    else:  # Only a real signal wakes a thread that is waiting.
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


if __name__ == "__main__":
    main()
