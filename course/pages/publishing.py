"""Keeps feedback/ in step with the gradebook."""

from pathlib import Path

import nbformat
from nbgrader.api import Gradebook

from course.files import write_files
from course.folder import CourseFolder
from course.gradebook.marks import read_marks
from course.gradebook.rows import student_names
from course.pages.feedback import feedback_page, shows_these_marks
from course.unit import Unit

TIMESTAMP = "timestamp.txt"  # nbgrader's exchange needs it beside the page.


def page_path(course: CourseFolder, student: str, unit: str, notebook: str) -> Path:
    return course.feedback / student / unit / f"{notebook}.html"


def publish_feedback(course: CourseFolder, gradebook: Gradebook, unit: Unit) -> None:
    names = student_names(gradebook)
    for student, notebooks in read_marks(gradebook, unit.name).items():
        for name, marks in notebooks.items():
            page = page_path(course, student, unit.name, name)
            graded = course.autograded / student / unit.name / f"{name}.ipynb"
            if not graded.is_file() or shows_these_marks(page, names[student], marks):
                continue
            notebook = nbformat.v4.reads(graded.read_text("utf-8"))
            files = {path.name: path.read_bytes() for path in graded.parent.glob(TIMESTAMP)}
            files[page.name] = feedback_page(notebook, name, names[student], marks).encode()
            write_files(page.parent, files)
