"""One written question across the class."""

import json
import secrets
from dataclasses import asdict

from tornado.web import HTTPError

from course.base.errors import CourseError
from course.base.notes import Note
from course.desk.request import Reply, Request
from course.gradebook.marks import read_left_out
from course.grading.submission import written_by_all
from course.notebook.rubric import Criterion
from course.pages.markdown import pictures_named_in, render_answer
from course.pages.questions import questions_of
from course.term.answers import Pile, piles_of
from course.term.decisions import number_in
from course.term.marking import MOST_CRITERIA, Given, Marking, Standing


def show(request: Request, name: str, number: str) -> Reply:
    marking = _marking(request, name, number)
    question, unit = marking.question, marking.unit
    left_out, rubric = read_left_out(request.gradebook, name), marking.rubric()
    return request.page(
        "marking.html",
        unit=unit,
        number=int(number),
        question=question,
        pictures=pictures_named_in(question.exercise.statement + question.model_answer, unit.files),
        written={
            n: q for n, q in enumerate(questions_of(unit), 1) if q.scheme and q.key not in left_out
        },
        left_out=left_out.get(question.key),
        rubric=rubric,
        rubric_version=marking.rubric_version(),
        spare_rows=min(3, MOST_CRITERIA - len(rubric)),
        data=answers(request, name, number),
    )


def answers(request: Request, name: str, number: str) -> Reply:
    marking = _marking(request, name, number)
    piles, blank, unseen = piles_of(
        marking, written_by_all(request.course, request.gradebook, marking.unit)
    )
    return {
        "points": marking.question.points,
        "rubric": marking.rubric_version(),
        "criteria": {criterion.id: criterion.points for criterion in marking.rubric()},
        "blank": blank,
        "unseen": unseen,
        "piles": [_pile(request, pile) for pile in piles],
    }


def give(request: Request, name: str, number: str) -> Reply:
    marking = _marking(request, name, number)
    try:
        seen, ticks = dict(json.loads(request["seen"])), json.loads(request["ticks"] or "null")
        ticks = None if ticks is None else dict(ticks)
    except (ValueError, TypeError) as error:
        raise HTTPError(400) from error
    score = number_in(request["score"], marking.question.points) if request["score"] else None
    return _standing(
        marking.give(seen, Given(score, ticks, request["comment"].replace("\r\n", "\n")))
    )


def set_rubric(request: Request, name: str, number: str) -> Reply:
    marking, rubric = _marking(request, name, number), []
    columns = (request.fields.get(field, []) for field in ("criterio", "puntos", "texto"))
    for id, typed, text in zip(*columns, strict=False):
        if typed and not text:
            raise CourseError(Note("criterion_without_text"))
        if text:
            points = number_in(typed, marking.question.points)
            rubric.append(Criterion(id or secrets.token_hex(4), points, " ".join(text.split())))
    if len(rubric) > MOST_CRITERIA:
        raise CourseError(Note("too_many_criteria", most=MOST_CRITERIA))
    marking.set_rubric(request["version"], rubric)
    return request.done(Note("rubric_edited"))


def _marking(request: Request, name: str, number: str) -> Marking:
    unit = request.desk.unit(name)
    if not (question := request.question(unit, number)).scheme:
        raise HTTPError(404)
    return Marking(request.gradebook, unit, question)


def _pile(request: Request, pile: Pile) -> dict[str, object]:
    parts = [
        (f"````python\n{c.text}\n````" if c.kind == "code" else c.text, c.pictures)
        for c in pile.cells
    ]
    return _standing(pile.standings) | {
        "html": "".join(render_answer(*part) for part in parts),
        "choice": pile.choice,
        "choiceIsRight": pile.choice_is_right,
        "names": {student: request.names.get(student, student) for student in pile.standings},
    }


def _standing(standings: dict[str, Standing]) -> dict[str, object]:
    any_one = next(iter(standings.values()), None) or Standing(Given(), False, None, "")
    seen = {student: standing.version for student, standing in standings.items()}
    return {"given": asdict(any_one.given), "pending": any_one.pending, "seen": seen}
