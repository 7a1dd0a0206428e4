"""What worked for a student who ran the cells in another order."""

import pytest

from tests.run.notebooks import answer, check, flagged, student, teacher, told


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
    assert not blamed or f"Changed `{blamed}`" in told(outcome)


def test_a_trial_call_above_its_function_costs_nothing(run):
    code = "result = double(2)\nprint(result)\ndef double(x): return 2 * x"
    outcome = run(answer(code), check("test", "assert double(3) == 6"), answers=["double"])
    assert outcome.points == {"test": 1}
    assert "Skipped a line that fails here: NameError" in told(outcome)
    assert not flagged(outcome)


@pytest.mark.parametrize("restart", ["%reset -f", "get_ipython().kernel.do_shutdown(True)"])
def test_restarting_the_kernel_costs_nothing(run, restart):
    outcome = run(
        teacher("import math, time"),
        student(restart),
        answer("time.sleep(0.2)\nroot = math.sqrt(4)"),
        check("test", "assert root == 2"),
        answers=["root"],
    )
    assert outcome.points == {"test": 1}
    assert not flagged(outcome)
