"""The system calls that would reach past Landlock."""

import errno
import os
import socket
from contextlib import suppress

from seccompy import ArgCmp, CmpOp, Filter, FilterFlag
from seccompy.syscalls import syscall_nr

_REFUSED = """
    connect
    io_uring_setup io_uring_enter io_uring_register
    ptrace process_vm_readv process_vm_writev process_madvise pidfd_getfd kcmp
    unshare setns open_by_handle_at bpf perf_event_open userfaultfd syslog fanotify_init
    add_key request_key keyctl
    shmget shmat shmctl msgget msgsnd msgrcv msgctl semget semop semtimedop semctl
    mq_open mq_unlink memfd_create memfd_secret
    setpriority ioprio_set file_setattr
"""
# Landlock does not govern a file's attributes. These succeed and do nothing, so that copying and
# unpacking files still work. So do the two calls that would leave the kernel's process group.
_IGNORED = """
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat utimensat
    setxattr lsetxattr fsetxattr setxattrat removexattr lremovexattr fremovexattr removexattrat
    setsid setpgid
"""
_ONLY_ON_ITSELF = "prlimit64 migrate_pages move_pages"
# These could slow another process down. Some libraries abort if they fail on their own threads.
_SCHEDULING = "sched_setaffinity sched_setscheduler sched_setparam sched_setattr"
_FILE_ATTRIBUTE_IOCTLS = (0x40086602, 0x40046602, 0x401C5820, 0x40087602, 0x40806685)
_SIGNAL_OWNER_IOCTLS = (0x8901, 0x8902)
_SIGNAL_OWNER_FCNTLS = (8, 15)
_X32 = 0x40000000


def restrict(signals: bool, truncate: bool) -> None:
    """`signals` and `truncate` stand in for the rights that an older Landlock lacks."""
    rules = Filter(flags=FilterFlag.TSYNC)
    named: set[int] = set()

    def answer(names: str, error: int, *conditions: ArgCmp) -> None:
        for name in names.split():
            with suppress(ValueError):  # Not every processor has every call.
                named.add(syscall_nr(name))
                rules.errno(name, error, args=conditions)

    answer(_REFUSED, errno.EPERM)
    # Path.touch creates a missing file only if it fails to set the time to now.
    answer("utimensat", errno.EPERM, ArgCmp(2, CmpOp.EQ, 0), ArgCmp(1, CmpOp.NE, 0))
    answer(_IGNORED, 0)
    answer(_SCHEDULING, 0)
    answer(_ONLY_ON_ITSELF, errno.EPERM, ArgCmp(0, CmpOp.NE, 0))
    answer("fallocate", errno.EOPNOTSUPP)  # It can take up disk past the limit on file size.
    for request in _FILE_ATTRIBUTE_IOCTLS:
        answer("ioctl", errno.EPERM, _int_is(1, request))

    # What is left is a Unix stream, as `multiprocessing` uses. A datagram needs no `connect`.
    answer("socket socketpair", errno.EPERM, ArgCmp(0, CmpOp.NE, socket.AF_UNIX))
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        answer("socket socketpair", errno.EPERM, ArgCmp(1, CmpOp.MASKED_EQ, kind, mask=0xF))

    if truncate:
        answer("truncate", errno.EPERM)
        answer("openat2", errno.ENOSYS)  # Its flags are out of a filter's sight.
        for name, flags in (("open", 1), ("openat", 2)):
            for mode in (os.O_RDONLY, os.O_ACCMODE):  # Neither takes the right to write.
                emptying = os.O_TRUNC | mode
                mask = os.O_TRUNC | os.O_ACCMODE
                answer(name, errno.EPERM, ArgCmp(flags, CmpOp.MASKED_EQ, emptying, mask=mask))
    if signals:
        other = ArgCmp(0, CmpOp.NE, os.getpid())
        answer("kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo", errno.EPERM, other)
        answer("pidfd_send_signal", errno.EPERM)
        for request in _SIGNAL_OWNER_IOCTLS:
            answer("ioctl", errno.EPERM, _int_is(1, request))
        for request in _SIGNAL_OWNER_FCNTLS:
            answer("fcntl", errno.EPERM, _int_is(1, request))
    rules.load()

    # x86-64 may offer each call again under a second number.
    aliases = Filter(flags=FilterFlag.TSYNC)
    for number in {*named, *range(512, 548)}:
        aliases.errno(_X32 | number, errno.ENOSYS)
    aliases.load()


def _int_is(index: int, value: int) -> ArgCmp:
    """Linux ignores the upper half of an `int` argument, so the filter must too."""
    return ArgCmp(index, CmpOp.MASKED_EQ, value, mask=0xFFFFFFFF)
