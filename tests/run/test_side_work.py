"""What worked for a student who ran the cells in another order."""

import pytest

from tests.run.notebooks import check, flagged, student, teacher, told


def answer(source):
    cell = student(source)
    cell.metadata["nbgrader"] = {"solution": True, "grade_id": "answer"}
    return cell


@pytest.mark.parametrize(
    ("before", "code", "after", "points", "blamed"),
    [
        ("rain = [0]", "total = sum(rain)", "", 0, "rain"),
        ("sum = 0", "total = sum(rain)", "", 0, "sum"),
        ("", "total = sum(rain)", "total = 7", 0, "total"),
        ("", "rain.sort()\ntotal = sum(rain)", "", 0, "rain"),
        ("rain = [2, 2]", "total = sum(rain)", "", 1, None),
        ("np.sort(rain)", "total = np.prod(rain)", "", 0, None),
        ("other = 1\nrain.count(1)", "total = 0 * len(rain)", "other = 2", 0, None),
    ],
)
def test_side_work_that_spoils_an_answer_needs_review(run, before, code, after, points, blamed):
    outcome = run(
        teacher("import numpy as np\nrain = [3, 1]"),
        student(before),
        answer(code),
        student(after),
        check("test", "assert total == 4 and rain[0] == 3"),
        answers=["total"],
    )
    assert outcome.points == {"test": points}
    assert flagged(outcome) == bool(blamed)
    assert not blamed or f"changed `{blamed}`" in told(outcome)


def test_a_trial_call_above_its_function_costs_nothing(run):
    code = "result = double(2)\nprint(result)\ndef double(x): return 2 * x"
    outcome = run(answer(code), check("test", "assert double(3) == 6"), answers=["double"])
    assert outcome.points == {"test": 1}
    assert "not defined yet" in told(outcome)
    assert not flagged(outcome)


@pytest.mark.parametrize(
    ("restart", "noted"), [("%reset -f", False), ("get_ipython().kernel.do_shutdown(True)", True)]
)
def test_restarting_the_kernel_costs_nothing(run, restart, noted):
    outcome = run(
        teacher("import math, time"),
        student(restart),
        answer("time.sleep(0.2)\nroot = math.sqrt(4)"),
        check("test", "assert root == 2"),
        answers=["root"],
    )
    assert outcome.points == {"test": 1}
    assert ("Restarts the kernel" in told(outcome)) == noted
    assert not flagged(outcome)


def test_a_model_on_their_own_disk_is_pointed_out_through_a_check(run):
    outcome = run(
        teacher("import helpers"),
        answer("def load(): raise ValueError('File not found: filepath=C:/red.keras')"),
        check("test", "@helpers.comprobar('1.A')\ndef _(prueba): prueba.llamar(load)"),
        answers=["load"],
    )
    assert outcome.points == {"test": 0}
    assert "C:/red.keras" in told(outcome)
    assert flagged(outcome)
