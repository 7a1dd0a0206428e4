"""What each student wrote, kept beside their graded notebook to be read for a whole class."""

import json
from dataclasses import asdict
from pathlib import Path

from course.base.atomic import write_file
from course.base.folder import CourseFolder
from course.base.records import Record
from course.notebook.student_cells import OwnCell, StudentCells


def keep_written(
    course: CourseFolder, unit: str, student: str, work: str, written: StudentCells
) -> None:
    """`work` is the fingerprint of the submission."""
    write_file(_path(course, unit, student), json.dumps([work, asdict(written)]).encode())


def read_written(
    course: CourseFolder, unit: str, records: dict[str, Record]
) -> dict[str, StudentCells]:
    """By student, for those whose file is of the work that was graded."""
    found = {}
    for student, record in records.items():
        try:
            work, fields = json.loads(_path(course, unit, student).read_bytes())
            written = StudentCells(
                **fields | {"cells": [OwnCell(**cell) for cell in fields["cells"]]}
            )
        except (OSError, ValueError, TypeError, KeyError):
            continue
        if work == record.inputs.submission and not record.unreadable:
            found[student] = written
    return found


def _path(course: CourseFolder, unit: str, student: str) -> Path:
    return course.autograded / student / unit / ".written.json"
