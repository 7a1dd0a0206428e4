"""What nbgrader_config.py plugs into nbgrader. Course folders refer to these names."""

from course.notebook.stamps import StampCells
from course.plugin.autograde import Grader
from course.plugin.export import MarksCsv
from course.plugin.feedback import FeedbackPage, ReleaseFeedback
from course.plugin.release import Releaser

__all__ = ["FeedbackPage", "Grader", "MarksCsv", "ReleaseFeedback", "Releaser", "StampCells"]
