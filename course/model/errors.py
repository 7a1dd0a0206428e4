"""The failures and warnings that a teacher is told about in one line, with no traceback."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class CourseError(Exception):
    """The command cannot go on. The message names the cause and says what to do."""


class Unreadable(Exception):
    """One student's work cannot be graded. The message names the cause."""


@contextmanager
def logging_to(show: Callable[[str], None]) -> Iterator[None]:
    """Show each distinct warning that this package logs meanwhile."""
    shown: set[str] = set()

    class Handler(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if (message := record.getMessage()) not in shown:
                shown.add(message)
                show(message)

    logger, handler = logging.getLogger("course"), Handler()
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
