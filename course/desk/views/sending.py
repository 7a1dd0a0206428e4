"""What leaves the desk for a unit: the report, a student's feedback, and Moodle's two files."""

from tornado.web import HTTPError

from course.base.errors import CourseError
from course.base.notes import Note
from course.desk.request import File, Reply, Request
from course.export.moodle.files import export_to_moodle
from course.imports.kept_worksheets import kept_worksheet
from course.marks.result.notebooks import marks_of
from course.marks.store.backups import back_up
from course.moodle.worksheet import read_worksheet
from course.pages.copies import read_copies
from course.pages.feedback import feedback_page
from course.pages.publishing import read_graded
from course.pages.report import class_report

_PAGE = "text/html; charset=utf-8"


def report(request: Request, name: str) -> Reply:
    unit = request.unit(name)
    if not (results := request.read(unit)).of_works(name):
        raise CourseError(Note("no_marks_yet"))
    group = results.people.group_called(request["grupo"]) if request["grupo"] else ""
    page = class_report(unit, results, read_copies(request.course, results, unit), group)
    return File(page.encode(), kind=_PAGE)


def feedback(request: Request, name: str) -> Reply:
    unit = request.unit(name)
    results, notebook = request.read(unit), request["cuaderno"] or unit.masters[0].name
    result = results.of_sitting(name).get(request.person().id)
    if not (result and (marks := marks_of(results, name, result.folder).get(notebook))):
        raise HTTPError(404)
    if not (graded := read_graded(request.course, result.folder, unit, notebook)):
        raise CourseError(Note("notebook_lost", student=result.student, unit=name))
    addressee = results.people.name_of_work(name, result.folder)
    return File(feedback_page(graded, notebook, unit, addressee, marks).encode(), kind=_PAGE)


def to_moodle(request: Request, name: str) -> Reply:
    unit, path = request.unit(name), request.upload("hoja") or kept_worksheet(request.course, name)
    if not path.exists():
        raise CourseError(Note("worksheet_needed"))
    worksheet, folder = read_worksheet(path), request.desk.temp_files.folder()
    with request.locked() as gradebook:
        sent = export_to_moodle(
            request.course,
            gradebook,
            unit.first_sitting,
            worksheet,
            folder,
            provisional=bool(request["provisionales"]),
            group=request["grupo"],
        )
    back_up(request.course)
    return {"html": request.page("sent.html", sent=sent, ticket=folder.name)}
