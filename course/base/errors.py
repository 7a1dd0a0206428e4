"""The failures and warnings that a teacher is told about in one line, with no traceback."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from course.base.notes import Note


class CourseError(Exception):
    """The command cannot go on. The message names the cause and says what to do."""


class Stale(CourseError):
    """What was on the screen has since been changed elsewhere."""


class NotConfined(CourseError):
    """Students' code would run unconfined, and the teacher has not said that it may."""


class Unreadable(Exception):
    """One student's work cannot be graded, for the cause in its note."""

    def __init__(self, code: str, /, **details: Any) -> None:
        self.note = Note(code, **details)
        super().__init__(self.note)


def note_of(error: Exception) -> Note:
    """What to tell the teacher of any failure."""
    if isinstance(error, CourseError):
        return (
            error.args[0]
            if isinstance(error.args[0], Note)
            else Note("as_written", text=str(error))
        )
    cause = getattr(error, "strerror", None) or getattr(error, "orig", None) or repr(error)
    return Note("could_not_finish", error=str(cause))


@contextmanager
def logging_to(show: Callable[[str], None]) -> Iterator[None]:
    """Show each distinct warning that this package logs meanwhile."""
    shown: set[str] = set()

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if (message := record.getMessage()) not in shown:
                shown.add(message)
                show(message)

    logger, handler = logging.getLogger("course"), Handler(logging.WARNING)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
