"""One live kernel or judge, seen from the host."""

import shutil
from collections.abc import Mapping
from typing import Any

from course.base.errors import CourseError
from course.base.notes import Note
from course.run import limits, scratch
from course.run.host.clock import TICK, Clock
from course.run.host.launcher import Launcher, last_line, machine_failed
from course.run.wire.channel import Channel, Listener, Message
from course.run.wire.messages import Cause, Kind, Loss, Program

_START_TIME = 300.0  # A cold process imports the libraries itself.
_SEND_TIME = 60.0


class Process:
    """It starts in the background. Call `wait_until_ready` before anything else."""

    def __init__(self, launcher: Launcher, program: Program, files: Mapping[str, bytes]) -> None:
        self.files = files
        self._launcher, self._program = launcher, program
        self._folder = folder = launcher.new_folder()
        for name, content in files.items():
            path = (folder.work / name).resolve()
            if not path.is_relative_to(folder.work):
                raise CourseError(Note("unit_file_outside", name=name))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        self._listener = Listener(folder)
        self._channel: Channel | None = None
        self._child = launcher.start(program, folder)

    @property
    def pid(self) -> int:
        return self._child.pid

    @property
    def alive(self) -> bool:
        return not self._child.ended.is_set()

    def wait_until_ready(self) -> None:
        if self._channel:
            return
        self._child.started.wait()
        clock = Clock(self.pid, limit=_START_TIME)
        while self.alive and not self._channel and not clock.overrun():
            self._channel = self._listener.accept(TICK)
        self._listener.socket.close()
        if not self._channel or isinstance(self.receive(clock), Loss):
            self._launcher.stop(self._child)  # So that its log is whole.
            self._launcher.check()
            cause = last_line(self._folder.log) or Note("process_silent")
            raise machine_failed(Note("process_not_started", program=self._program, cause=cause))

    def send(self, kind: Kind, body: Any = None, blob: bytes = b"") -> None:
        assert self._channel
        try:
            self._channel.socket.settimeout(_SEND_TIME)
            self._channel.send(kind, body, blob)
        except OSError:
            self._launcher.stop(self._child)  # Which the next `receive` will find.

    def receive(self, clock: Clock) -> Message | Loss:
        """Wait for the next message. After a loss, the process has ended."""
        assert self._channel
        self._channel.socket.settimeout(TICK)
        while not (cause := clock.overrun()):
            try:
                return self._channel.receive()
            except TimeoutError:
                if not self.alive:
                    break
            except (OSError, ValueError, TypeError, RecursionError):
                break  # Student code can make the kernel say anything.
        return self.lose(cause)

    def lose(self, cause: Cause | None = None) -> Loss:
        """End the process. With no cause given, the parent's is taken."""
        self._launcher.stop(self._child)
        self._launcher.check()
        return Loss(cause or self._child.cause, self._child.code)

    def check_disk(self) -> None:
        """Raise if the disk is full: a cell that failed for that must not become a mark."""
        if shutil.disk_usage(self._folder.root).free < limits.MIB:
            raise CourseError(Note("disk_is_full", folder=self._launcher.root.parent))

    def close(self) -> None:
        self._launcher.stop(self._child)
        self._listener.socket.close()
        if self._channel:
            self._channel.socket.close()
        scratch.remove(self._folder.root)
