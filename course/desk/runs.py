"""A grading run that the desk starts: a process of its own, which reports through a file."""

import json
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

import psutil

from course.base.atomic import write_file
from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.base.notes import Note, stored_note


@dataclass
class Run:
    unit: str
    download: str = ""
    worksheet: str = ""
    readmit: bool = False
    force: bool = False
    undo: int = 0  # The import to take back, in place of bringing anything.
    state: Literal["running", "done", "cancelled", "failed"] = "running"
    done: int = 0
    total: int = 0
    said: list[Note] = field(default_factory=list)
    moved: list[Note] = field(default_factory=list)


class Runs:
    """The last run outlives a reload, and the desk itself."""

    def __init__(self, course: CourseFolder) -> None:
        self._course, folder = course, course.state / "desk"
        self._report, self._process, self.stop = (
            folder / n for n in ("run.json", "process", "stop")
        )

    def start(self, run: Run) -> None:
        if (last := self.last()) and last.state == "running":
            raise CourseError(Note("course_in_use"))
        self.stop.unlink(missing_ok=True)
        self.report(run)
        command = [sys.executable, "-m", "course.desk.job"]
        process = psutil.Popen(command, cwd=self._course.root, stdin=subprocess.DEVNULL)
        write_file(self._process, json.dumps([process.pid, process.create_time()]).encode())

    def clear(self) -> None:
        """Forget the last run, once what it did has been undone."""
        self._report.unlink(missing_ok=True)

    def cancel(self) -> None:
        write_file(self.stop, b"")

    def report(self, run: Run) -> None:
        write_file(
            self._report, json.dumps(asdict(run), default=lambda path: {"path": str(path)}).encode()
        )

    def read(self) -> Run | None:
        try:
            fields = json.loads(self._report.read_bytes(), object_hook=_with_paths)
        except (OSError, ValueError):
            return None
        return Run(**fields | {key: stored_note(fields[key]) for key in ("said", "moved")})

    def last(self) -> Run | None:
        is_alive, run = self._is_alive(), self.read()
        if run and run.state == "running" and not is_alive:
            run.state = "cancelled" if self.stop.exists() else "failed"
            if run.state == "failed":
                run.said.append(Note("run_died"))
        return run

    def _is_alive(self) -> bool:
        with suppress(OSError, ValueError, psutil.Error):
            pid, born = json.loads(self._process.read_bytes())
            process = psutil.Process(pid)
            return (
                abs(process.create_time() - born) < 2 and process.status() != psutil.STATUS_ZOMBIE
            )
        return False


def _with_paths(stored: dict[str, Any]) -> Any:
    return (
        Path(stored["path"])
        if stored.keys() == {"path"} and isinstance(stored["path"], str)
        else stored
    )
