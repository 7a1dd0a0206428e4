"""Every unit's tests, tried in a real kernel on its model solution and on tests/answers/."""

import shutil

import pytest

from course.model import cells
from helpers.diagnosticos import citado_en
from tests.units.bench import ROOT, UNITS, Bench, catalogue_of, source_of
from tests.units.kernel import kernel_in


@pytest.fixture(
    scope="module",
    params=[pytest.param(unit, marks=pytest.mark.xdist_group(unit)) for unit in UNITS],
)
def unit(request):
    return request.param


@pytest.fixture(scope="module")
def bench(unit, tmp_path_factory):
    """The unit's own files and a copy of helpers, which is all that a student has."""
    folder = tmp_path_factory.mktemp(unit)
    shutil.copytree(ROOT / "source" / unit, folder, dirs_exist_ok=True)
    shutil.copytree(ROOT / "helpers", folder / "helpers")
    with kernel_in(folder) as kernel:
        kernel.run("import sys; sys.modules.update(course=None, nbgrader=None)")
        yield Bench(kernel, source_of(unit))


def diagnoses(failures):
    return {found.nombre for message in failures.values() if (found := citado_en(message))}


def test_the_solved_notebook_runs_clean(unit, bench):
    assert {cell: ran.message for cell, ran in bench.solved.items() if ran.error} == {}
    tests = [cell.id for cell in source_of(unit).cells if cells.is_test(cell)]
    assert [bench.solved[test].stderr for test in tests] == [""] * len(tests)
    assert "✗" not in bench.solved["resumen_final"].stdout
    assert "○" not in bench.solved["resumen_final"].stdout


def test_right_answers_keep_every_point(unit, bench, subtests):
    for answer in catalogue_of(unit)["right"]:
        with subtests.test(f"{answer['cell']}: {answer['about']}"):
            assert bench.failures(answer["cell"], answer["code"]) == {}


def test_wrong_answers_lose_points_and_are_diagnosed(unit, bench, subtests):
    for answer in catalogue_of(unit)["wrong"]:
        with subtests.test(f"{answer['cell']}: {answer['about']}"):
            failures = bench.failures(answer["cell"], answer["code"])
            assert failures
            assert not set(answer.get("keeps", [])) & set(failures), failures
            if "diagnosis" in answer:
                assert answer["diagnosis"] in diagnoses(failures), failures
            if "diagnosis" in answer and not answer.get("hidden_only"):
                visible = bench.failures(answer["cell"], answer["code"], visible_only=True)
                assert answer["diagnosis"] in diagnoses(visible), visible


def test_a_missing_answer_costs_no_later_exercise(bench, subtests):
    for answer in bench.answers:
        for later in bench.later_answers_that_use(answer):
            with subtests.test(f"{later} without {answer}"):
                assert bench.failures(answer, "", of=later) == {}
