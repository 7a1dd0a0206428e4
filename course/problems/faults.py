"""A fault in a family's code, told in one line."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from course.base.errors import CourseError
from course.base.notes import Note


@contextmanager
def blaming(file: str) -> Iterator[None]:
    """Turn an exception into an error that names the file and, if it was there, the line."""
    try:
        yield
    except CourseError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == file]
        place = Note("family_line", file=file, line=lines[-1]) if lines else file
        cause = f"{type(error).__name__}: {error}"
        raise CourseError(Note("family_fails", place=place, error=cause)) from error
