"""The failures that a teacher is told about in one line, with no traceback."""


class CourseError(Exception):
    """The command cannot go on. The message names the cause and says what to do."""


class Unreadable(Exception):
    """One student's work cannot be graded. The message names the cause."""
