"""A problem as it is shown and marked, alike on the site, in Moodle and on paper."""

import base64
import io
import math
from dataclasses import dataclass
from inspect import cleandoc

from markupsafe import Markup
from matplotlib import style
from matplotlib.figure import Figure

from course.base.errors import CourseError
from course.base.notes import Note
from course.pages.markdown import render_statement
from course.problems.family import PROPORTION, Family, Form, Problem
from course.problems.faults import blaming
from helpers.diagnosticos import Diagnostico


@dataclass(frozen=True)
class Mistake:
    value: str
    tolerance: float
    misconception: Diagnostico


@dataclass(frozen=True)
class Variant:
    statement: Markup
    figure: str  # A PNG in base 64, or nothing.
    form: Form
    answer: str
    mistakes: list[Mistake]
    solution: Markup


@dataclass(frozen=True)
class Question:
    family: Family
    variants: list[Variant]

    @property
    def misconceptions(self) -> list[Diagnostico]:
        return list(dict.fromkeys(m.misconception for v in self.variants for m in v.mistakes))


def variant_of(family: Family, problem: Problem) -> Variant:
    with blaming(family.file):
        if not math.isfinite(problem.answer):
            raise ValueError(f"answer = {problem.answer}")
        answer = problem.form.written(problem.answer)
        steps = [problem.steps] if isinstance(problem.steps, str) else problem.steps
        solution = "".join(f"1. {step}\n" for step in steps) + f"\nRespuesta: **{answer}**"
        return Variant(
            Markup(render_statement(cleandoc(problem.statement))),
            _picture(problem),
            problem.form,
            answer,
            _mistakes(family, problem),
            Markup(render_statement(solution)),
        )


def _mistakes(family: Family, problem: Problem) -> list[Mistake]:
    form, mistakes = problem.form, []
    for key, value in problem.mistakes.items():
        if (name := key.partition(":")[0]) not in family.misconceptions:
            raise CourseError(Note("family_mistake", file=family.file, name=name, unit=family.unit))
        mistakes.append(Mistake(form.written(value), form.tolerance, family.misconceptions[name]))
    if form == PROPORTION and (percent := round(100 * problem.answer, 1)) > 2:
        mistakes.append(Mistake(f"{percent:g}", 0.5, family.misconceptions["porcentaje"]))
    return mistakes


def _picture(problem: Problem) -> str:
    if problem.figure is None:
        return ""
    with style.context("default"):  # The teacher's matplotlibrc must not change an exam.
        figure, png = Figure(figsize=(3.8, 3.6), dpi=130), io.BytesIO()
        figure.subplots_adjust(left=0.16, bottom=0.14, right=0.96, top=0.96)
        problem.figure(figure.subplots())
        figure.savefig(png, format="png", metadata={"Software": None})
    return base64.b64encode(png.getvalue()).decode()
