"""Confines a kernel or a judge, with no privileges, by what this system offers.

Each system has a module with `CHOICES` and `confine`. Nothing here says whether confinement holds:
`host/trial.py` finds that out.
"""

import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, Protocol

from course.run import environment, limits
from course.run.confinement.paths import Readable, plan
from course.run.scratch import Scratch

if sys.platform == "linux":
    from course.run.confinement import linux as system
elif sys.platform == "win32":
    from course.run.confinement import appcontainer as system
else:
    from course.run.confinement import seatbelt as system

__all__ = ["CHOICES", "IS_PROVEN", "Started", "confine", "plan", "start"]

# The sets of layers to try, from the strongest to none.
CHOICES: list[tuple[str, ...]] = [*system.CHOICES, ()]
# Whether right work is known to run in it as it does outside.
IS_PROVEN = sys.platform == "linux"


class Started(Protocol):
    pid: int

    def poll(self) -> int | None: ...
    def wait(self) -> int: ...


def start(
    command: list[str],
    variables: Mapping[str, str],
    streams: Sequence[IO[bytes]],
    folder: Scratch,
    readable: Readable,
    layers: Sequence[str],
) -> Started:
    """Start a process that will call `confine`. Windows can only confine one from its birth."""
    if sys.platform == "win32" and layers:
        return system.Contained(command, variables, streams, folder, readable)
    stdin, stdout, stderr = streams
    return subprocess.Popen(
        command, env=variables, stdin=stdin, stdout=stdout, stderr=stderr, **environment.APART
    )


def confine(readable: Readable, writable: list[Path], layers: Sequence[str]) -> None:
    """Confine this process, and all that it starts. It raises if any layer is refused."""
    _set_resource_limits()
    system.confine(readable, writable, layers)


def _set_resource_limits() -> None:
    if sys.platform == "win32":
        return
    import resource

    caps = {resource.RLIMIT_FSIZE: limits.FILE_SIZE, resource.RLIMIT_CORE: 0}
    if sys.platform == "linux":
        # Libraries reserve much more than they touch. The warm parent watches what is resident.
        caps[resource.RLIMIT_DATA] = 2 * limits.MEMORY
    for kind, cap in caps.items():
        hard = resource.getrlimit(kind)[1]
        if hard == resource.RLIM_INFINITY or cap <= hard:
            resource.setrlimit(kind, (cap, cap))
