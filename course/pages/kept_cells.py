"""What each student wrote, kept beside their graded notebook to be read for a whole class."""

import json
from dataclasses import asdict
from pathlib import Path

from course.base.atomic import write_file
from course.base.folder import CourseFolder
from course.marks.facts import Grading
from course.notebook.student_cells import OwnCell, StudentCells


def keep_cells(course: CourseFolder, grading: Grading, cells: StudentCells) -> None:
    write_file(_path(course, grading), json.dumps([grading.work, asdict(cells)]).encode())


def read_cells(course: CourseFolder, grading: Grading) -> StudentCells | None:
    """None unless what was kept is of the work that was graded."""
    try:
        work, fields = json.loads(_path(course, grading).read_bytes())
        cells = StudentCells(**fields | {"cells": [OwnCell(**cell) for cell in fields["cells"]]})
    except (OSError, ValueError, TypeError, KeyError):
        return None
    return cells if work == grading.work else None


def _path(course: CourseFolder, grading: Grading) -> Path:
    return course.autograded.joinpath(grading.folder, grading.sitting, ".written.json")
