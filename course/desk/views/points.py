"""One piece of work question by question, with a box for each one's points."""

from dataclasses import dataclass

from tornado.web import HTTPError

from course.base.folder import RESIT
from course.base.notes import Note
from course.base.numbers import number_in
from course.desk.piles import work_on
from course.desk.request import Reply, Request
from course.grading.submission import cells_by_folder
from course.marks.marking import MOST_CRITERIA, AnswerMark, MarkAndComment, Marking, answer_mark
from course.marks.result import Results
from course.notebook.student_cells import OwnCell, StudentCells
from course.notebook.unit import Unit
from course.pages.questions import Question, questions_of


@dataclass(frozen=True)
class Scored:
    number: int
    question: Question
    mark: AnswerMark
    work: list[OwnCell]

    @property
    def score(self) -> float:
        given = self.mark.given.score
        return self.mark.auto or 0.0 if given is None else given


def marking_of(request: Request, unit: Unit, question: Question) -> Marking:
    criteria = question.scheme.criteria if question.scheme else []
    return Marking(request.course, request.gradebook, unit, question.key, criteria)


def scored_work(results: Results, unit: Unit, folder: str, written: StudentCells) -> list[Scored]:
    place = unit.name, folder
    if (
        folder not in results.of_works(unit.name)
        or results.of_works(unit.name)[folder].earned is None
    ):
        return []
    submission, grading = results.record.submissions[place], results.works.gradings.get(place)
    rubrics, scored = results.in_force.rubrics[unit.name.removesuffix(RESIT)], []
    for number, question in enumerate(questions_of(unit), 1):
        if (key := question.key) in submission.cells:
            own = question.scheme.criteria[:MOST_CRITERIA] if question.scheme else []
            manual = results.in_force.manual_marks.get(place, {}).get(key)
            mark = answer_mark(
                key, question.points, rubrics.get(key, own), submission, grading, manual
            )
            scored.append(Scored(number, question, mark, work_on(question, written)))
    return scored


def show(request: Request, name: str) -> Reply:
    unit, folder = request.unit(name), request["carpeta"]
    results = request.read(unit)
    written = cells_by_folder(request.course, results, unit, folder).get(folder, StudentCells([]))
    if not (scored := scored_work(results, unit, folder, written)):
        raise HTTPError(404)
    return {"html": request.page("points.html", unit=name, folder=folder, scored=scored)}


def save(request: Request, name: str) -> Reply:
    unit = request.unit(name)
    with request.changing(unit) as change:
        add_typed_points(request, unit, request["carpeta"])
    return request.done(Note("saved"), change=change)


def add_typed_points(request: Request, unit: Unit, folder: str) -> None:
    """Within a change, those of the form's boxes that no longer hold what they showed."""
    for number, question in enumerate(questions_of(unit), 1):
        if f"puntos-{number}" not in request.fields:
            continue
        typed, shown = request[f"puntos-{number}"], request[f"antes-{number}"]
        score = number_in(typed, question.points) if typed else None
        if score != (number_in(shown, float("inf")) if shown else None):
            marking = marking_of(request, unit, question)
            now = marking.marks(folder).get(folder)
            given = MarkAndComment(score, None, now.given.comment if now else "")
            marking.add({folder: request[f"version-{number}"]}, given)
