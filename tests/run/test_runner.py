"""Many jobs at once, and what happens when the grader's own machinery is hit."""

import asyncio
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from course.base.errors import CourseError
from course.notebook.outline import libraries_to_preload
from course.run import processes
from course.run.host.runner import Runner
from tests.run.notebooks import check, job, judged, printed, student, teacher
from tests.run.waiting import has_ended, wait_for

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Sends POSIX signals")
WAITS = "import os, subprocess, sys, time\n"
WAITS += "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(600)'])\n"
WAITS += "open('started', 'w').write(str(os.getpid()))\ntime.sleep({})"


def started_kernel(folder):
    return wait_for(lambda: [int(t) for p in folder.glob("**/started") if (t := p.read_text())])[0]


def test_jobs_are_read_a_few_at_a_time(runner):
    read = []

    def jobs():
        for number in range(8):
            read.append(number)
            yield job(check("a", f"{number}", points=10), key=str(number))

    outcomes = runner.run(jobs())
    first = next(outcomes)
    assert len(read) <= 4
    assert {o.key: o.points["a"] for o in (first, *outcomes)} == {str(n): n for n in range(8)}


def test_students_share_no_state(run):
    draw = """
        import os, random, tempfile, numpy as np
        print(random.random(), np.random.rand(), tempfile.mktemp())
        assert not hasattr(np, "left") and not os.listdir()
        assert not os.path.exists(os.path.expanduser("~/left"))
        np.left = open("left", "w"), open(os.path.expanduser("~/left"), "w")
        """
    first, second = (run(student(f"# {n}"), check("a", draw)) for n in range(2))
    assert first.points == second.points == {"a": 1}
    drawn = [set(printed(outcome.notebook.cells[1]).split()) for outcome in (first, second)]
    assert not drawn[0] & drawn[1]


def test_cold_kernels_from_a_servers_thread(private):
    secret = private / "solution.txt"
    secret.touch()
    work = job(
        teacher("import helpers, math, os, matplotlib.pyplot as plt"),
        student("answer = 1\nplt.plot([1]);"),
        check("right", "assert answer == 1"),
        judged("judged", "prueba.valor('answer', answer).debe_ser(1)"),
        judged("wrong", "prueba.valor('answer', answer).debe_ser(2)"),
        check("read", f"open({str(secret)!r})"),
    )
    crash = job(student("import os\nanswer = 1\nos._exit(0)"), check("a", "answer"), key="crash")

    async def handler():
        with Runner(2, private=[private], fork=False) as runner:
            return runner.exposure, {o.key: o for o in runner.run([work, crash])}

    with ThreadPoolExecutor() as thread:
        exposure, outcomes = thread.submit(asyncio.run, handler()).result()
    unconfined = exposure is not None
    assert outcomes["sample"].points == {"right": 1, "judged": 1, "wrong": 0, "read": unconfined}
    assert "image/png" in outcomes["sample"].notebook.cells[1].outputs[0].data
    assert outcomes["crash"].points == {"a": 1}


@pytest.mark.slow
@on_linux
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_nothing_outlives_the_grader(tmp_path_factory, how):
    folder = tmp_path_factory.mktemp("t")
    script = f"""if True:
        import signal, tests.run
        from course.run.host.runner import Runner
        from tests.run.notebooks import job, student
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with Runner(1) as runner:
            list(runner.run([job(student({WAITS.format(600)!r}), timeout=600)] * 3))
        """
    with subprocess.Popen(
        [sys.executable, "-c", script],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"TMPDIR": str(folder)},
        stderr=subprocess.DEVNULL,
    ) as grader:
        try:
            started_kernel(folder)
            family = psutil.Process(grader.pid).children(recursive=True)
        finally:
            grader.send_signal(getattr(signal, how))
    assert len(family) == 3
    wait_for(lambda: all(map(has_ended, family)))
    assert list(folder.iterdir()) == []


@pytest.fixture
def scratch(tmp_path_factory, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(folder := tmp_path_factory.mktemp("t")))
    return folder


def test_a_kernel_killed_from_outside_is_retried_and_leaves_no_process(scratch):
    with Runner(1) as runner, ThreadPoolExecutor() as thread:
        running = thread.submit(list, runner.run([job(check("a", WAITS.format(1.5)))]))
        kernel = psutil.Process(started_kernel(scratch))
        family = kernel.children(recursive=True)
        kernel.kill()
        (outcome,) = running.result()
    assert (outcome.points, outcome.notes) == ({"a": 1}, [])
    wait_for(lambda: family and all(map(has_ended, family)))


@on_linux
def test_a_killed_parent_is_an_error(scratch):
    with Runner(1) as runner, ThreadPoolExecutor() as thread:
        running = thread.submit(list, runner.run([job(check("a", WAITS.format(600)))]))
        parent = psutil.Process(started_kernel(scratch)).parent()
        family = parent.children(recursive=True)
        parent.kill()
        with pytest.raises(CourseError, match="run this again"):
            running.result()
    wait_for(lambda: all(map(has_ended, family)))


def test_a_full_disk_is_an_error_and_not_a_mark(run, monkeypatch):
    full = shutil.disk_usage(".")._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: full)
    with pytest.raises(CourseError, match="is full"):
        run(check("a", "raise OSError(28, 'No space left on device')"))


def test_a_file_cannot_be_put_outside_the_scratch_folder(run):
    with pytest.raises(CourseError, match="outside"):
        run(student("pass"), files={"../escaped": b""})


def test_only_heavy_libraries_are_preloaded():
    source = job(
        teacher("%matplotlib inline\nimport os, helpers\nimport matplotlib.pyplot as plt"),
        teacher("def f():\n    from tensorflow import keras\n# import pandas"),
        teacher("not Python at all"),
    ).notebook
    assert libraries_to_preload([source]) == ["matplotlib.pyplot", "tensorflow", "tensorflow.keras"]


def test_a_unit_without_a_network_does_not_wait_for_tensorflow_or_nbformat(run):
    loaded = "import sys\nprint({'keras', 'tensorflow', 'nbformat'} & sys.modules.keys())"
    assert printed(run(student("pass"), student(loaded)).notebook.cells[1]) == "set()\n"


def test_kernels_start_under_a_long_temporary_folder(tmp_path, monkeypatch):
    (folder := tmp_path / ("x" * 94)).mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    with Runner(1) as runner:
        assert runner.run_one(job(check("a", "pass"))).points == {"a": 1}


def test_memory_that_may_not_be_looked_into_counts_as_what_is_resident(monkeypatch):
    def refuse(process):
        raise psutil.AccessDenied

    monkeypatch.setattr(psutil.Process, "memory_full_info", refuse)
    resident = psutil.Process().memory_info().rss
    assert processes._unshared_memory([psutil.Process()]) == pytest.approx(resident, rel=0.2)
