"""A kernel's family: itself and every process that it has started."""

import ctypes
import os
import signal
import struct
import sys
from collections.abc import Collection
from contextlib import suppress

import psutil

from course.run import limits
from course.run.wire.messages import Cause

# Seconds between looks at a family. Windows finds one by listing every process, which is slow.
LOOK_EVERY = 0.25 if sys.platform == "win32" else 0.04


def families(leaders: Collection[int]) -> dict[int, list[psutil.Process]]:
    """Each kernel leads a process group, which confinement lets no process leave."""
    if sys.platform == "win32":
        return {leader: _descendants(leader) for leader in leaders}
    found: dict[int, list[psutil.Process]] = {leader: [] for leader in leaders}
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if (group := os.getpgid(pid)) in found:
                found[group].append(psutil.Process(pid))
    return found


def excess(family: list[psutil.Process]) -> Cause | None:
    """Which limit the family is over, if any."""
    threads = memory = 0
    for process in family:
        with suppress(psutil.Error):
            threads += process.num_threads()
            memory += process.memory_info().rss
    if len(family) > limits.PROCESSES or threads > limits.THREADS:
        return Cause.PROCESSES
    if memory > limits.MEMORY and (len(family) == 1 or _unshared_memory(family) > limits.MEMORY):
        return Cause.MEMORY
    return None


def kill_family(leader: int) -> None:
    # Unconfined, a child may have left the group.
    strays = _descendants(leader)
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)
    for process in strays:
        with suppress(psutil.Error):
            process.kill()


def take_family_along() -> None:
    """Have all that this process starts end with it. Windows cannot list a dead one's children."""
    if sys.platform == "win32":
        with suppress(OSError):
            new_job(ctypes.windll.kernel32.GetCurrentProcess())


if sys.platform == "win32":

    def new_job(process: int) -> int:
        """Return the handle of a job that holds the process. Closing it ends all that is in it."""
        windows, handle = ctypes.windll.kernel32, ctypes.c_void_p
        job = windows.CreateJobObjectW(None, None)
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION (class 9), with JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE.
        rules = struct.pack("16xI124x", 0x2000)
        if not (
            windows.SetInformationJobObject(handle(job), 9, rules, len(rules))
            and windows.AssignProcessToJobObject(handle(job), handle(process))
        ):
            raise ctypes.WinError()
        return job


def _unshared_memory(family: list[psutil.Process]) -> int:
    """Slow to measure, but counts once the pages that forked processes share."""
    total = 0
    for process in family:
        try:
            memory = process.memory_full_info()
            total += getattr(memory, "pss", memory.uss)
        except psutil.Error:  # macOS tells this to root alone.
            with suppress(psutil.Error):
                total += process.memory_info().rss
    return total


def _descendants(leader: int) -> list[psutil.Process]:
    try:
        process = psutil.Process(leader)
        return [process, *process.children(recursive=True)]
    except psutil.Error:
        return []
