"""The host's side of the parent."""

import itertools
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from socket import SHUT_WR

from course.base.errors import CourseError
from course.base.notes import Note
from course.run import environment, processes, scratch
from course.run.scratch import Scratch
from course.run.wire.channel import Listener
from course.run.wire.messages import Cause, Kind, Program, Settings

_started_ahead: list["Launcher"] = []


@dataclass
class Child:
    pid: int = 0
    cause: Cause = Cause.DIED  # Why it ended.
    code: int | None = None
    started: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)


class Launcher:
    """Making one starts a parent, which loads what it can until it is given its settings."""

    def __init__(self) -> None:
        # The address of a child's socket, which lies in here, may not pass about 100 bytes.
        is_short = sys.platform == "win32" or len(bytes(Path(tempfile.gettempdir()).resolve())) < 65
        self.root = Path(
            tempfile.mkdtemp(prefix="course-", dir=None if is_short else "/tmp")
        ).resolve()
        self._listener, self._log = Listener(folder := Scratch(self.root)), folder.log
        self._numbers = itertools.count()
        self._children: dict[str, Child] = {}
        self._lock = threading.Lock()
        self._ready = self.is_gone = False
        self._failure = ""
        self.layers: Sequence[str] = ()  # Of confinement, for the children that start from now on.
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                environment.command("course.run.parent.app", str(self.root)),
                env=environment.variables(self.root),
                cwd=self.root.anchor,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                **environment.APART,
            )

    def connect(self, settings: Settings) -> None:
        while not (channel := self._listener.accept(0.1)):
            self.is_gone = self._process.poll() is not None
            self.check()
        self._channel = channel
        channel.socket.settimeout(None)
        channel.send(Kind.BRIEFING, settings)
        threading.Thread(target=self._listen, daemon=True).start()

    def new_folder(self) -> Scratch:
        self.check()
        folder = Scratch(self.root / str(next(self._numbers)))
        for path in (folder.root, folder.work, folder.home):
            path.mkdir()
        return folder

    def start(self, program: Program, folder: Scratch) -> Child:
        with self._lock:
            self.check()
            self._children[str(folder.root)] = child = Child()
        with suppress(OSError):  # The listener is the one to notice that the parent has gone.
            self._channel.send(Kind.START, [program, folder.root, self.layers])
        return child

    def stop(self, child: Child) -> None:
        child.started.wait()
        if not child.ended.is_set():
            with suppress(OSError):
                self._channel.send(Kind.STOP, child.pid)
            child.ended.wait()

    def check(self) -> None:
        """Raise if the parent has gone, for then a kernel's death is no student's doing."""
        if self.is_gone:
            cause = self._failure or ("" if self._ready else last_line(self._log))
            raise machine_failed(Note("parent_stopped", cause=cause or Note("process_killed")))

    def close(self) -> None:
        """End the parent, which ends its children."""
        self._listener.socket.close()
        if self._ready:
            with suppress(OSError):
                self._channel.socket.shutdown(SHUT_WR)
        else:
            processes.kill_family(self._process.pid)
        self._process.wait()

    def _listen(self) -> None:
        with self._channel.socket, suppress(OSError):
            while True:
                match self._channel.receive()[:2]:
                    case Kind.REPORT, _:
                        self._ready = True
                    case Kind.START, [folder, pid]:
                        self._children[folder].pid = pid
                        self._children[folder].started.set()
                    case Kind.STOP, [folder, cause, code]:
                        child = self._children.pop(folder)
                        child.cause, child.code = Cause(cause), code
                        child.ended.set()
                        child.started.set()  # If it never did, nobody is to wait for that.
                    case Kind.ABORT, failure:
                        self._failure = failure
        with self._lock:
            self.is_gone = True
        for child in self._children.values():
            if child.pid and self._process.wait() != 0:
                processes.kill_family(child.pid)
            child.ended.set()
            child.started.set()


def new_launcher() -> Launcher:
    return _started_ahead.pop() if _started_ahead else Launcher()


@contextmanager
def parent_ahead() -> Iterator[None]:
    """Have a parent load its libraries meanwhile, for `new_launcher` to hand over."""
    _started_ahead.append(Launcher())
    try:
        yield
    finally:
        while _started_ahead:
            (unused := _started_ahead.pop()).close()
            scratch.remove(unused.root)


def machine_failed(what: Note) -> CourseError:
    return CourseError(Note("machine_failed", what=what))


def last_line(log: Path) -> str:
    with suppress(OSError):
        return log.read_text(errors="replace").strip().rpartition("\n")[2]
    return ""
