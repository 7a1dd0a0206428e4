"""What leaves the desk for a unit: the report, a student's feedback, and Moodle's two files."""

from tornado.web import HTTPError

from course.base.errors import CourseError
from course.base.notes import Note
from course.desk.request import File, Reply, Request
from course.export.moodle import export_to_moodle
from course.gradebook.backups import back_up
from course.gradebook.marks import read_marks
from course.gradebook.standing import catch_up, current_rows
from course.grading.delivery import kept_worksheet
from course.pages.publishing import page_path, report_path, write_feedback, write_reports
from course.people.roster import members_of, student_names
from course.people.worksheet import read_worksheet

_PAGE = "text/html; charset=utf-8"


def report(request: Request, name: str) -> Reply:
    unit = request.desk.unit(name)
    write_reports(
        request.course,
        request.gradebook,
        unit,
        current_rows(request.course, request.gradebook, unit),
    )
    if not (path := report_path(request.course, name, request["grupo"])).is_file():
        raise CourseError(Note("no_marks_yet"))
    return File(path.read_bytes(), kind=_PAGE)


def feedback(request: Request, name: str) -> Reply:
    unit, student = request.desk.unit(name), request.student()
    catch_up(request.course, request.gradebook, name)
    notebook = request["cuaderno"] or unit.masters[0].name
    if not (marks := read_marks(request.gradebook, name, student).get(student, {}).get(notebook)):
        raise HTTPError(404)
    write_feedback(
        request.course, unit, student, student_names(request.gradebook)[student], notebook, marks
    )
    if not (path := page_path(request.course, student, name, notebook)).is_file():
        raise CourseError(Note("notebook_lost", student=student, unit=name))
    return File(path.read_bytes(), kind=_PAGE)


def to_moodle(request: Request, name: str) -> Reply:
    unit, path = (
        request.desk.unit(name),
        request.upload("hoja") or kept_worksheet(request.course, name),
    )
    if not path.exists():
        raise CourseError(Note("worksheet_needed"))
    worksheet, folder = read_worksheet(path), request.desk.temp_files.folder()
    with request.locked() as gradebook:
        only = members_of(gradebook, request["grupo"]) if request["grupo"] else None
        choices = bool(request["provisionales"]), only
        sent = export_to_moodle(
            request.course, gradebook, unit.first_sitting, worksheet, folder, *choices
        )
        back_up(request.course)
    return {"html": request.page("sent.html", sent=sent, ticket=folder.name)}
