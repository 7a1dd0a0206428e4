"""The course at a glance, and each unit's page: hand out, grade, and what is left to do."""

from collections.abc import Callable
from dataclasses import dataclass

from course.desk.runs import Run
from course.desk.visit import File, Reply, Visit
from course.gradebook.marks import LeftOut, read_left_out, read_marks
from course.gradebook.matches import read_matches
from course.gradebook.rows import Row
from course.gradebook.standing import changed_since_sent, counting_rows, current_rows, sittings_of
from course.grading.delivery import kept_worksheet, moved_since
from course.model.dates import local_time
from course.model.errors import CourseError
from course.model.facts import Facts
from course.model.log import end_of_log
from course.model.notes import Note
from course.model.unit import Unit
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


def overview(visit: Visit) -> Reply:
    states = [_state(visit, sitting) for sitting in visit.sittings()]
    return visit.page("overview.html", states=states, run=visit.desk.runs.last())


def show(visit: Visit, name: str) -> Reply:
    unit, run = visit.desk.unit(name), visit.desk.runs.last()
    due = next((a.duedate for a in visit.gradebook.assignments if a.name == name), None)
    return visit.page(
        "unit.html",
        unit=unit,
        state=_state(visit, unit),
        questions=questions_of(unit),
        left_out=read_left_out(visit.gradebook, name),
        run=run,
        due=f"{local_time(due):%Y-%m-%dT%H:%M}" if due else "",
        has_worksheet=kept_worksheet(visit.course, name).exists(),
        groups=group_names(visit.gradebook),
    )


def handout(visit: Visit, name: str, ending: str) -> Reply:
    unit = visit.desk.unit(name).first_sitting
    with visit.locked() as gradebook:
        release_units(visit.course, gradebook, [unit])
    path = visit.course.handouts / f"{unit.name}.{ending if len(unit.masters) == 1 else 'zip'}"
    return File(path.read_bytes(), path.name)


def set_due(visit: Visit, name: str) -> Reply:
    return _decide(visit, name, lambda decisions: decisions.set_due(visit["fecha"]))


def leave_out(visit: Visit, name: str) -> Reply:
    unit, why = visit.desk.unit(name), visit["motivo"]
    questions = [visit.question(unit, visit["pregunta"])]
    reason: LeftOut = (
        "annulled" if why == "anular" else "self_assessed" if why == "autoevaluar" else ""
    )
    return _decide(visit, name, lambda decisions: decisions.leave_out(questions, reason))


def grade(visit: Visit, name: str) -> Reply:
    download, worksheet = visit.upload("entregas"), visit.upload("hoja")
    if not (download or visit.course.submissions(visit.desk.unit(name).name)):
        raise CourseError(Note("nothing_submitted", unit=name))
    paths = str(download or ""), str(worksheet or "")
    visit.desk.runs.start(Run(name, *paths, bool(visit["readmitir"]), bool(visit["todas"])))
    return visit.done()


def progress(visit: Visit) -> Reply:
    run = visit.desk.runs.last() or Run("", state="done")
    return {"running": run.state == "running", "done": run.done, "total": run.total}


def cancel(visit: Visit) -> Reply:
    visit.desk.runs.cancel()
    return {"html": "<p>Cancelando…</p>"}


def _decide(visit: Visit, name: str, decide: Callable[[Decisions], Note]) -> Reply:
    unit = visit.desk.unit(name)
    with visit.locked() as gradebook:
        decisions, start = Decisions(visit.course, gradebook, unit), end_of_log(gradebook)
        note = decide(decisions)
        moved = moved_since(visit.course, gradebook, unit, start)
    return visit.done(
        note, *[Note("marks_moved", count=len(moved), notes=moved)] * bool(moved), unit=name
    )


def _state(visit: Visit, unit: Unit) -> State:
    course, gradebook, first = visit.course, visit.gradebook, unit.first_sitting.name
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
