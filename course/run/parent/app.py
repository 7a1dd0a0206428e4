"""Imports the libraries once, then starts, polices and ends every kernel and judge.

It is told only the names of folders, so no student's work is in the memory that kernels inherit.
It outlives a host that is killed, for just long enough to clear up.
"""

import ctypes
import gc
import json
import os
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil

from course.run import confinement, environment, processes, scratch
from course.run.scratch import Scratch
from course.run.wire.channel import call_host
from course.run.wire.messages import Cause, Kind, Program, Settings
from course.run.wire.pipes import joined_to

_DISK_TICK = 0.25
_PR_SET_CHILD_SUBREAPER = 36
_SANDBOX = ["landlockpy", "course.run.confinement.syscalls"]


def main(folder: str) -> None:
    parent = Parent(Scratch(Path(folder)))
    try:
        parent.warm_up()
        parent.serve()
    except Exception as error:
        with suppress(OSError):  # Usually the error is that the host has gone.
            parent.host.send(Kind.ABORT, f"{type(error).__name__}: {error}")
    finally:
        for pid in list(parent.children):
            parent.end(pid)
        scratch.remove(Path(folder))
    os._exit(0)  # Unloading the libraries in good order takes a second.


class Parent:
    def __init__(self, folder: Scratch) -> None:
        self.children: dict[int, Scratch] = {}
        self._root, self.host = folder.root, call_host(folder)
        self._cold: dict[int, confinement.Started] = {}

    def warm_up(self) -> None:
        gc.disable()
        if sys.platform == "linux":  # While the host is still finding out what to ask for.
            from course.run.parent import child

            # Adopt any process that a kernel leaves behind, so as to see it end.
            ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
            child.warm_up()
        else:
            import matplotlib.font_manager  # noqa: F401 - a confined child could not save its list.
        self._settings = settings = Settings(**self.host.receive().body)
        private, data = [self._root, *map(Path, settings.private)], [*map(Path, settings.data)]
        self._readable = confinement.plan(private, Path(settings.home), data)
        if settings.fork:
            child.load_libraries([*settings.preload, *_SANDBOX])
            gc.freeze()  # Or each kernel's first collection would copy every page.
        gc.enable()
        self._forks = settings.fork and psutil.Process().num_threads() == 1
        self.host.send(Kind.REPORT)

    def serve(self) -> None:
        self.host.socket.settimeout(processes.LOOK_EVERY)
        policed = measured = 0.0
        while True:
            with suppress(TimeoutError):
                kind, body, _ = self.host.receive()
                if kind is Kind.START:
                    self._start(Program(body[0]), Scratch(Path(body[1])), body[2])
                elif body in self.children:
                    self._stop(body, Cause.DIED)
            if (now := time.monotonic()) - policed >= processes.LOOK_EVERY:
                policed = now
                self._police()
            if now - measured >= _DISK_TICK:
                measured = now
                for pid in [pid for pid, folder in self.children.items() if folder.is_overfull()]:
                    self._stop(pid, Cause.DISK)

    def end(self, pid: int) -> int:
        """Kill the child's whole family, wait until it has gone, and return the exit code."""
        del self.children[pid]
        processes.kill_family(pid)
        if pid in self._cold:
            code = self._cold.pop(pid).wait()
        else:
            code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        if sys.platform == "linux":
            with suppress(ChildProcessError):
                while True:
                    os.waitpid(-pid, 0)
        return code

    def _start(self, program: Program, folder: Scratch, layers: list[str]) -> None:
        with folder.log.open("wb") as log:
            try:
                pid = (self._fork if self._forks else self._spawn)(program, folder, layers, log)
            except Exception as error:  # The system may lack this confinement, or refuse it.
                log.write(f"{type(error).__name__}: {error}".encode(errors="replace"))
                log.flush()
                self.host.send(Kind.STOP, [folder.root, Cause.DIED, None])
                return
        self.children[pid] = folder
        self.host.send(Kind.START, [folder.root, pid])

    def _fork(self, program: Program, folder: Scratch, layers: list[str], log: IO[bytes]) -> int:
        from course.run.parent import child

        if pid := os.fork():
            return pid
        try:
            os.setsid()
            os.dup2(log.fileno(), 1)
            os.dup2(log.fileno(), 2)
            log.close()
            self.host.socket.close()
            child.serve(program, folder, call_host(folder), self._readable, layers, None)
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
        finally:
            os._exit(1)

    def _spawn(self, program: Program, folder: Scratch, layers: list[str], log: IO[bytes]) -> int:
        folder.orders.write_text(json.dumps([self._settings.preload, self._readable, layers]))
        command = environment.command("course.run.parent.child", program, str(folder.root))
        variables = os.environ | environment.home_variables(folder.home)
        ends = joined_to(call_host(folder).socket)
        with ends.incoming, ends.outgoing:
            streams = ends.incoming, ends.outgoing, log
            process = confinement.start(command, variables, streams, folder, self._readable, layers)
        self._cold[process.pid] = process
        return process.pid

    def _police(self) -> None:
        for pid, family in processes.families(self.children).items():
            if cause := Cause.DIED if self._has_died(pid) else processes.excess(family):
                self._stop(pid, cause)

    def _has_died(self, pid: int) -> bool:
        if pid in self._cold:
            return self._cold[pid].poll() is not None
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE

    def _stop(self, pid: int, cause: Cause) -> None:
        self.host.send(Kind.STOP, [self.children[pid].root, cause, self.end(pid)])
