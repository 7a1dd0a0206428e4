"""What leaves the desk for a unit: the report, a student's feedback, and Moodle's two files."""

from tornado.web import HTTPError

from course.desk.visit import File, Reply, Visit
from course.export.moodle import export_to_moodle
from course.gradebook.backups import back_up
from course.gradebook.marks import read_marks
from course.gradebook.standing import catch_up, current_rows
from course.grading.delivery import kept_worksheet
from course.model.errors import CourseError
from course.model.notes import Note
from course.pages.publishing import page_path, report_path, write_feedback, write_reports
from course.people.roster import members_of, student_names
from course.people.worksheet import read_worksheet

_PAGE = "text/html; charset=utf-8"


def report(visit: Visit, name: str) -> Reply:
    unit = visit.desk.unit(name)
    write_reports(
        visit.course, visit.gradebook, unit, current_rows(visit.course, visit.gradebook, unit)
    )
    if not (path := report_path(visit.course, name, visit["grupo"])).is_file():
        raise CourseError(Note("no_marks_yet"))
    return File(path.read_bytes(), kind=_PAGE)


def feedback(visit: Visit, name: str) -> Reply:
    unit, student = visit.desk.unit(name), visit.student()
    catch_up(visit.course, visit.gradebook, name)
    notebook = visit["cuaderno"] or unit.masters[0].name
    if not (marks := read_marks(visit.gradebook, name, student).get(student, {}).get(notebook)):
        raise HTTPError(404)
    write_feedback(
        visit.course, unit, student, student_names(visit.gradebook)[student], notebook, marks
    )
    if not (path := page_path(visit.course, student, name, notebook)).is_file():
        raise CourseError(Note("notebook_lost", student=student, unit=name))
    return File(path.read_bytes(), kind=_PAGE)


def to_moodle(visit: Visit, name: str) -> Reply:
    unit, path = visit.desk.unit(name), visit.upload("hoja") or kept_worksheet(visit.course, name)
    if not path.exists():
        raise CourseError(Note("worksheet_needed"))
    worksheet, folder = read_worksheet(path), visit.desk.shelf.folder()
    with visit.locked() as gradebook:
        only = members_of(gradebook, visit["grupo"]) if visit["grupo"] else None
        choices = bool(visit["provisionales"]), only
        sent = export_to_moodle(
            visit.course, gradebook, unit.first_sitting, worksheet, folder, *choices
        )
        back_up(visit.course)
    return {"html": visit.page("sent.html", sent=sent, ticket=folder.name)}
