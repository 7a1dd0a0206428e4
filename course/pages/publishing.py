"""Keeps feedback/ and reports/ in step with the gradebook."""

import logging
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from course.base.atomic import write_file, write_files
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.marks.entering import GradedNotebook
from course.marks.facts import Grading
from course.marks.result import Results
from course.marks.result.notebooks import NotebookMarks, marks_of
from course.notebook.unit import Unit
from course.pages.copies import read_copies
from course.pages.feedback import feedback_page, shows_these_marks
from course.pages.formgrader import for_formgrader
from course.pages.report import class_report, groups_in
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
    course: CourseFolder,
    unit: Unit,
    grading: Grading,
    notebooks: list[GradedNotebook],
    superseded: list[str],
) -> None:
    """Write a submission's notebooks for formgrader. Its feedback follows at the next refresh."""
    files = exchange_files(course.submitted / grading.folder / unit.name)
    for graded in notebooks:
        master = graded.master
        page_path(course, grading.folder, unit.name, master.name).unlink(missing_ok=True)
        changed = [key.partition("/")[2] for key in superseded if key.startswith(f"{master.name}/")]
        shown = for_formgrader(unit, master, graded.notebook, grading.notes, changed)
        files[f"{master.name}.ipynb"] = nbformat.v4.writes(shown).encode(errors="replace")
        prose = "".join(cell.source for cell in master.graded.cells if cell.cell_type != "code")
        files |= {name: picture for name, picture in unit.files.items() if name in prose}
    write_files(course.autograded / grading.folder / unit.name, files)


def withdraw(course: CourseFolder, student: str, unit: Unit) -> None:
    for master in unit.masters:
        page_path(course, student, unit.name, master.name).unlink(missing_ok=True)
        _graded_path(course, student, unit, master.name).unlink(missing_ok=True)


def refresh(course: CourseFolder, results: Results, unit: Unit) -> None:
    """Write the unit's feedback and reports, and its resit's, where they are out of date."""
    for sitting in (unit.first_sitting, unit.resit):
        for folder in results.of_works(sitting.name):
            addressee = results.people.name_of_work(sitting.name, folder)
            for name, marks in marks_of(results, sitting.name, folder).items():
                _write_feedback(course, sitting, folder, addressee, name, marks)
        _write_reports(course, results, sitting)


def _write_reports(course: CourseFolder, results: Results, unit: Unit) -> None:
    """The class's, and one for each group that has work in it."""
    reports = {}
    if any(sitting == unit.name for sitting, _ in results.works.gradings):
        copies = read_copies(course, results, unit)
        for group in ["", *groups_in(results, unit.name)]:
            reports[report_path(course, unit.name, group)] = class_report(
                unit, results, copies, group
            )
    for path in {report_path(course, unit.name), *(course.reports / unit.name).glob("*.html")}:
        if path not in reports:
            path.unlink(missing_ok=True)
    for path, report in reports.items():
        write_file(path, report.encode())


def _write_feedback(
    course: CourseFolder, unit: Unit, folder: str, addressee: str, name: str, marks: NotebookMarks
) -> None:
    page = page_path(course, folder, unit.name, name)
    if shows_these_marks(page, addressee, marks):
        return
    if notebook := read_graded(course, folder, unit, name):
        files = exchange_files(course.autograded / folder / unit.name)
        files[page.name] = feedback_page(notebook, name, unit, addressee, marks).encode()
        write_files(page.parent, files)
    else:
        page.unlink(missing_ok=True)
        log.warning(Note("notebook_lost", student=folder, unit=unit.name))


def _graded_path(course: CourseFolder, student: str, unit: Unit, name: str) -> Path:
    return course.autograded / student / unit.name / f"{name}.ipynb"
