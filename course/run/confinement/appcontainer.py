"""Windows's confinement: an AppContainer for each process, in a job object.

It follows Microsoft's "Launch an AppContainer". A container can open only the system's own files
and what is granted to it, and has no network. It has not been run on Windows; Wine has none.
"""

import ctypes
import hashlib
import os
import struct
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from ctypes import byref, sizeof
from functools import cache
from pathlib import Path
from typing import IO, Any

from course.run import processes
from course.run.confinement import win32
from course.run.confinement.paths import Readable
from course.run.scratch import Scratch

assert sys.platform == "win32"

import _winapi  # noqa: E402
import msvcrt  # noqa: E402

CHOICES = [("appcontainer",)]


class Contained:
    """A process in a container of its own, which `wait` removes. It is used as a Popen is."""

    def __init__(
        self,
        command: list[str],
        variables: Mapping[str, str],
        streams: Sequence[IO[bytes]],
        folder: Scratch,
        readable: Readable,
    ) -> None:
        self._name = f"{folder.root.parent.name}-{folder.root.name}"
        reader = _grant_reading(readable)
        with win32.new_container(self._name) as container:
            for path in (folder.work, folder.home):
                win32.grant(str(path), container, win32.MODIFY, is_inherited=True)
            born = _create_suspended(command, variables, streams, folder.work, container, reader)
            self.pid, self._handle = born.dwProcessId, born.hProcess
            try:
                self._job = processes.new_job(self._handle)
                win32.kernel32.ResumeThread(win32.HANDLE(born.hThread))
            except OSError:
                _winapi.TerminateProcess(self._handle, 1)
                raise
            finally:
                _winapi.CloseHandle(born.hThread)

    def poll(self) -> int | None:
        if _winapi.WaitForSingleObject(self._handle, 0) == _winapi.WAIT_TIMEOUT:
            return None
        return _winapi.GetExitCodeProcess(self._handle)

    def wait(self) -> int:
        _winapi.WaitForSingleObject(self._handle, _winapi.INFINITE)
        code = _winapi.GetExitCodeProcess(self._handle)
        _winapi.CloseHandle(self._job)
        _winapi.CloseHandle(self._handle)
        win32.delete_container(self._name)
        return code


def confine(readable: Readable, writable: list[Path], layers: Sequence[str]) -> None:
    """The process is already in its container. Make up for two things that fail in there."""
    if not layers:
        return
    (sink := writable[-1] / ".nul").touch()
    os.devnull = str(sink)  # A container cannot open NUL.
    make_folder = os.mkdir

    def mkdir(path: Any, mode: int = 0o777, **options: Any) -> None:
        """Leave out the mode: `mkdtemp`'s would shut the container out of its own folder."""
        make_folder(path, **options)

    os.mkdir = mkdir


def _grant_reading(readable: Readable) -> str:
    """Let a capability of our own read these paths, and return it. It opens nothing else.

    Grants stay on the disk, so another set of data folders gets another capability.
    """
    digest = hashlib.sha256(ascii(["classifier-course", readable["data"]]).encode()).digest()
    capability = "S-1-15-3-1024-" + "-".join(map(str, struct.unpack("<8I", digest)))
    for path in [*readable["files"], *readable["listings"]]:
        _grant_once(path, capability, is_inherited=False)
    for path in readable["trees"]:
        _grant_once(path, capability, is_inherited=True)
    return capability


@cache
def _grant_once(path: str, capability: str, is_inherited: bool) -> None:
    # What only an administrator may change, as in Program Files, is open to containers already.
    with suppress(PermissionError):
        win32.grant(path, capability, win32.READ_AND_RUN, is_inherited)


def _create_suspended(
    command: list[str],
    variables: Mapping[str, str],
    streams: Sequence[IO[bytes]],
    folder: Path,
    container: str,
    capability: str,
) -> win32.PROCESS_INFORMATION:
    handles = (win32.HANDLE * 3)(*(msvcrt.get_osfhandle(stream.fileno()) for stream in streams))
    for handle in handles:
        os.set_handle_inheritable(handle, True)
    held = win32.SID_AND_ATTRIBUTES(win32.sid(capability), win32.SE_GROUP_ENABLED)
    security = win32.SECURITY_CAPABILITIES(win32.sid(container), ctypes.pointer(held), 1, 0)
    attributes = {
        win32.PROC_THREAD_ATTRIBUTE_SECURITY_CAPABILITIES: security,
        win32.PROC_THREAD_ATTRIBUTE_HANDLE_LIST: handles,
    }
    block = "".join(f"{name}={variables[name]}\0" for name in sorted(variables, key=str.upper))
    flags = (
        win32.EXTENDED_STARTUPINFO_PRESENT
        | win32.CREATE_UNICODE_ENVIRONMENT
        | win32.CREATE_SUSPENDED
        | subprocess.CREATE_NO_WINDOW  # Ours would let it read and type in the teacher's console.
    )
    start = win32.STARTUPINFOEXW(cb=sizeof(win32.STARTUPINFOEXW))
    start.dwFlags = subprocess.STARTF_USESTDHANDLES
    start.hStdInput, start.hStdOutput, start.hStdError = handles
    born = win32.PROCESS_INFORMATION()
    with win32.attribute_list(attributes) as start.lpAttributeList:
        win32.check(
            win32.kernel32.CreateProcessW(
                None,
                ctypes.create_unicode_buffer(subprocess.list2cmdline(command)),
                None,
                None,
                True,
                flags,
                ctypes.create_unicode_buffer(block + "\0"),
                str(folder),
                byref(start),
                byref(born),
            )
        )
    return born
