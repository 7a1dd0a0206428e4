"""The time that a cell is charged: what it computes and sleeps, not what it waits for a core."""

import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from course.run.processes import families

TICK = 0.1


class Clock:
    def __init__(self, kernel: int) -> None:
        self.charged = 0.0
        self.elapsed = 0.0
        self._kernel = kernel
        self._read_at = time.monotonic()
        self._computed: float | None = None

    def advance(self) -> None:
        """Call this often. Most cells end before the first reading, which only sets the origin."""
        now = time.monotonic()
        if now - self._read_at < TICK:
            return
        # A long gap means that the grader itself was held up or suspended.
        interval = min(now - self._read_at, 1.0)
        self._read_at = now
        self.elapsed += interval
        family = families([self._kernel])[self._kernel]
        before, self._computed = self._computed, sum(map(_cpu_time, family))
        if before is None:
            return
        computed = max(self._computed - before, 0.0)
        if sys.platform == "linux":
            asleep = not any(map(_wants_to_run, family))
        else:
            asleep = computed < interval / 100
        self.charged += interval if asleep else min(computed, interval)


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
