"""Which plain cells are taken for stubs, and what is graded of them."""

import copy

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from course.intake.recognise import likeness
from course.notebook import cells
from course.notebook.open_cells import tests_of_open_cells as without_model
from course.rebuild import find_work, rebuild
from tests.rebuild.masters import every_master, graded_cell, unit_of
from tests.rebuild.plain_stubs import EXERCISES

ANSWER = "def doble(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"


def master_of(*sources, test):
    """ANSWER is tagged as a solution, and the other sources are plain."""
    body = [
        graded_cell(new_code_cell, "doble", source, solution=True)
        if source == ANSWER
        else new_code_cell(source)
        for source in sources
    ]
    last = graded_cell(new_code_cell, "test", test, grade=True, points=1)
    return unit_of([*body, last]).masters[0]


def open_cells(master):
    return [cell.source for cell in master.source.cells if cells.is_open(cell)]


def test_assignments_with_tagged_answers_have_no_open_cell():
    assert [source for master in every_master() for source in open_cells(master)] == []


@pytest.mark.parametrize("stub", ["n = None", "n = ...", "# Define n.", "n = "])
def test_beside_a_tagged_answer_only_the_unfinished_cell_is_open(stub):
    master = master_of("datos = 6", ANSWER, stub, test="assert doble(n) == datos")
    assert open_cells(master) == [stub]
    assert without_model(master.source) == {"test"}


def test_a_finished_cell_between_an_answer_and_its_test_stays_the_teachers():
    master = master_of(ANSWER, "seis = doble(3)", test="assert seis == 6")
    assert open_cells(master) == []
    assert without_model(master.source) == set()


def test_a_helpers_stub_does_not_replace_theirs_when_ids_are_lost():
    master = master_of("def por(a, b):\n    pass", "def f(x):\n    pass", test="assert f(3) == 6")
    sources = [
        "def por(a, b):\n    return sum(a for _ in range(b))",
        "def f(x):\n    return por(x, 2)",
        "assert f(3) == 6",
    ]
    work = copy.deepcopy(master.released)
    work.cells = [new_code_cell(source) for source in sources]
    assert [cell.source for cell in rebuild(master, work).notebook.cells] == sources


def test_of_two_copies_the_one_with_an_open_cell_filled_in_is_graded(tmp_path):
    test = graded_cell(new_code_cell, "test", "assert n == 6", grade=True, points=1)
    unit = unit_of([new_code_cell("n = None"), test], name="tarea")
    notebook = copy.deepcopy(unit.masters[0].released)
    notebook.cells.append(new_code_cell("print('Sin hacer')"))
    nbformat.write(notebook, tmp_path / "tarea.ipynb")
    notebook.cells[0].source = "n = 6"
    nbformat.write(notebook, tmp_path / "hecha.ipynb")
    assert find_work(tmp_path, unit).file_names == ["hecha.ipynb"]


def test_a_scratch_cell_does_not_replace_an_open_cell_that_was_left_alone():
    master = master_of("datos = [1, 2]", "total = 0", test="assert total == sum(datos)")
    work = copy.deepcopy(master.released)
    work.cells[1].source = "total = sum(datos)"
    work.cells.append(new_code_cell("datos = []"))
    rebuilt = rebuild(master, work)
    assert [cell.source for cell in rebuilt.notebook.cells] == [cell.source for cell in work.cells]
    assert rebuilt.notes == []


@pytest.mark.parametrize("name", EXERCISES)
def test_a_lone_exercise_is_recognised_and_kept_without_any_metadata(name):
    exercise = EXERCISES[name]
    master, work = master_of(exercise.stub, test=exercise.test), new_code_cell(exercise.right)
    notebook = copy.deepcopy(master.released)
    notebook.cells = [work, new_code_cell(exercise.test)]
    rebuilt = rebuild(master, notebook)
    assert likeness(master, notebook).is_certain
    assert [cell.source for cell in rebuilt.notebook.cells] == [exercise.right, exercise.test]
    assert not any(note.needs_review for note in rebuilt.notes)
