"""Whenever a run stops, no mark is wrong, and the next run finishes the job."""

import errno
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.teacher.kit import CODE_ONLY, UNIT

pytestmark = pytest.mark.slow

EXPECTED = {f"muestra-{n}": ("graded", 8 if n % 2 else 4) for n in range(6)}


@pytest.fixture
def waiting_class(course):
    for n in range(6):
        slow = f"import time\ntime.sleep(0.3)\n{CODE_ONLY['double']}"
        course.submit(f"muestra-{n}", (CODE_ONLY if n % 2 else {}) | {"double": slow})
    return course


def assert_recovers(course):
    partial = course.marks()
    assert partial != EXPECTED
    assert all(mark in (EXPECTED[who], ("needs_review", None)) for who, mark in partial.items())
    course.ok("grade", UNIT)
    assert course.marks() == EXPECTED
    assert all("Corrección para" in course.page(student) for student in EXPECTED)


@pytest.mark.parametrize("stop", ["interrupt", "kill"])
def test_after_a_signal(waiting_class, stop):
    if (is_windows := sys.platform == "win32") and stop == "interrupt":
        pytest.skip("There, Ctrl-C would reach the tests too")
    run = subprocess.Popen(
        [sys.executable, "-m", "course", "grade", UNIT, "--jobs", "1"],
        cwd=waiting_class.root,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=None if is_windows else lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while run.poll() is None and len(list(waiting_class.root.glob("autograded/*/*/*.ipynb"))) < 2:
        time.sleep(0.005)
    run.kill() if stop == "kill" else run.send_signal(signal.SIGINT)
    assert "Traceback" not in run.communicate(timeout=120)[1]
    assert run.returncode != 0
    assert_recovers(waiting_class)


def test_after_a_full_disk(waiting_class, monkeypatch):
    write_bytes = Path.write_bytes

    def half_then_full(path, content):
        if "muestra-3" in path.parts:
            write_bytes(path, content[: len(content) // 2])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write_bytes(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", half_then_full)
        result = waiting_class.run("grade", UNIT)
    assert result.code == 1
    assert "No space left" in result.err
    assert_recovers(waiting_class)
