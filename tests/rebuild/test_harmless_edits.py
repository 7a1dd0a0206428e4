import copy
import random

import nbformat
import pytest

from course.notebook import cells
from course.rebuild import rebuild
from tests.rebuild.edits import mangle, solved
from tests.rebuild.masters import every_master

each_master = pytest.mark.parametrize("master", every_master(), ids=lambda master: master.name)


def what_runs(notebook):
    """Every cell, but for scratch work and the answers' headings."""
    return [
        (
            cell.cell_type,
            cell.metadata.get("nbgrader"),
            cell.metadata.get("tags"),
            cells.origin(cell),
            [line for line in cell.source.strip().split("\n") if "# Respuesta" not in line],
        )
        for cell in notebook.cells
        if "borrador" not in cell.source or cells.origin(cell) == "teacher"
    ]


@each_master
def test_an_untouched_release_becomes_the_master(master):
    rebuilt = rebuild(master, master.released)
    assert rebuilt.notes == []
    assert [c.source for c in rebuilt.notebook.cells] == [c.source for c in master.graded.cells]
    assert {cells.origin(cell) for cell in rebuilt.notebook.cells} == {"teacher"}


@each_master
def test_a_solved_release_keeps_its_answers_and_gains_the_hidden_tests(master):
    submitted = solved(master)
    before = copy.deepcopy((vars(master), submitted))
    rebuilt = rebuild(master, submitted)
    assert rebuilt.notes == []
    assert (vars(master), submitted) == before
    trio = zip(rebuilt.notebook.cells, master.graded.cells, submitted.cells, strict=True)
    for cell, graded, sent in trio:
        expected = (
            (sent.source, "student") if cells.is_answer(graded) else (graded.source, "teacher")
        )
        assert (cell.source, cells.origin(cell)) == expected


@each_master
def test_no_mix_of_harmless_edits_changes_what_runs(master):
    answers = [cells.grade_id(cell) for cell in master.graded.cells if cells.is_answer(cell)]
    first = len(master.graded.cells) * 100  # Each master meets other mixes.
    for seed in range(first, first + (40 if len(master.graded.cells) < 30 else 12)):
        left_blank = random.Random(seed).sample(answers, seed % 3)
        original = solved(master, left_blank)
        mangled, edits = mangle(original, master, seed)
        rebuilt = rebuild(master, mangled).notebook
        assert what_runs(rebuilt) == what_runs(rebuild(master, original).notebook), (seed, edits)
        assert len({cell.id for cell in rebuilt.cells}) == len(rebuilt.cells)
        assert (rebuilt.nbformat, rebuilt.nbformat_minor) == (4, 5)
        nbformat.validate(rebuilt)
