"""The time that a cell is charged: what it computes and sleeps, not what it waits for a core."""

import math
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from course.run.processes import LOOK_EVERY, families
from course.run.wire.messages import Cause

TICK = 0.1
_STALL = 30  # Timeouts of real time, after which even a cell that is charged nothing is ended.


class Clock:
    def __init__(self, *leaders: int, limit: float) -> None:
        self._charged = self._elapsed = 0.0
        self._leaders = leaders
        self._limit = limit if limit > 0 else math.inf
        self._read_at = time.monotonic()
        self._computed: float | None = None

    def overrun(self) -> Cause | None:
        """Say why the time is up, if it is. Call this often."""
        self._advance()
        if self._charged > self._limit:
            return Cause.TIMEOUT
        return Cause.STALLED if self._elapsed > _STALL * max(self._limit, 2) else None

    def _advance(self) -> None:
        """Take a reading, if one is due. Most cells end before the first, which sets the origin."""
        now = time.monotonic()
        if now - self._read_at < max(TICK, LOOK_EVERY):
            return
        # A long gap means that the grader itself was held up or suspended.
        interval = min(now - self._read_at, 1.0)
        self._read_at = now
        self._elapsed += interval
        family = [process for each in families(self._leaders).values() for process in each]
        before, self._computed = self._computed, sum(map(_cpu_time, family))
        if before is None:
            return
        computed = max(self._computed - before, 0.0)
        if sys.platform == "linux":
            asleep = not any(map(_wants_to_run, family))
        else:
            asleep = computed < interval / 100
        self._charged += interval if asleep else min(computed, interval)


def _cpu_time(process: psutil.Process) -> float:
    try:
        return sum(process.cpu_times()[:4])  # Its own, and that of its finished children.
    except psutil.Error:
        return 0.0


def _wants_to_run(process: psutil.Process) -> bool:
    """Whether any thread is running, queueing for a core or waiting for the disk."""
    with suppress(OSError):
        for thread in Path(f"/proc/{process.pid}/task").iterdir():
            with suppress(OSError):
                if (thread / "stat").read_bytes().rpartition(b") ")[2][:1] in (b"R", b"D"):
                    return True
    return False
