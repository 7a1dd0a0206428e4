"""The process that imports the libraries once, then starts, polices and ends every child.

It is told only the names of folders, so no student's work is in the memory that kernels inherit.
It outlives a grader that is killed, for just long enough to clear up.
"""

import gc
import json
import os
import queue
import select
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from course.run import confinement, environment, processes, scratch
from course.run.parent.settings import Program, Settings
from course.run.scratch import Scratch

_TICK = 0.04
_DISK_TICK = 0.25


def main(folder: str) -> None:
    parent = WarmParent()
    try:
        parent.warm_up()
        parent.serve()
    except (BrokenPipeError, StopIteration):  # The host has gone.
        pass
    except Exception as error:
        parent.reply(failed=f"{type(error).__name__}: {error}")
    finally:
        for pid in list(parent.children):
            parent.end(pid)
        scratch.remove(Path(folder))
    os._exit(0)  # Unloading the libraries in good order takes a second.


class WarmParent:
    def __init__(self) -> None:
        self.children: dict[int, Scratch] = {}
        self._requests = _lines()
        self._cold: dict[int, subprocess.Popen[bytes]] = {}
        self._grader = os.getppid()
        self._replies = os.dup(1)
        os.dup2(2, 1)  # What a library prints is no reply.

    def warm_up(self) -> None:
        confinement.adopt_orphans()
        if sys.platform == "linux":  # While the host is still finding out what to ask for.
            gc.disable()
            from course.run.parent import child

            child.warm_up()
        self._settings = settings = Settings.loads(next(filter(None, self._requests)))
        self._forks = settings.fork
        private, data = map(Path, settings.private), map(Path, settings.data)
        settings.readable = confinement.plan(private, Path(settings.home), data)
        if self._forks:
            child.load_libraries(settings)
            gc.freeze()  # Or each kernel's first collection would copy every page.
            self._forks = psutil.Process().num_threads() == 1
        gc.enable()
        self.reply(ready=True)

    def serve(self) -> None:
        policed = measured = 0.0
        for line in self._requests:
            request = json.loads(line) if line else {}
            if "quit" in request or os.getppid() != self._grader:
                return
            if "start" in request:
                self._start(Program(request["program"]), Scratch(Path(request["start"])))
            elif request.get("stop") in self.children:
                self._stop(request["stop"], "stopped")
            now = time.monotonic()
            if self.children and now - policed >= _TICK:
                policed = now
                self._police()
            if now - measured >= _DISK_TICK:
                measured = now
                for pid in [pid for pid, folder in self.children.items() if folder.is_overfull()]:
                    self._stop(pid, "disk")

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
        try:
            with folder.log.open("wb") as log:
                pid = (self._fork if self._forks else self._spawn)(program, folder, log.fileno())
        except OSError as error:
            self.reply(child=str(folder.root), ended=str(error), code=None)
        else:
            self.children[pid] = folder
            self.reply(child=str(folder.root), pid=pid)

    def _fork(self, program: Program, folder: Scratch, log: int) -> int:
        from course.run.parent import child

        if pid := os.fork():
            return pid
        try:
            os.setsid()
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            os.dup2(log, 1)
            os.dup2(log, 2)
            os.close(log)
            os.close(self._replies)
            child.serve(program, folder, self._settings, is_warm=True)
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
        finally:
            os._exit(1)

    def _spawn(self, program: Program, folder: Scratch, log: int) -> int:
        settings = folder.root / "settings.json"
        settings.write_text(self._settings.dumps())
        process = subprocess.Popen(
            environment.command("course.run.parent.child", program, str(settings)),
            env=os.environ | environment.home_variables(folder.home),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            **environment.APART,
        )
        self._cold[process.pid] = process
        return process.pid

    def _police(self) -> None:
        for pid, family in processes.families(self.children).items():
            if self._has_died(pid):
                self._stop(pid, "died")
            elif cause := processes.excess(family):
                self._stop(pid, cause)

    def _has_died(self, pid: int) -> bool:
        if pid in self._cold:
            return self._cold[pid].poll() is not None
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE

    def _stop(self, pid: int, cause: str) -> None:
        folder = self.children[pid]
        self.reply(child=str(folder.root), ended=cause, code=self.end(pid))

    def reply(self, **message: object) -> None:
        os.write(self._replies, json.dumps(message).encode() + b"\n")


def _lines() -> Iterator[bytes]:
    """The grader's requests until it goes, with an empty one at each tick in between."""
    pending = b""
    for chunk in _chunks():
        *lines, pending = (pending + chunk).split(b"\n")
        yield from lines or [b""]


def _chunks() -> Iterator[bytes]:
    if sys.platform != "win32":
        while True:
            if not select.select([0], [], [], _TICK)[0]:
                yield b""
            elif chunk := os.read(0, 65536):
                yield chunk
            else:
                return

    # Windows cannot wait on a pipe, and has no fork for a thread to spoil.
    chunks: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def read() -> None:
        while chunk := os.read(0, 65536):
            chunks.put(chunk)
        chunks.put(b'{"quit": true}\n')

    threading.Thread(target=read, daemon=True).start()
    while True:
        try:
            yield chunks.get(timeout=_TICK)
        except queue.Empty:
            yield b""
