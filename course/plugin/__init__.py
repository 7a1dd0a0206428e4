"""What nbgrader_config.py plugs into nbgrader. Course folders refer to these names."""

from course.plugin.autograde import Grader
from course.plugin.export import MarksCsv
from course.plugin.feedback import FeedbackPage
from course.stamps import StampCells

__all__ = ["FeedbackPage", "Grader", "MarksCsv", "StampCells"]
