"""Keeps feedback/ and reports/ in step with the gradebook."""

import logging
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook

from course.gradebook.entering import GradedWork
from course.gradebook.lateness import apply_late_penalties
from course.gradebook.marks import NotebookMarks, read_marks
from course.gradebook.rows import Row, read_rows
from course.model.folder import CourseFolder
from course.model.records import read_records
from course.model.unit import Unit
from course.model.writing import write_file, write_files
from course.pages.feedback import feedback_page, shows_these_marks
from course.pages.formgrader import for_formgrader
from course.pages.report import class_report
from course.people.sender import exchange_files

log = logging.getLogger(__name__)


def page_path(course: CourseFolder, student: str, unit: str, notebook: str) -> Path:
    return course.feedback / student / unit / f"{notebook}.html"


def report_path(course: CourseFolder, unit: str) -> Path:
    return course.reports / f"{unit}.html"


def read_graded(course: CourseFolder, student: str, unit: Unit, name: str) -> NotebookNode | None:
    """A student's notebook in autograded/, unless it is missing or damaged."""
    try:
        return nbformat.v4.reads(_graded_path(course, student, unit, name).read_bytes())
    except (FileNotFoundError, ValueError, AttributeError, TypeError):
        return None


def publish(
    course: CourseFolder, unit: Unit, work: GradedWork, marks: dict[str, NotebookMarks]
) -> None:
    """Write a submission's notebooks for formgrader. Its feedback follows at the next refresh."""
    files = exchange_files(course.submitted / work.student / unit.name)
    for graded in work.notebooks:
        master = graded.master
        page_path(course, work.student, unit.name, master.name).unlink(missing_ok=True)
        superseded = marks.get(master.name, NotebookMarks()).superseded
        shown = for_formgrader(unit, master, graded.notebook, work.notes, superseded)
        files[f"{master.name}.ipynb"] = nbformat.v4.writes(shown).encode(errors="replace")
        prose = "".join(cell.source for cell in master.graded.cells if cell.cell_type != "code")
        files |= {name: picture for name, picture in unit.files.items() if name in prose}
    write_files(course.autograded / work.student / unit.name, files)


def withdraw(course: CourseFolder, student: str, unit: Unit) -> None:
    for master in unit.masters:
        page_path(course, student, unit.name, master.name).unlink(missing_ok=True)
        _graded_path(course, student, unit, master.name).unlink(missing_ok=True)


def refresh(course: CourseFolder, gradebook: Gradebook, unit: Unit) -> list[Row]:
    """Take in what was done in formgrader since the last time, and return the unit's marks."""
    apply_late_penalties(gradebook, unit.name, course.config)
    marks, rows = read_marks(gradebook, unit.name), read_rows(course, gradebook, unit)
    for row in (row for row in rows if row.score is not None):
        for name, own in marks[row.student].items():
            _write_feedback(course, unit, row, name, own)
    if records := read_records(gradebook, unit.name):
        report = class_report(unit, rows, marks, records)
        write_file(report_path(course, unit.name), report.encode())
    return rows


def _write_feedback(
    course: CourseFolder, unit: Unit, row: Row, name: str, marks: NotebookMarks
) -> None:
    page = page_path(course, row.student, unit.name, name)
    if shows_these_marks(page, row.name, marks):
        return
    if notebook := read_graded(course, row.student, unit, name):
        files = exchange_files(course.autograded / row.student / unit.name)
        files[page.name] = feedback_page(notebook, name, unit, row.name, marks).encode()
        write_files(page.parent, files)
    else:
        page.unlink(missing_ok=True)
        log.warning(
            "%s has no feedback, as their graded notebook is lost. Run `course grade %s`.",
            *(row.student, unit.name),
        )


def _graded_path(course: CourseFolder, student: str, unit: Unit, name: str) -> Path:
    return course.autograded / student / unit.name / f"{name}.ipynb"
