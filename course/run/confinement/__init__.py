"""Confine a kernel, with no privileges: Landlock for files, seccomp for the rest, and rlimits."""

import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path

from course.run import environment, limits
from course.run.confinement.paths import Readable, plan

__all__ = ["adopt_orphans", "closes_network", "confine", "plan", "working_layers"]

_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_CAPABILITY_VERSION_3 = 0x20080522
_CAP_DAC_READ_SEARCH = 1 << 2
_ABI_TRUNCATE = 3
_ABI_SIGNALS = 6
_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")


def working_layers() -> frozenset[str]:
    """Which of "files", "truncation" and "calls" are really refused here, by a trial of each."""
    return _tried_layers() if sys.platform == "linux" else frozenset()


@cache
def _tried_layers() -> frozenset[str]:
    trial = subprocess.run(environment.command(f"{__name__}.trial"), capture_output=True, text=True)
    return frozenset(trial.stdout.split())


def closes_network() -> bool:
    return {"files", "calls"} <= working_layers()


def adopt_orphans() -> None:
    """Become the parent of any process that a kernel leaves behind, so as to see it end."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def confine(readable: Readable, writable: list[Path], layers: Collection[str]) -> None:
    """Confine this process, which has one thread, and all that it starts. There is no way back."""
    if sys.platform == "win32":
        return
    _set_resource_limits()
    if sys.platform != "linux":
        return
    _drop_capabilities()
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    abi = _landlock_abi()
    if "calls" in layers:
        from course.run.confinement import syscalls

        syscalls.restrict(signals=abi < _ABI_SIGNALS, truncate=abi < _ABI_TRUNCATE)
    if "files" in layers:  # Last, since it hides this very package.
        _restrict_files(readable, writable)


def _restrict_files(readable: Readable, writable: list[Path]) -> None:
    from landlockpy import AccessFS, RestrictFlag, Ruleset, Scope

    read_file = AccessFS.READ_FILE | AccessFS.EXECUTE
    read_tree = read_file | AccessFS.READ_DIR
    with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
        devices = AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK | AccessFS.IOCTL_DEV
        for paths, access in (
            (readable["files"], read_file),
            ([*readable["trees"], "/proc/self"], read_tree),
            (readable["listings"], AccessFS.READ_DIR),
            (_DEVICES, AccessFS.READ_FILE | AccessFS.WRITE_FILE),
            (writable, rules.handled_fs & ~devices),
        ):
            for path in paths:
                with suppress(FileNotFoundError, PermissionError):
                    rules.allow_path(path, access)
        rules.restrict(RestrictFlag.TSYNC)


def _set_resource_limits() -> None:
    import resource

    caps = {resource.RLIMIT_FSIZE: limits.FILE_SIZE, resource.RLIMIT_CORE: 0}
    if sys.platform == "linux":
        # Libraries reserve much more than they touch. The warm parent watches what is resident.
        caps[resource.RLIMIT_DATA] = 2 * limits.MEMORY
    for kind, cap in caps.items():
        hard = resource.getrlimit(kind)[1]
        if hard == resource.RLIM_INFINITY or cap <= hard:
            resource.setrlimit(kind, (cap, cap))


def _drop_capabilities() -> None:
    """Root keeps only the means to read another user's environment, where Landlock allows."""
    libc = ctypes.CDLL(None, use_errno=True)
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    held = (ctypes.c_uint32 * 6)()  # Effective, permitted and inheritable, in two halves.
    libc.capget(header, held)
    kept = (ctypes.c_uint32 * 6)(*(bits & _CAP_DAC_READ_SEARCH for bits in held[:3]))
    if libc.capset(header, kept):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _landlock_abi() -> int:
    try:
        import landlockpy

        return landlockpy.abi_version()
    except (ImportError, OSError):  # A container's own filter refuses the call.
        return 0
