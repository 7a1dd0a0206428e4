"""Imports the libraries once, then starts, polices and ends every kernel and judge.

It is told only the names of folders, so no student's work is in the memory that kernels inherit.
It outlives a host that is killed, for just long enough to clear up.
"""

import gc
import json
import os
import subprocess
import sys
import time
import traceback
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import psutil

from course.run import confinement, environment, processes, scratch
from course.run.scratch import Scratch
from course.run.wire.channel import call_host
from course.run.wire.messages import Cause, Kind, Program, Settings

_DISK_TICK = 0.25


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
        self._cold: dict[int, subprocess.Popen[bytes]] = {}

    def warm_up(self) -> None:
        confinement.adopt_orphans()
        gc.disable()
        if sys.platform == "linux":  # While the host is still finding out what to ask for.
            from course.run.parent import child

            child.warm_up()
        self._settings = settings = Settings(**self.host.receive().body)
        private, data = [self._root, *map(Path, settings.private)], map(Path, settings.data)
        self._readable = confinement.plan(private, Path(settings.home), data)
        if settings.fork:
            child.load_libraries(settings.preload)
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
                    self._start(Program(body[0]), Scratch(Path(body[1])))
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

    def _start(self, program: Program, folder: Scratch) -> None:
        with folder.log.open("wb") as log:
            pid = (self._fork if self._forks else self._spawn)(program, folder, log.fileno())
        self.children[pid] = folder
        self.host.send(Kind.START, [folder.root, pid])

    def _fork(self, program: Program, folder: Scratch, log: int) -> int:
        from course.run.parent import child

        if pid := os.fork():
            return pid
        try:
            os.setsid()
            os.dup2(log, 1)
            os.dup2(log, 2)
            os.close(log)
            self.host.socket.close()
            child.serve(program, folder, self._settings, self._readable, is_warm=True)
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
        finally:
            os._exit(1)

    def _spawn(self, program: Program, folder: Scratch, log: int) -> int:
        settings = folder.root / "settings.json"
        settings.write_text(json.dumps([asdict(self._settings), self._readable]))
        command = environment.command("course.run.parent.child", program, str(settings))
        variables = os.environ | environment.home_variables(folder.home)
        process = subprocess.Popen(
            command, env=variables, stdout=log, stderr=log, **environment.APART
        )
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
