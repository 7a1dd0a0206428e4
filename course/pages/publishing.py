"""Keeps feedback/ and reports/ in step with the gradebook."""

from pathlib import Path

import nbformat
from nbgrader.api import Gradebook

from course.gradebook.lateness import apply_late_penalties
from course.gradebook.marks import NotebookMarks, read_marks
from course.gradebook.records import read_records
from course.gradebook.rows import Row, read_rows, student_names
from course.intake.records import exchange_files
from course.model.folder import CourseFolder
from course.model.unit import Unit
from course.model.writing import write_file, write_files
from course.pages.feedback import feedback_page, shows_these_marks
from course.pages.report import class_report


def page_path(course: CourseFolder, student: str, unit: str, notebook: str) -> Path:
    return course.feedback / student / unit / f"{notebook}.html"


def report_path(course: CourseFolder, unit: str) -> Path:
    return course.reports / f"{unit}.html"


def refresh(course: CourseFolder, gradebook: Gradebook, unit: Unit) -> list[Row]:
    """Take in what was done in formgrader since the last time, and return the unit's marks."""
    apply_late_penalties(gradebook, unit.name, course.config)
    marks, rows = read_marks(gradebook, unit.name), read_rows(course, gradebook, unit)
    _write_feedback(course, unit, marks, student_names(gradebook))
    if records := read_records(gradebook, unit.name):
        report = class_report(unit, rows, marks, records)
        write_file(report_path(course, unit.name), report.encode())
    return rows


def _write_feedback(
    course: CourseFolder,
    unit: Unit,
    by_student: dict[str, dict[str, NotebookMarks]],
    names: dict[str, str],
) -> None:
    for student, notebooks in by_student.items():
        for name, marks in notebooks.items():
            page = page_path(course, student, unit.name, name)
            graded = course.autograded / student / unit.name / f"{name}.ipynb"
            if not graded.is_file() or shows_these_marks(page, names[student], marks):
                continue
            notebook = nbformat.v4.reads(graded.read_text("utf-8"))
            files = exchange_files(graded.parent)
            files[page.name] = feedback_page(notebook, name, names[student], marks).encode()
            write_files(page.parent, files)
