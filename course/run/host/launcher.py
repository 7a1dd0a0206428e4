"""The host's side of the parent."""

import itertools
import json
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from course.model.errors import CourseError
from course.run import confinement, environment, processes, scratch
from course.run.parent.settings import Program, Settings
from course.run.scratch import Scratch

_started_ahead: list[tuple[Path, subprocess.Popen[bytes]]] = []


@dataclass
class Child:
    folder: Scratch
    pid: int = 0
    cause: str = ""  # Why it ended: "died", "stopped", or the limit that it passed.
    code: int | None = None
    started: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)


class Launcher:
    def __init__(
        self, private: Sequence[Path], readable: Sequence[Path], preload: Sequence[str], fork: bool
    ) -> None:
        self._folder, self._process = _started_ahead.pop() if _started_ahead else _start_parent()
        self._numbers = itertools.count()
        self._children: dict[str, Child] = {}
        self._lock = threading.Lock()
        self._ready = self._gone = False
        self._failure = ""
        settings = Settings(
            private=[str(path.resolve()) for path in (*private, self._folder)],
            data=list(map(str, readable)),
            home=str(Path.home().resolve()),
            layers=sorted(confinement.working_layers()),
            preload=list(preload),
            fork=fork,
        )
        self._send(**asdict(settings))
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def new_folder(self) -> Scratch:
        self.check()
        folder = Scratch(self._folder / str(next(self._numbers)))
        for path in (folder.root, folder.work, folder.home):
            path.mkdir()
        return folder

    def start(self, program: Program, folder: Scratch) -> Child:
        child = Child(folder)
        with self._lock:
            self.check()
            self._children[str(folder.root)] = child
        self._send(start=str(folder.root), program=program)
        return child

    def stop(self, child: Child) -> None:
        child.started.wait()
        if not child.ended.is_set():
            self._send(stop=child.pid)
            child.ended.wait()

    def check(self) -> None:
        """Raise if the warm parent has gone, for then a kernel's death is no student's doing."""
        if self._gone:
            cause = self._failure or ("" if self._ready else last_line(self._folder / "log"))
            raise CourseError(
                f"The process that starts the kernels stopped ({cause or 'it was killed'}). "
                "Put that right and run this again."
            )

    def close(self) -> None:
        self._send(quit=True)
        if not self._ready:
            self._process.kill()  # Still importing, so there is no kernel to end.
        self._process.wait()
        self._listener.join()
        with self._lock, suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()

    def remove_folder(self) -> None:
        scratch.remove(self._folder)

    def _send(self, **request: object) -> None:
        assert self._process.stdin
        # The listener is the one to notice that the other end has gone.
        with self._lock, suppress(OSError, ValueError):
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as replies:
            for reply in map(json.loads, replies):
                if "child" not in reply:
                    self._ready |= "ready" in reply
                    self._failure = reply.get("failed", "")
                    continue
                child = self._children[reply["child"]]
                if "pid" in reply:
                    child.pid = reply["pid"]
                else:
                    del self._children[reply["child"]]
                    child.cause, child.code = reply["ended"], reply["code"]
                    child.ended.set()
                child.started.set()
        with self._lock:
            self._gone = True
        for child in self._children.values():
            if child.pid and self._process.wait() != 0:
                processes.kill_family(child.pid)
            child.ended.set()
            child.started.set()


@contextmanager
def parent_ahead() -> Iterator[None]:
    """Have a parent load its libraries meanwhile, for the next Launcher to take."""
    with suppress(OSError):  # The Launcher will try again, and report it.
        _started_ahead.append(_start_parent())
    try:
        yield
    finally:
        while _started_ahead:
            folder, process = _started_ahead.pop()
            process.kill()
            process.communicate()
            scratch.remove(folder)


def _start_parent() -> tuple[Path, subprocess.Popen[bytes]]:
    # The address of a child's socket, which lies in here, may not pass about 100 bytes.
    is_short = sys.platform == "win32" or len(bytes(Path(tempfile.gettempdir()).resolve())) < 65
    folder = Path(tempfile.mkdtemp(prefix="course-", dir=None if is_short else "/tmp")).resolve()
    with (folder / "log").open("wb") as log:
        return folder, subprocess.Popen(
            environment.command("course.run.parent.app", str(folder)),
            env=environment.variables(folder),
            cwd=folder.anchor,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            **environment.APART,
        )


def last_line(log: Path) -> str:
    with suppress(OSError):
        return log.read_text(errors="replace").strip().rpartition("\n")[2]
    return ""
