"""In a plain assignment of few exercises, one long way round that two share is a copy."""

import textwrap
from functools import cache
from random import Random

import pytest
from nbformat.v4 import new_code_cell

from course.copies import Author, find_copies
from course.notebook.student_cells import OwnCell, StudentCells
from tests.copies.roundabout import CONVENTIONAL, EXERCISES
from tests.rebuild.masters import graded_cell, unit_of

ALL = EXERCISES | CONVENTIONAL
sizes = pytest.mark.parametrize("size", [5, 10, 20, 40])


def answer(name, body):
    return f"{ALL[name].head}\n{textwrap.indent(body, '    ')}"


@cache
def assignment(names, is_tagged):
    body = []
    for name in names:
        model = answer(name, f"### BEGIN SOLUTION\n{ALL[name].usual[0]}\n### END SOLUTION")
        tagged = graded_cell(new_code_cell, name, model, solution=True)
        body += [
            tagged if is_tagged else new_code_cell(answer(name, "pass")),
            graded_cell(new_code_cell, f"test_{name}", f"assert {name}", grade=True, points=1),
        ]
    return unit_of(body)


def listed(names, size, shared=None, is_tagged=True, sharers=2):
    """The first students share the long answer to `shared`, but for its disguise."""
    random = Random(size)
    bodies = [{name: random.choice(ALL[name].usual) for name in names} for _ in range(size)]
    if shared:
        for own in bodies[:sharers]:
            own[shared] = ALL[shared].roundabout
        for old, new in ALL[shared].disguise.items():
            bodies[1][shared] = bodies[1][shared].replace(old, new)
    authors = []
    for number, own in enumerate(bodies):
        cells = [OwnCell("", n if is_tagged else "", "code", answer(n, own[n])) for n in names]
        authors.append(Author(f"{number:02}", f"Muestra {number}", StudentCells(cells)))
    return [match.students for match in find_copies(assignment(names, is_tagged), authors)]


@sizes
@pytest.mark.parametrize("is_tagged", [True, False])
@pytest.mark.parametrize("name", EXERCISES)
def test_a_shared_roundabout_answer_is_a_copy(name, size, is_tagged):
    assert listed((name,), size, name, is_tagged) == [("00", "01")]
    assert listed(tuple(EXERCISES), size, name, is_tagged) == [("00", "01")]


def test_a_few_with_one_long_way_are_a_ring_and_many_a_convention():
    assert listed(("media",), 20, "media", sharers=3) == [("00", "02"), ("00", "01"), ("01", "02")]
    assert listed(("media",), 40, "media", sharers=8) == []


@sizes
def test_short_usual_answers_are_not_listed(size):
    assert listed(tuple(EXERCISES), size) == []


@sizes
@pytest.mark.parametrize("name", CONVENTIONAL)
def test_a_long_conventional_answer_is_not_listed(name, size):
    assert listed((name,), size, name) == []
