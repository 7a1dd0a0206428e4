"""A lesson's cells run once for a class, wherever that cannot change what a student gets."""

import pytest

from course.run.host.runner import Runner
from tests.run.notebooks import check, job, printed, student, teacher

SET_UP = """
    import os, random, sys, time
    import matplotlib.pyplot as plt, numpy as np
    data, n, rng = np.arange(4), 2, np.random.default_rng(0)
    def slowly(value):
        start = time.process_time()
        while time.process_time() - start < 0.03: pass
        return value
    """


def second_of_a_class(runner, lesson, before="pass", after="pass", test="print(result)"):
    """Whether the lesson cell was run once for the class, and what the test printed."""
    cells = [teacher(SET_UP), student(before), teacher(f"{lesson}\nprint(os.getpid())")]
    cells += [student(f"{after}\nprint(os.getpid())"), check("a", test)]
    work = job(*cells, answers=["f", "k"], files={f"{hash((lesson, before, after))}": b""})
    alone, shared = (runner.run_one(work) for _ in range(2))
    assert alone.points == shared.points == {"a": 1}
    assert printed(alone.notebook.cells[-1]) == printed(shared.notebook.cells[-1])
    pids = {printed(cell).split()[-1] for cell in shared.notebook.cells[2:4]}
    return len(pids) == 2, shared


@pytest.mark.parametrize(
    ("lesson", "before"),
    [
        ("result = slowly(data.sum() * n)", "pass"),
        ("result = slowly(np.random.default_rng().random())", "pass"),
        ("result = slowly(data.sum() * n)", "data = n = 'their own'"),
        ("import math\nclass Box: pi = math.pi\nbox = slowly(Box())\nresult = box.pi", "pass"),
        ("figure, axes = plt.subplots()\nresult = slowly(1)\nplt.show()", "def f(axes): axes.x"),
    ],
)
def test_what_is_the_same_for_everyone_is_handed_on(runner, lesson, before):
    is_shared, outcome = second_of_a_class(runner, lesson, before)
    assert is_shared
    pictures = [o for o in outcome.notebook.cells[2].outputs if "image/png" in o.get("data", {})]
    assert len(pictures) == ("plt" in lesson)


@pytest.mark.parametrize(
    ("lesson", "before", "after"),
    [
        ("result = slowly(data.sum())", "def f(x): x[0] = 9\nf(data)", "pass"),
        ("result = slowly(k)", "k = 3", "pass"),
        ("try: result = slowly(k)\nexcept NameError: result = slowly(0)", "k = 3", "pass"),
        ("result = slowly(globals().get('other'))", "other = 3", "pass"),
        ("result = slowly(random.random())", "pass", "pass"),
        ("result = slowly(rng.random())", "pass", "pass"),
        ("result = slowly(os.listdir())", "open('mine', 'w')", "pass"),
        ("result = slowly(open('out', 'w').write('x'))", "pass", "open('out')"),
        ("sys.path.append('lib')\nresult = slowly(1)", "pass", "assert 'lib' in sys.path"),
        ("plt.rc('font', size=3)\nresult = slowly(1)", "pass", "pass"),
        ("figure, axes = plt.subplots()\nresult = slowly(1)", "pass", "axes.plot([1])"),
        ("g = lambda: 1\nresult = slowly(1)", "def f(): return g()", "f()"),
    ],
)
def test_anything_else_runs_for_each_student(runner, lesson, before, after):
    assert not second_of_a_class(runner, lesson, before, after)[0]


@pytest.mark.slow
def test_cold_kernels_take_the_results_too():
    with Runner(1, fork=False) as cold:
        assert second_of_a_class(cold, "result = slowly(data * n)")[0]
