"""Which assignment is likely to be each unit's, for the teacher to confirm."""

import re
from collections.abc import Collection, Mapping

from course.base.folder import RESIT
from course.moodle.service.courses import Assignment
from course.people.names import parts_of, plain

_IS_RESIT = re.compile(r"recupera|\brecu\b|extraordinari|\bresit|\bretake")
_SHORTEST_WORD = 5
_IN_ANY_NAME = {"unidad", "tarea", "practica", "cuaderno", "entrega"}


def likely_pairs(titles: Mapping[str, str], assignments: Collection[Assignment]) -> dict[str, int]:
    """By sitting, where it and an assignment fit each other best. `titles` is by unit."""
    fits = {
        (unit + RESIT if _IS_RESIT.search(plain(one.name)) else unit, one.id): _fit(
            unit, title, one
        )
        for unit, title in titles.items()
        for one in assignments
    }
    return {
        sitting: id
        for (sitting, id), fit in fits.items()
        if fit > max(_rivals(fits, sitting, id), default=0)
    }


def _rivals(fits: Mapping[tuple[str, int], int], sitting: str, id: int) -> list[int]:
    return [fit for (s, i), fit in fits.items() if (s == sitting) != (i == id)]


def _fit(unit: str, title: str, assignment: Assignment) -> int:
    has_handout = any(name.startswith(unit) for name in assignment.attachments)
    number = _first_number(unit)
    has_number = number is not None and number == _first_number(assignment.name)
    shared = set(parts_of(f"{unit} {title}")) & set(parts_of(assignment.name)) - _IN_ANY_NAME
    return 10 * has_handout + 2 * has_number + sum(len(word) >= _SHORTEST_WORD for word in shared)


def _first_number(name: str) -> int | None:
    return int(found[0]) if (found := re.search("[0-9]{1,9}", name)) else None
