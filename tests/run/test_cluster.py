"""A real scheduler and real workers, all on loopback."""

import json
import os
import pickle
import shutil
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import psutil
import pytest

import course
import helpers
from course.base import fingerprint
from course.base.errors import CourseError
from course.run import cluster, confinement
from course.run.cluster import ClusterRunner
from course.run.cluster import worker as cluster_worker
from tests.run.notebooks import check, job, student, teacher
from tests.run.waiting import has_ended, wait_for

pytestmark = [
    pytest.mark.slow,
    pytest.mark.usefixtures("linux_confines"),
]

# Left alone, Dask finds the machine's address by asking for a route to a public one.
DASK = """if True:
    import sys, distributed.utils
    sys.modules["rfc3987_syntax"] = None
    distributed.utils._get_ip = lambda *arguments, **options: "127.0.0.1"
    from dask.__main__ import main
    main()
    """
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    monkeypatch.setattr("distributed.utils._get_ip", lambda *arguments, **options: "127.0.0.1")


@contextmanager
def dask(folder, *arguments, **variables):
    folder.mkdir(exist_ok=True)
    with (
        (folder / "dask.log").open("w") as log,
        subprocess.Popen(
            [sys.executable, "-c", DASK, *arguments, *LOOPBACK],
            cwd=folder,
            env=os.environ | {"TMPDIR": str(folder)} | variables,
            stderr=log,
        ) as process,
    ):
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def scheduler(folder):
    with dask(folder, "scheduler", "--port", "0", "--scheduler-file", "address.json") as process:
        file = folder / "address.json"
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        yield json.loads(file.read_text())["address"], process


@contextmanager
def workers(address, *folders):
    """Each has its own folder, with its own copy of the course."""
    fingerprint._of_code.cache_clear()
    with ExitStack() as stack:
        processes = []
        for folder in folders:
            for package in (course, helpers):
                shutil.copytree(package.__path__[0], folder / package.__name__, dirs_exist_ok=True)
            command = "worker", address, "--no-nanny", "--nthreads", "1"
            processes.append(stack.enter_context(dask(folder, *command, PYTHONPATH=str(folder))))
        fingerprint.of_grader()
        wait_for(lambda: all("Registered to" in (f / "dask.log").read_text() for f in folders))
        yield processes


def submissions(pause):
    for number, answer in enumerate(["2 * x", "x + 2", "os._exit(1)", "x * x", "x + x"]):
        yield job(
            teacher(f"import os, time\nopen('started', 'w').close()\ntime.sleep({pause})"),
            student(f"def doble(x): return {answer}"),
            check("two", "assert doble(2) == 4"),
            check("file", "assert doble(int(open('data/n.txt').read())) == 6", points=2),
            files={"data/n.txt": b"3"},
            key=str(number),
        )


def marks(outcomes):
    return sorted((outcome.key, outcome.points, outcome.notes) for outcome in outcomes)


def prying(secret, address):
    refused = "try:\n    {}\nexcept PermissionError:\n    pass\nelse:\n    assert False"
    port = address.rpartition(":")[2]
    return job(
        student("from socket import socket"),
        check("read", refused.format(f"open({str(secret)!r})")),
        check("reach", refused.format(f"socket().connect(('127.0.0.1', {port}))")),
    )


def test_a_cluster_marks_as_this_machine_does_until_its_scheduler_dies(
    runner, private, tmp_path_factory, monkeypatch
):
    local = marks(runner.run(submissions(0)))
    assert [sum(points.values()) for _, points, _ in local] == [3, 1, 0, 1, 3]
    secret = private / "marks.txt"
    secret.touch()
    folders = [tmp_path_factory.mktemp("w") for _ in range(2)]
    monkeypatch.setattr(cluster, "CONNECT_TIME", 5)
    with (
        scheduler(tmp_path_factory.mktemp("s")) as (address, schedulers_process),
        workers(address, *folders) as (doomed, _),
        ClusterRunner(address, [private], []) as remote,
        ThreadPoolExecutor() as thread,
    ):
        assert marks(remote.run(submissions(0))) == local
        assert all(list(folder.glob("course-*")) for folder in folders), "a worker stood idle"
        (outcome,) = remote.run([prying(secret, address)])
        assert outcome.points == {"read": 1, "reach": 1}

        running = thread.submit(marks, remote.run(submissions(0.5)))
        wait_for(lambda: list(folders[0].glob("course-*/*/work/started")))
        family = psutil.Process(doomed.pid).children(recursive=True)
        doomed.kill()
        assert running.result() == local
        wait_for(lambda: all(map(has_ended, family)))

        running = thread.submit(marks, remote.run(submissions(600)))
        wait_for(lambda: list(folders[1].glob("course-*/*/work/started")))
        schedulers_process.kill()
        with pytest.raises(CourseError, match="scheduler is running"):
            running.result()


def test_a_worker_with_another_version_is_refused_as_is_having_none(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "WORKERLESS_TIME", 0)
    (tmp_path / "worker/helpers").mkdir(parents=True)
    (tmp_path / "worker/helpers/novedad.py").touch()
    with scheduler(tmp_path) as (address, _):
        with pytest.raises(CourseError, match="no workers"), ClusterRunner(address):
            pass
        with (
            workers(address, tmp_path / "worker"),
            pytest.raises(CourseError, match=r"worker at tcp://127\.0\.0\.1.*another version"),
            ClusterRunner(address),
        ):
            pass


def test_a_worker_keeps_its_runner_between_jobs_and_closes_it_when_idle(monkeypatch):
    timers = []
    monkeypatch.setattr(threading.Timer, "start", lambda timer: timers.append(timer))
    monkeypatch.setattr(cluster_worker, "_IDLE", 0)
    terms = cluster_worker.Terms(fingerprint.of_grader(), (), (), (), "idle")
    for _ in range(2):
        cluster_worker.run_job(pickle.dumps(terms), pickle.dumps(job(check("a", "pass"))))
    root = cluster_worker._runners[terms]._launcher.root
    for timer in timers:
        assert root.exists()
        timer.run()
    assert not root.exists()


def test_a_worker_that_joins_late_is_vetted_too(monkeypatch):
    def run_for(grader):
        cluster_worker.run_job(pickle.dumps(cluster_worker.Terms(grader, (), (), (), "")), b"")

    with pytest.raises(CourseError, match="another version"):
        run_for("another")
    monkeypatch.setattr(confinement, "CHOICES", [()])
    with pytest.raises(CourseError, match="cannot confine"):
        run_for(fingerprint.of_grader())


@pytest.mark.parametrize("form", ["tcp://127.0.0.1:{}", "tpc://127.0.0.1:{}", "127.0.0.1:x{}"])
def test_an_address_where_nothing_answers(form, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_TIME", 0.3)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = form.format(reserved.getsockname()[1])
        with pytest.raises(CourseError, match="No Dask scheduler answers"), ClusterRunner(address):
            pass


def test_without_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(CourseError, match=r"\[cluster\]"), ClusterRunner("unused"):
        pass
