"""Linux's confinement: Landlock for files, and seccomp for the rest."""

import ctypes
import os
import signal
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from course.run.confinement.paths import Readable
from course.run.confinement.sharing import share_memory_anonymously

CHOICES = [("files", "calls"), ("files",), ("calls",)]

_PR_SET_PDEATHSIG = 1
_CAPABILITY_VERSION_3 = 0x20080522
_CAP_DAC_READ_SEARCH = 1 << 2
_ABI_TRUNCATE = 3
_ABI_SIGNALS = 6
_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")


def confine(readable: Readable, writable: list[Path], layers: Sequence[str]) -> None:
    """The process must have one thread."""
    _drop_capabilities()
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    if layers:
        share_memory_anonymously()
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
