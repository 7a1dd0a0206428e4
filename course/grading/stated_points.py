"""Where what a unit says of its points is not what its cells are worth."""

import math
import re
from collections.abc import Iterator

from course.notebook import cells
from course.notebook.master import Master
from course.notebook.unit import Unit
from course.pages.questions import outline_of, questions_of

_POINTS = r"(\d+(?:[.,]\d+)?) (?:punto|point)s?"
_OF_THE_UNIT = re.compile(rf"(?:unidad|cuaderno|tarea|práctica) vale {_POINTS}", re.IGNORECASE)
_OF_AN_EXERCISE = re.compile(rf"\({_POINTS}\)$")


def disagreements_in(unit: Unit) -> Iterator[str]:
    for master in unit.masters:
        yield from (f"{master.name}.ipynb: {found}" for found in _in_prose(master, unit))
    for question in questions_of(unit):
        if question.scheme and question.scheme.criteria:
            total = sum(criterion.points for criterion in question.scheme.criteria)
            if total < question.points - 1e-6:  # More is a choice of ways to earn it all.
                yield (
                    f"{question.notebook}.ipynb: the criteria of {question.name} add up to "
                    f"{total:g} of its {question.points:g} points."
                )


def _in_prose(master: Master, unit: Unit) -> Iterator[str]:
    worth = {m.name: sum(map(cells.points, m.released.cells)) for m in unit.masters}
    prose = "\n".join(cell.source for cell in master.released.cells if cell.cell_type == "markdown")
    for said in _OF_THE_UNIT.finditer(prose):
        if not (_is(said, worth[master.name]) or _is(said, sum(worth.values()))):
            yield f"it says «{said[0]}», but its cells are worth {worth[master.name]:g}."
    for exercise in outline_of(master)[1]:
        if (found := _OF_AN_EXERCISE.search(exercise.title)) and not _is(found, exercise.points):
            yield f"«{exercise.title}» is worth {exercise.points:g}."


def _is(said: re.Match[str], points: float) -> bool:
    return math.isclose(float(said[1].replace(",", ".")), points, abs_tol=0.005)
