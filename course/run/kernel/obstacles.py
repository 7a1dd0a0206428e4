"""Things that work on a student's machine or on Colab, and cannot work here."""

import ast
import errno
import re
import socket
import subprocess
import traceback
from collections.abc import Iterator
from urllib.error import URLError

from IPython.core.error import StdinNotImplementedError, UsageError

from course.run.kernel.authors import Authors
from course.run.report import Report
from course.run.syntax import globals_bound

_COLAB = "Uses Google Colab, which is not here; those lines were skipped"
_INSTALL = "Installs packages, which grading does not do; those lines were skipped"
_RESTART = "Restarts the kernel; those lines were skipped"
_TRIAL = "Uses a name that is not defined yet, above the answer; those lines were skipped"
_KEYBOARD = "Asks for input(), which nobody can answer during grading"
# A check that catches a student's exception leaves only its name and text, in the message.
_RETOLD = re.compile(
    r"\b(ModuleNotFoundError|ImportError|FileNotFoundError|PermissionError|URLError): .*"
    r"|File not found: \S+"
)


class Obstacles:
    def __init__(self, authors: Authors) -> None:
        self.report = Report()
        self._authors = authors
        self._unbound: set[str] = set()  # What the skipped statements would have defined.

    def no_keyboard(self) -> Exception:
        _add(self.report.obstacles, _KEYBOARD)
        return StdinNotImplementedError("Durante la corrección nadie puede responder a input().")

    def skip_install(self) -> None:
        _add(self.report.skipped, _INSTALL)

    def skip_restart(self) -> None:
        _add(self.report.skipped, _RESTART)

    def skip_trial(self) -> None:
        _add(self.report.skipped, _TRIAL)

    def step_over(self, statement: ast.stmt, error: BaseException) -> bool:
        """Whether a student's statement failed only for being here, so that their cell goes on."""
        follows = isinstance(error, NameError) and error.name in self._unbound
        if not (follows or self._note(error)):
            return False
        self._unbound |= globals_bound(statement)
        return True

    def look_into(self, error: BaseException) -> None:
        """Note why a teacher's cell failed, if it was in student code or for want of a library."""
        for cause in _chain(error):
            frames = (frame for frame, _ in traceback.walk_tb(cause.__traceback__))
            students = any(self._authors.is_student_cell(f.f_code.co_filename) for f in frames)
            if (students or isinstance(cause, ImportError) or _is_refusal(cause)) and self._note(
                cause
            ):
                return
        if retold := _RETOLD.search(_message(error)):
            _add(self.report.obstacles, f"Needs something that is not here: {retold[0]}")

    def _note(self, error: BaseException) -> bool:
        if isinstance(error, ImportError) and (error.name or "").startswith("google.colab"):
            _add(self.report.skipped, _COLAB)
        elif isinstance(error, subprocess.CalledProcessError) and "install" in str(error.cmd):
            self.skip_install()
        elif text := _describe(error):
            _add(self.report.obstacles, text)
        else:
            return False
        return True


def is_out_of_memory(error: BaseException) -> bool:
    raised = any(isinstance(cause, MemoryError) for cause in _chain(error))
    return raised or "MemoryError: " in _message(error)


def _message(error: BaseException) -> str:
    return str(error) if isinstance(error, AssertionError) else ""


def _describe(error: BaseException) -> str | None:
    if isinstance(error, StdinNotImplementedError | EOFError):
        return _KEYBOARD
    if isinstance(error, ModuleNotFoundError):
        return f"Imports {error.name}, which is not installed here"
    if isinstance(error, ImportError):
        return f"An import fails here: {str(error).partition(' (')[0]}"
    if isinstance(error, UsageError):
        return f"Uses a magic command that fails here: {error}"
    if any(isinstance(cause, URLError | socket.gaierror) for cause in _chain(error)):
        return "Uses the network, which is closed during grading"
    if _is_refusal(error):
        return f"Does something that confinement refuses: {error}"
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return f"Needs a file that is not here: {error.filename or error}"
    # How Keras and pandas report a missing file or folder.
    if isinstance(error, ValueError | OSError) and any(
        phrase in str(error) for phrase in ("File not found", "non-existent directory")
    ):
        return f"Needs a file that is not here: {error}"
    return None


def _is_refusal(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.EACCES, errno.EPERM, errno.EFBIG)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(20):
        if error is None:
            return
        yield error
        error = error.__context__ if error.__cause__ is None else error.__cause__


def _add(texts: list[str], text: str) -> None:
    if text not in texts:
        texts.append(text)
