"""The two buttons of a connected course, bring and send, and what is waiting in Moodle."""

from collections.abc import Callable
from contextlib import closing
from datetime import timedelta

from course.base.errors import CourseError, note_of
from course.desk.request import Reply, Request, Waiting
from course.desk.runs import Run
from course.imports.moodle.connection import all_paired, check_is_paired
from course.imports.moodle.waiting import waiting_in_moodle
from course.marks.decisions import Undo
from course.moodle.service.client import Moodle, SignedOut
from course.moodle.service.courses import MoodleCourse

_ASKED_AT_MOST_EVERY = timedelta(minutes=2)  # It costs Moodle a request or two for each unit.


def pull(request: Request) -> Callable[[], Reply]:
    unit, approved = request["unidad"], request.fields.get("visto", [])
    run = Run(unit, "pull", approved=approved, readmit=bool(request["readmitir"]))
    return _starting(request, run)


def preview(request: Request, name: str) -> Callable[[], Reply]:
    return _starting(request, Run(name, "preview", group=request["grupo"]))


def push(request: Request, name: str) -> Callable[[], Reply] | Reply:
    if request["dejarlo"]:
        request.desk.runs.clear()
        return request.done()
    approved, asked = (request.fields.get(field, []) for field in ("visto", "ajena"))
    declined = [seen for seen in asked if seen not in approved]
    run = Run(name, "push", group=request["grupo"], approved=approved, declined=declined)
    return _starting(request, run)


def waiting(request: Request) -> Callable[[], Reply]:
    desk, results = request.desk, request.read()
    connection, record = results.in_force.connection, results.record
    state = connection.id, record.last_import, len(record[Undo])

    def ask() -> Waiting:
        last = desk.waiting
        if last and last.state == state and record.now - last.time < _ASKED_AT_MOST_EVERY:
            return last
        with closing(Moodle(connection.site, desk.tokens.get(connection.site))) as moodle:
            remote = MoodleCourse(moodle, connection.course)
            return Waiting(state, record.now, waiting_in_moodle(desk.course, results, remote))

    def reply() -> Reply:
        try:
            desk.waiting = ask()
        except CourseError as error:
            return {"html": request.page("waiting.html", why=note_of(error))}
        counts = {s: n for s, n in desk.waiting.counts.items() if request["unidad"] in ("", s)}
        return {"html": request.page("waiting.html", counts=counts, time=desk.waiting.time)}

    return reply


def _starting(request: Request, run: Run) -> Callable[[], Reply]:
    desk, connection = request.desk, request.read().in_force.connection
    if run.unit:
        check_is_paired(connection, request.unit(run.unit).name)
    else:
        all_paired(connection, request.units)

    def start() -> Reply:
        if not (token := desk.tokens.get(connection.site)):
            desk.new_site = ""
            return request.done(note_of(SignedOut(connection.site)), go="/moodle")
        desk.runs.start(run, token)
        desk.waiting = None
        return request.done()

    return start
