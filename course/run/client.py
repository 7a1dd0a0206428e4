"""One live kernel, seen from the grader."""

import json
import math
import os
import shutil
import signal
import struct
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import zmq
from jupyter_client.session import Session

from course.model.errors import CourseError
from course.run import limits, scratch
from course.run.clock import TICK, Clock
from course.run.launcher import KernelProcess, Launcher, last_line
from course.run.outputs import Outputs
from course.run.report import Loss, Report

_START_TIME = 300.0  # A cold kernel imports the libraries itself.
_START_ATTEMPTS = 3
_GRACE = 1.0  # For an interrupted cell to end.
_STALL = 30  # Timeouts of real time, after which even a cell that is charged nothing is ended.


class Kernel:
    def __init__(
        self,
        launcher: Launcher,
        context: zmq.Context,
        files: Mapping[str, bytes],
        briefing: dict[str, Any],
    ) -> None:
        self._launcher = launcher
        self._context = context
        self._cells_run = 0
        for _ in range(_START_ATTEMPTS):
            self._sockets: list[zmq.Socket] = []
            self._process = self._start(files, briefing)
            if self._connect():
                return
            cause = last_line(self._process.folder.log) or self._process.cause or "no answer"
            self.close()
        raise CourseError(f"A kernel could not start: {cause}. Put that right and run this again.")

    @property
    def alive(self) -> bool:
        return not self._process.ended.is_set()

    def execute(
        self, code: str, role: str, timeout: float, outputs: Outputs, statements: int | None = None
    ) -> Report | Loss:
        """Run a cell, or only its first `statements`. After a loss the kernel may be dead."""
        self._cells_run += 1
        request = self._session.msg(
            "execute_request",
            {"code": code.encode(errors="replace").decode(), "stop_on_error": False},
            metadata={"role": role, "number": self._cells_run, "statements": statements},
        )
        self._request, self._idle = request["msg_id"], False
        self._report: Report | None = None
        with suppress(zmq.Again):  # It has died, which the wait will find.
            self._session.send(self._sockets[0], request)

        cause = self._wait(timeout if timeout > 0 else math.inf, outputs)
        if cause is None and self._report and not self._report.out_of_memory:
            return self._report
        statements = self._statements_finished()
        if not (cause == "timeout" and self._interrupt(outputs)):
            self._launcher.stop(self._process)
        self._launcher.check()
        return Loss(cause or "memory", self._process.code, statements)

    def check_disk(self) -> None:
        """A cell that failed for want of disk must not become a mark."""
        folder = self._process.folder
        if shutil.disk_usage(folder.root).free < limits.MB:
            raise CourseError(
                f"The disk that holds {folder.root.parent.parent} is full. "
                "Free some space and run this again."
            )

    def close(self) -> None:
        for socket in self._sockets:
            socket.close(linger=0)
        self._launcher.stop(self._process)
        scratch.remove(self._process.folder.root)

    def _start(self, files: Mapping[str, bytes], briefing: dict[str, Any]) -> KernelProcess:
        folder = self._launcher.new_folder()
        for name, content in files.items():
            path = (folder.work / name).resolve()
            if not path.is_relative_to(folder.work):
                raise CourseError(f"The unit's file {name!r} lies outside its folder. Move it in.")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        folder.briefing.write_text(json.dumps(briefing))
        folder.progress.write_bytes(struct.pack("II", 0, 0))
        return self._launcher.start(folder)

    def _connect(self) -> bool:
        clock = Clock(self._process.pid)
        while self.alive and clock.charged < _START_TIME:
            clock.advance()
            if self._sockets:
                # Its welcome shows that no output will be missed.
                if self._sockets[1].poll(int(TICK * 1000)):
                    return True
            elif self._process.folder.connection.exists():
                self._open_sockets(json.loads(self._process.folder.connection.read_bytes()))
            else:
                time.sleep(0.005)
        self._launcher.check()
        return False

    def _open_sockets(self, connection: dict[str, str]) -> None:
        self._session = Session(key=connection["key"].encode())
        self._poller = zmq.Poller()
        for kind, channel in ((zmq.DEALER, "shell"), (zmq.SUB, "iopub")):
            socket = self._context.socket(kind)
            self._sockets.append(socket)
            # A flood queues up in the kernel's memory, not the grader's.
            socket.rcvhwm = 8
            socket.maxmsgsize = 4 * limits.OUTPUT_SIZE
            socket.reconnect_ivl = -1  # Student code could put another socket at the address.
            socket.sndtimeo = 0
            socket.connect(connection[channel])
            self._poller.register(socket, zmq.POLLIN)
        self._sockets[1].subscribe(b"")

    def _wait(self, timeout: float, outputs: Outputs) -> str | None:
        """Gather messages until the cell ends. Return the cause if it does not."""
        clock = Clock(self._process.pid)
        while not (self._report and self._idle):
            ready = self._poller.poll(int(TICK * 500))
            for socket, _ in ready:
                self._receive(socket, outputs)
            if not ready and not self.alive:
                return self._process.cause
            clock.advance()
            if clock.charged > timeout:
                return "timeout"
            if clock.elapsed > _STALL * max(timeout, 2):
                return "stalled"
        return None

    def _receive(self, socket: zmq.Socket, outputs: Outputs) -> None:
        frames = socket.recv_multipart()
        # Student code can make the kernel say anything, and nonsense is no reason to stop a class.
        with suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
            header, parent, _, content = map(
                json.loads, frames[frames.index(b"<IDS|MSG>") + 2 :][:4]
            )
            if parent["msg_id"] != self._request:
                return
            if header["msg_type"] == "execute_reply":
                self._report = Report.from_kernel(content["report"])
            elif header["msg_type"] == "status":
                self._idle = content["execution_state"] == "idle"
            else:
                outputs.add(header["msg_type"], content)

    def _interrupt(self, outputs: Outputs) -> bool:
        """Try to keep the kernel, which saves running the earlier cells again."""
        if sys.platform == "win32":
            return False
        with suppress(OSError):
            os.killpg(self._process.pid, signal.SIGINT)
        ended = self._wait(_GRACE, outputs) is None
        report = self._report
        return ended and report is not None and not (report.tampered or report.out_of_memory)

    def _statements_finished(self) -> int:
        self._launcher.check()
        cell, statements = struct.unpack("II", self._process.folder.progress.read_bytes()[:8])
        return statements if cell == self._cells_run else 0
