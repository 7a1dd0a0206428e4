"""From what students hand in to the notebooks that are theirs to be graded on."""

from course.intake.download import Imported, Student, import_submissions
from course.intake.records import Sender, read_sender
from course.intake.work import Work, find_work

__all__ = [
    "Imported",
    "Sender",
    "Student",
    "Work",
    "find_work",
    "import_submissions",
    "read_sender",
]
