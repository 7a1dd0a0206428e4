"""One student's page: their attempts, extensions, marks set by hand and log."""

import io
import zipfile
from dataclasses import dataclass

from tornado.web import HTTPError

from course.base.errors import CourseError
from course.base.facts import Facts
from course.base.notes import Note
from course.desk.request import File, Reply, Request
from course.gradebook.changes import log_of
from course.gradebook.marks import read_fixed
from course.gradebook.rows import Row
from course.gradebook.standing import counting_rows, current_rows, sittings_of
from course.grading.submission import written_by_all
from course.intake.store import REPLACED
from course.notebook.student_cells import OwnCell, StudentCells
from course.notebook.unit import Unit
from course.pages.questions import Question, questions_of
from course.people.sender import RECORD
from course.term.answers import work_on
from course.term.decisions import Decisions, number_in
from course.term.forgetting import forget
from course.term.marking import Given, Marking, Standing


@dataclass(frozen=True)
class Scored:
    number: int
    question: Question
    standing: Standing
    work: list[OwnCell]

    @property
    def score(self) -> float:
        given = self.standing.given.score
        return self.standing.auto or 0.0 if given is None else given


def scored_work(request: Request, unit: Unit, student: str, written: StudentCells) -> list[Scored]:
    return [
        Scored(number, question, standing, work_on(question, written))
        for number, question in enumerate(questions_of(unit), 1)
        if (standing := Marking(request.gradebook, unit, question).standings(student).get(student))
    ]


def show(request: Request) -> Reply:
    student, course, gradebook = request.student(), request.course, request.gradebook
    units = []
    for unit in request.units():
        rows = counting_rows(course, gradebook, unit)
        counting = next(row for row in rows if row.student == student)
        sittings = sittings_of(gradebook, unit)
        attempts = (
            [(unit, counting)]
            if len(sittings) == 1
            else [
                (sitting, row)
                for sitting in sittings
                for row in current_rows(course, gradebook, sitting)
                if row.student == student
            ]
        )
        is_begun = any(row.status != "missing" for row in rows)
        units.append((counting, is_begun, [_attempt(request, *attempt) for attempt in attempts]))
    return request.page(
        "student.html",
        id=student,
        email=gradebook.find_student(student).email,
        group=Facts(gradebook, "group").get(student) or "",
        units=units,
        log=log_of(gradebook, student)[::-1],
    )


def submission(request: Request, name: str) -> Reply:
    student = request.student()
    if not (folder := request.course.submissions(request.desk.unit(name).name).get(student)):
        raise HTTPError(404)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", strict_timestamps=False) as archive:
        for path in folder.rglob("*"):
            if path.is_file() and not path.is_symlink() and path.name != RECORD:
                archive.write(path, path.relative_to(folder))
    return File(buffer.getvalue(), f"{student} - {name}.zip")


def decide(request: Request, name: str, action: str) -> Reply:
    student = request.student()
    with request.locked() as gradebook:
        decisions = Decisions(request.course, gradebook, request.desk.unit(name))
        if action == "prorroga":
            return request.done(decisions.extend(student, request["dias"] or "0"))
        if action == "nota":
            return request.done(decisions.fix(student, request["nota"], request["motivo"]))
        return request.done(decisions.accept(student))


def set_points(request: Request, name: str, number: str) -> Reply:
    unit, student = request.desk.unit(name), request.student()
    marking = Marking(request.gradebook, unit, request.question(unit, number))
    score = number_in(request["puntos"], marking.question.points) if request["puntos"] else None
    now = marking.standings(student).get(student)
    marking.give(
        {student: request["version"]}, Given(score, None, now.given.comment if now else "")
    )
    return request.done(Note("saved"))


def set_group(request: Request) -> Reply:
    Facts(request.gradebook, "group").set(request["grupo"][:100] or None, request.student())
    request.gradebook.db.commit()
    return request.done(Note("saved"))


def erase(request: Request) -> Reply:
    if not request["seguro"]:
        raise CourseError(Note("not_confirmed"))
    with request.locked() as gradebook:
        left = [
            str(path.relative_to(request.course.root))
            for path in forget(request.course, gradebook, request.student())
        ]
    return request.done(
        Note("erased"), *[Note("still_named", files=left)] * bool(left), go="/notas"
    )


def _attempt(request: Request, sitting: Unit, row: Row) -> dict[str, object]:
    student, course = row.student, request.course
    has_work = (course.submitted / student / sitting.name).is_dir()
    written = written_by_all(course, request.gradebook, sitting, student) if has_work else {}
    return {
        "unit": sitting,
        "row": row,
        "has_work": has_work,
        "earlier": len(list((course.submitted / REPLACED / student / sitting.name).glob("*/"))),
        "scored": scored_work(request, sitting, student, written.get(student, StudentCells([])))
        if has_work
        else [],
        "extension": Facts(request.gradebook, "extension", sitting.name).get(row.team or student),
        "fixed": read_fixed(request.gradebook, sitting.name).get(student),
    }
