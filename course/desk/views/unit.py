"""The course at a glance, and each unit's page: hand out, grade, and what is left to do."""

from collections.abc import Callable
from dataclasses import dataclass

from course.base.dates import local_time
from course.base.errors import CourseError
from course.base.facts import Facts
from course.base.log import end_of_log
from course.base.notes import Note
from course.desk.request import File, Reply, Request
from course.desk.runs import Run
from course.gradebook.marks import LeftOut, read_left_out, read_marks
from course.gradebook.matches import read_matches
from course.gradebook.rows import Row
from course.gradebook.standing import changed_since_sent, counting_rows, current_rows, sittings_of
from course.grading.delivery import kept_worksheet, moved_since
from course.notebook.unit import Unit
from course.pages.questions import Question, questions_of
from course.people.roster import group_names
from course.release import release_units
from course.term.decisions import Decisions


@dataclass(frozen=True)
class State:
    unit: Unit
    rows: list[Row]  # Of those who handed in.
    to_mark: dict[Question, int]
    copies: int
    unsent: int
    changed: dict[str, float]  # Since they were sent.
    groups: list[str]

    @property
    def next_question(self) -> int:
        """The number of the first with answers to mark, or 0."""
        return next((n for n, q in enumerate(questions_of(self.unit), 1) if self.to_mark.get(q)), 0)

    @property
    def stale(self) -> int:
        return sum(row.needs_regrading for row in self.rows)

    @property
    def doubts(self) -> int:
        return sum(row.is_in_doubt for row in self.rows)

    @property
    def step(self) -> str:
        steps = {
            "start": not self.rows,
            "regrade": self.stale,
            "mark": any(self.to_mark.values()),
            "doubts": self.doubts,
            "send": self.unsent or self.changed,
        }
        return next((step for step, is_due in steps.items() if is_due), "done")


def overview(request: Request) -> Reply:
    states = [_state(request, sitting) for sitting in request.sittings()]
    return request.page("overview.html", states=states, run=request.desk.runs.last())


def show(request: Request, name: str) -> Reply:
    unit, run = request.desk.unit(name), request.desk.runs.last()
    due = next((a.duedate for a in request.gradebook.assignments if a.name == name), None)
    return request.page(
        "unit.html",
        unit=unit,
        state=_state(request, unit),
        questions=questions_of(unit),
        left_out=read_left_out(request.gradebook, name),
        run=run,
        due=f"{local_time(due):%Y-%m-%dT%H:%M}" if due else "",
        has_worksheet=kept_worksheet(request.course, name).exists(),
        groups=group_names(request.gradebook),
    )


def handout(request: Request, name: str, ending: str) -> Reply:
    unit = request.desk.unit(name).first_sitting
    with request.locked() as gradebook:
        release_units(request.course, gradebook, [unit])
    path = request.course.handouts / f"{unit.name}.{ending if len(unit.masters) == 1 else 'zip'}"
    return File(path.read_bytes(), path.name)


def set_due(request: Request, name: str) -> Reply:
    return _decide(request, name, lambda decisions: decisions.set_due(request["fecha"]))


def leave_out(request: Request, name: str) -> Reply:
    unit, why = request.desk.unit(name), request["motivo"]
    questions = [request.question(unit, request["pregunta"])]
    reason: LeftOut = (
        "annulled" if why == "anular" else "self_assessed" if why == "autoevaluar" else ""
    )
    return _decide(request, name, lambda decisions: decisions.leave_out(questions, reason))


def grade(request: Request, name: str) -> Reply:
    download, worksheet = request.upload("entregas"), request.upload("hoja")
    if not (download or request.course.submissions(request.desk.unit(name).name)):
        raise CourseError(Note("nothing_submitted", unit=name))
    paths = str(download or ""), str(worksheet or "")
    request.desk.runs.start(Run(name, *paths, bool(request["readmitir"]), bool(request["todas"])))
    return request.done()


def progress(request: Request) -> Reply:
    run = request.desk.runs.last() or Run("", state="done")
    return {"running": run.state == "running", "done": run.done, "total": run.total}


def cancel(request: Request) -> Reply:
    request.desk.runs.cancel()
    return {"html": "<p>Cancelando…</p>"}


def _decide(request: Request, name: str, decide: Callable[[Decisions], Note]) -> Reply:
    unit = request.desk.unit(name)
    with request.locked() as gradebook:
        decisions, start = Decisions(request.course, gradebook, unit), end_of_log(gradebook)
        note = decide(decisions)
        moved = moved_since(request.course, gradebook, unit, start)
    return request.done(
        note, *[Note("marks_moved", count=len(moved), notes=moved)] * bool(moved), unit=name
    )


def _state(request: Request, unit: Unit) -> State:
    course, gradebook, first = request.course, request.gradebook, unit.first_sitting.name
    counting = counting_rows(course, gradebook, unit)
    has_resit = len(sittings_of(gradebook, unit)) > 1 or unit.name != first
    rows = current_rows(course, gradebook, unit) if has_resit else counting
    rows = [row for row in rows if row.status != "missing" and not row.team]
    marks, sent = read_marks(gradebook, unit.name), Facts(gradebook, "sent", first).by_student()
    sent |= {row.team: None for row in counting if row.student in sent}
    graded = [row.student for row in rows if row.score is not None]
    notebooks = [(name, own) for id in graded for name, own in marks.get(id, {}).items()]
    to_mark = {
        question: sum(
            own.grades[question.name].pending
            for name, own in notebooks
            if name == question.notebook and question.name in own.grades and not own.fixed
        )
        for question in questions_of(unit)
        if question.scheme
    }
    unsent = sum(student not in sent for student in graded)
    copies = len(read_matches(course, gradebook, unit)) if rows else 0
    changed = changed_since_sent(gradebook, first, counting)
    members = Facts(gradebook, "group").by_student()
    groups = sorted({members[student] for student in graded if student in members})
    return State(unit, rows, to_mark, copies, unsent, changed, groups)
