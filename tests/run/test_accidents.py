"""Loops, crashes, and what only works on the student's own machine."""

import os
import subprocess
import sys

import pytest

from course.run import limits
from course.run.host.runner import Runner
from tests.run.notebooks import (
    answer,
    check,
    errors,
    flagged,
    job,
    judged,
    printed,
    student,
    teacher,
    told,
)

STUBBORN = (
    "while True:\n    try:\n        while True: time.sleep(0.01)\n    except BaseException: pass"
)
ACCIDENTS = {
    "loop": ("while True: pass", "limit of"),
    "stubborn loop": (STUBBORN, "limit of"),
    "sleep": ("time.sleep(1000)", "limit of"),
    "exit": ("os._exit(0)", "Crashed"),
    "segfault": ("faulthandler._sigsegv()", "Crashed"),
    "one allocation": ("bytearray(10**11)", "memory"),
}


def three_exercises(second, by_judge=False):
    return (
        teacher("import faulthandler, helpers, os, time"),
        student("first = 1"),
        check("before", "assert first == 1"),
        student(second),
        judged("accident", "prueba.llamar(second).debe_ser(2)")
        if by_judge
        else check("accident", "assert second() == 2"),
        student("third = first + 2"),
        judged("after", "prueba.valor('third', third).debe_ser(3)"),
    )


@pytest.mark.parametrize("in_test", [False, "plain", "judged"])
@pytest.mark.parametrize("accident", ACCIDENTS)
def test_an_accident_costs_that_exercise_alone(run, accident, in_test):
    code, note = ACCIDENTS[accident]
    if in_test:
        second = f"def second():\n    exec({code!r})\n    return 2"
    else:
        second = f"{code}\ndef second(): return 2"
    outcome = run(
        *three_exercises(second, in_test == "judged"), timeout=0.5 if note == "limit of" else 20
    )
    assert outcome.points == {"before": 1, "accident": 0, "after": 1}
    assert note in told(outcome)
    assert flagged(outcome) == (not in_test or note == "Crashed")
    assert errors(outcome.notebook.cells[4 if in_test else 3])


@pytest.mark.skipif(sys.platform != "linux", reason="Fills 2 GB")
def test_memory_that_creeps_up_is_given_back(run):
    outcome = run(*three_exercises("hoard = []\nwhile True: hoard.append(b'x' * 10**7)"))
    assert outcome.points == {"before": 1, "accident": 0, "after": 1}
    assert "memory" in told(outcome)


@pytest.mark.parametrize("timeout", [0, -1])
def test_nbgraders_way_of_setting_no_limit(run, timeout):
    assert run(check("a", "import time\ntime.sleep(0.4)"), timeout=timeout).points == {"a": 1}


def test_what_came_before_a_crash_stays_and_is_shown_once(run):
    outcome = run(
        student("print('once')\nopen('log', 'a').write('x')"),
        student("import os\nkept = 1\nos._exit(1)\nlost = 1"),
        student("os._exit(1)"),
        check("a", "assert kept and 'lost' not in globals() and open('log').read() == 'x'"),
    )
    assert outcome.points == {"a": 1}
    assert printed(outcome.notebook.cells[0]) == "once\n"


def test_a_loop_is_not_run_again_after_a_later_crash(run):
    outcome = run(
        student("turns = 0\nwhile True: turns += 1"),
        student("import os\nos._exit(1)"),
        check("a", "assert turns == 0"),
        timeout=0.3,
    )
    assert outcome.points == {"a": 1}


def test_a_crash_that_may_be_another_cells_fault_goes_to_review(run):
    outcome = run(
        student(
            """
            import os, threading, time
            bomb = threading.Event()
            threading.Thread(target=lambda: bomb.wait() and os._exit(1)).start()
            """
        ),
        check("innocent", "bomb.set()\ntime.sleep(5)"),
    )
    assert outcome.points == {"innocent": 0}
    assert flagged(outcome)


def test_endless_crashes_are_left_to_the_teacher(run, monkeypatch):
    monkeypatch.setattr(limits, "LOST_CELLS", 2)
    outcome = run(*(student("import os; os._exit(1)") for _ in range(3)), check("a", "pass"))
    assert outcome.points == {"a": 0}
    assert flagged(outcome)


@pytest.mark.skipif(sys.platform != "linux", reason="Pins processes to a core")
def test_waiting_for_a_core_is_not_charged():
    work = """
        import time
        start, began = time.process_time(), time.monotonic()
        while time.process_time() - start < 0.3: pass
        print(time.monotonic() - began)
        """
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    hogs = []
    try:
        with Runner(1) as pinned:
            list(pinned.run([job(student("pass"))]))
            spin = [sys.executable, "-c", "while True: pass"]
            hogs = [subprocess.Popen(spin, start_new_session=True) for _ in range(5)]
            (outcome,) = pinned.run([job(check("a", work), timeout=0.6)])
    finally:
        os.sched_setaffinity(0, cores)
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert outcome.points == {"a": 1}
    assert float(printed(outcome.notebook.cells[0])) > 0.6, "the core was not busy"


@pytest.mark.parametrize(
    ("lines", "note"),
    [
        ("from google.colab import drive\ndrive.mount('/content/drive')", "google"),
        ("!pip install seaborn", "Installs"),
        ("%pip install -q seaborn", "Installs"),
        ("name = input('¿Nombre?')\nprint(name)", "EOFError"),
        ("import getpass\ngetpass.getpass()", "EOFError"),
        ("import not_installed_here", "not_installed_here"),
        ("import pandas as pd\npd.read_csv('C:/Users/sample/datos.csv')", "datos.csv"),
        ("import os\nos.chdir('/content/drive/MyDrive/sample')", "MyDrive"),
        ("%tensorflow_version 2.x", "magic"),
        ("import sys\nsys.stdin.read()\nbreakpoint()\n!cat", ""),
        ("exit()", ""),
        ("import sys\nsys.stdout.close()\nsys.stderr = None", ""),
        ("import os\nos.fork()", ""),
    ],
)
def test_lines_for_another_machine_cost_a_right_answer_nothing(run, lines, note):
    outcome = run(student(f"{lines}\nanswer = 1"), check("a", "assert answer == 1"))
    assert outcome.points == {"a": 1}
    assert note in told(outcome)
    assert not flagged(outcome)


@pytest.mark.parametrize(
    "code",
    [
        "import absent\ndef f(): return absent.one",
        "def f():\n    import absent\n    return 1",
        "def f(): return int(open('/home/sample/absent.txt').read())",
        "def f(): return int(input())",
        "import numpy as np\ndef f(): return np.float_(1)",
        "def f(): return math.floor(1.5)  # Its import was deleted after it had run.",
    ],
)
@pytest.mark.parametrize(
    "test", ["assert f() == 1", "@helpers.comprobar('1')\ndef _(p):\n    p.llamar(f).debe_ser(1)"]
)
def test_when_they_cost_points_the_teacher_decides(run, code, test):
    outcome = run(teacher("import helpers"), student(code), check("a", test))
    assert outcome.points == {"a": 0}
    assert flagged(outcome)


def test_ordinary_mistakes_need_no_review(run):
    outcome = run(
        student("from google.colab import drive\ndrive.mount('/content/drive')"),
        answer("def f(): return 1 / 0\ntrial = f()\nprint(trial)"),
        check("a", "assert f() == 1"),
        check("b", "open('never_saved.txt')"),
        answers=["f"],
    )
    assert outcome.points == {"a": 0, "b": 0}
    assert not flagged(outcome)


def test_a_library_that_the_teacher_lacks_is_no_silent_zero(run):
    outcome = run(teacher("import absent"), check("a", "assert absent.one"))
    assert flagged(outcome)


@pytest.mark.parametrize(
    "draw",
    ["random.random()", "np.random.rand()", "np.random.default_rng().random()"],
)
def test_an_unseeded_draw_repeats_on_a_regrade(run, draw):
    cells = teacher("import random, numpy as np"), student(f"x = {draw}"), check("a", "x")
    first, second = run(*cells, answers=["x"]), run(*cells, answers=["x"])
    assert 0 < first.points["a"] == second.points["a"] < 1
