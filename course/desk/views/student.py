"""One student's page: their attempts, extensions, marks set by hand and log."""

import io
import zipfile
from dataclasses import dataclass

from tornado.web import HTTPError

from course.desk.visit import File, Reply, Visit
from course.gradebook.changes import log_of
from course.gradebook.marks import read_fixed
from course.gradebook.rows import Row
from course.gradebook.standing import counting_rows, current_rows, sittings_of
from course.grading.submission import written_by_all
from course.intake.store import REPLACED
from course.model.errors import CourseError
from course.model.facts import Facts
from course.model.notes import Note
from course.model.unit import Unit
from course.model.written import OwnCell, Written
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


def scored_work(visit: Visit, unit: Unit, student: str, written: Written) -> list[Scored]:
    return [
        Scored(number, question, standing, work_on(question, written))
        for number, question in enumerate(questions_of(unit), 1)
        if (standing := Marking(visit.gradebook, unit, question).standings(student).get(student))
    ]


def show(visit: Visit) -> Reply:
    student, course, gradebook = visit.student(), visit.course, visit.gradebook
    units = []
    for unit in visit.units():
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
        units.append((counting, is_begun, [_attempt(visit, *attempt) for attempt in attempts]))
    return visit.page(
        "student.html",
        id=student,
        email=gradebook.find_student(student).email,
        group=Facts(gradebook, "group").get(student) or "",
        units=units,
        log=log_of(gradebook, student)[::-1],
    )


def submission(visit: Visit, name: str) -> Reply:
    student = visit.student()
    if not (folder := visit.course.submissions(visit.desk.unit(name).name).get(student)):
        raise HTTPError(404)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", strict_timestamps=False) as archive:
        for path in folder.rglob("*"):
            if path.is_file() and not path.is_symlink() and path.name != RECORD:
                archive.write(path, path.relative_to(folder))
    return File(buffer.getvalue(), f"{student} - {name}.zip")


def decide(visit: Visit, name: str, action: str) -> Reply:
    student = visit.student()
    with visit.locked() as gradebook:
        decisions = Decisions(visit.course, gradebook, visit.desk.unit(name))
        if action == "prorroga":
            return visit.done(decisions.extend(student, visit["dias"] or "0"))
        if action == "nota":
            return visit.done(decisions.fix(student, visit["nota"], visit["motivo"]))
        return visit.done(decisions.accept(student))


def set_points(visit: Visit, name: str, number: str) -> Reply:
    unit, student = visit.desk.unit(name), visit.student()
    marking = Marking(visit.gradebook, unit, visit.question(unit, number))
    score = number_in(visit["puntos"], marking.question.points) if visit["puntos"] else None
    now = marking.standings(student).get(student)
    marking.give({student: visit["version"]}, Given(score, None, now.given.comment if now else ""))
    return visit.done(Note("saved"))


def set_group(visit: Visit) -> Reply:
    Facts(visit.gradebook, "group").set(visit["grupo"][:100] or None, visit.student())
    visit.gradebook.db.commit()
    return visit.done(Note("saved"))


def erase(visit: Visit) -> Reply:
    if not visit["seguro"]:
        raise CourseError(Note("not_confirmed"))
    with visit.locked() as gradebook:
        left = [
            str(path.relative_to(visit.course.root))
            for path in forget(visit.course, gradebook, visit.student())
        ]
    return visit.done(Note("erased"), *[Note("still_named", files=left)] * bool(left), go="/notas")


def _attempt(visit: Visit, sitting: Unit, row: Row) -> dict[str, object]:
    student, course = row.student, visit.course
    has_work = (course.submitted / student / sitting.name).is_dir()
    written = written_by_all(course, visit.gradebook, sitting, student) if has_work else {}
    return {
        "unit": sitting,
        "row": row,
        "has_work": has_work,
        "earlier": len(list((course.submitted / REPLACED / student / sitting.name).glob("*/"))),
        "scored": scored_work(visit, sitting, student, written.get(student, Written([])))
        if has_work
        else [],
        "extension": Facts(visit.gradebook, "extension", sitting.name).get(row.team or student),
        "fixed": read_fixed(visit.gradebook, sitting.name).get(student),
    }
