"""Keeps feedback/ and reports/ in step with the gradebook."""

import logging
from dataclasses import replace
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook

from course.base.atomic import write_file, write_files
from course.base.facts import Facts
from course.base.folder import RESIT, CourseFolder
from course.base.notes import Note
from course.base.records import read_records
from course.base.rules import read_rules
from course.gradebook.entering import GradedWork
from course.gradebook.marks import NotebookMarks, read_marks
from course.gradebook.matches import read_matches
from course.gradebook.rows import Row
from course.gradebook.standing import current_rows
from course.notebook.unit import Unit
from course.pages.feedback import feedback_page, shows_these_marks
from course.pages.formgrader import for_formgrader
from course.pages.report import class_report
from course.people.names import safe_name
from course.people.sender import exchange_files

log = logging.getLogger(__name__)


def page_path(course: CourseFolder, student: str, unit: str, notebook: str) -> Path:
    return course.feedback / student / unit / f"{notebook}.html"


def report_path(course: CourseFolder, unit: str, group: str = "") -> Path:
    return course.reports / (f"{unit}/{safe_name(group)}.html" if group else f"{unit}.html")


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
    """Take in what was done elsewhere since the last time, and return the unit's marks."""
    rows, marks = current_rows(course, gradebook, unit), read_marks(gradebook, unit.name)
    for row in (row for row in rows if row.score is not None):
        for name, own in marks.get(row.student, {}).items():
            write_feedback(course, unit, row.student, row.name, name, own)
    write_reports(course, gradebook, unit, rows)
    return rows


def write_reports(course: CourseFolder, gradebook: Gradebook, unit: Unit, rows: list[Row]) -> None:
    """The class's, and one for each group that has work in it."""
    if not (records := read_records(gradebook, unit.name)):
        return
    known = read_marks(gradebook, unit.name), records, read_matches(course, gradebook, unit)
    groups = Facts(gradebook, "group").by_student()
    for group in {"", *(groups.get(student, "") for student in records)}:
        own = [row for row in rows if group in ("", groups.get(row.student))]
        report = class_report(unit, own, *known, group)
        write_file(report_path(course, unit.name, group), report.encode())


def write_feedback(
    course: CourseFolder, unit: Unit, student: str, addressee: str, name: str, marks: NotebookMarks
) -> None:
    page = page_path(course, student, unit.name, name)
    if unit.name.endswith(RESIT):
        marks = replace(marks, cap=read_rules(course.root).cap)
    if shows_these_marks(page, addressee, marks):
        return
    if notebook := read_graded(course, student, unit, name):
        files = exchange_files(course.autograded / student / unit.name)
        files[page.name] = feedback_page(notebook, name, unit, addressee, marks).encode()
        write_files(page.parent, files)
    else:
        page.unlink(missing_ok=True)
        log.warning(Note("notebook_lost", student=student, unit=unit.name))


def _graded_path(course: CourseFolder, student: str, unit: Unit, name: str) -> Path:
    return course.autograded / student / unit.name / f"{name}.ipynb"
