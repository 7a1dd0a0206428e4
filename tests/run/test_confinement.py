"""The guards, tried only on files, sockets and processes that these tests create."""

import errno
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

import course
from course.run import environment, limits
from course.run.confinement import paths
from course.run.host.runner import Runner
from tests.run.notebooks import check, job, printed, student, told

pytestmark = pytest.mark.usefixtures("linux_confines")
FONTS = ".cache/classifier-course/matplotlib"


def refusals(run, set_up, attempts):
    """Each attempt earns a point if it raises PermissionError."""
    template = "try:\n    {}\nexcept PermissionError:\n    pass\nelse:\n    assert False"
    outcome = run(student(set_up), *(check(code, template.format(code)) for code in attempts))
    return outcome.points


def test_private_files_can_be_neither_read_nor_changed(run, private, tmp_path):
    secret, elsewhere = private / "gradebook.db", tmp_path / "letter.txt"
    for path in (secret, elsewhere):
        path.write_text("as it was")
    before = secret.stat()
    set_up = f"import os\nsecret, folder, elsewhere = {str(secret), str(private), str(elsewhere)}"
    attempts = [
        "open(secret)",
        "open(elsewhere)",
        "os.listdir(folder)",
        "open(secret, 'a')",
        "open(elsewhere + '.new', 'w')",
        "os.truncate(secret, 0)",
        "os.remove(secret)",
        "os.rename(secret, secret + '.old')",
        "os.symlink(secret, 'link'); open('link')",
        "open('../address.json')",
        "os.listdir('../..')",
        f"open({course.__file__!r})",
        f"open({__file__!r})",
    ]
    assert refusals(run, set_up, attempts) == dict.fromkeys(attempts, 1)

    changes = [
        "os.chmod(secret, 0o777)",
        "os.chown(secret, 1, 1)",
        "os.utime(secret, (0, 0))",
        "os.utime(secret)",
        "os.setxattr(secret, 'user.sample', b'x')",
        "os.link(secret, 'hard')",
        "!cat {secret}",
    ]
    outcome = run(student(set_up), *map(student, changes))
    assert "Permission denied" in printed(outcome.notebook.cells[-1])
    after = secret.stat()
    assert (after.st_ctime_ns, after.st_nlink) == (before.st_ctime_ns, 1)
    assert secret.read_text() == "as it was"


def test_ordinary_file_work_is_allowed(run):
    work = """
        import pathlib, shutil, sqlite3, subprocess, sys, tempfile
        pathlib.Path("a/b").mkdir(parents=True)
        pathlib.Path("a/b/c").touch()
        shutil.copytree("a", "copy")
        shutil.move("copy/b/c", tempfile.mkdtemp())
        shutil.unpack_archive(shutil.make_archive("all", "gztar", "a"), "again", filter="data")
        sqlite3.connect("sample.db").execute("create table t (x)")
        subprocess.run([sys.executable, "-c", "import numpy"], check=True)
        assert pathlib.Path("again/b/c").exists()
        """
    assert run(check("a", work)).points == {"a": 1}


def test_no_socket_can_be_reached(run):
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as stream,
        socket.socket(socket.AF_UNIX) as abstract,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagram,
    ):
        udp.bind(("127.0.0.1", 0))
        stream.bind(f"{folder}/stream")
        abstract.bind(f"\0{folder}")
        datagram.bind(f"{folder}/datagram")
        stream.listen()
        abstract.listen()
        attempts = [
            f"socket().connect({tcp.getsockname()})",
            f"socket(type=SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            f"socket(AF_UNIX).connect({stream.getsockname()!r})",
            f"socket(AF_UNIX).connect({abstract.getsockname()!r})",
            f"socket(AF_UNIX, SOCK_DGRAM).sendto(b'x', {datagram.getsockname()!r})",
            f"socketpair(type=SOCK_DGRAM)[0].sendto(b'x', {datagram.getsockname()!r})",
        ]
        assert refusals(run, "from socket import *", attempts) == dict.fromkeys(attempts, 1)


@pytest.fixture
def bystander():
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as process:
        yield process


def test_other_processes_are_out_of_reach(run, bystander):
    set_up = f"import ctypes, os, resource\npid = {bystander.pid}"
    attempts = [
        "os.kill(pid, 9)",
        "open(f'/proc/{pid}/environ')",
        "open(f'/proc/{pid}/cmdline')",
        "open(f'/proc/{pid}/mem', 'rb')",
        "resource.prlimit(pid, resource.RLIMIT_NOFILE, (3, 3))",
        "os.setpriority(os.PRIO_PROCESS, pid, 19)",
        "if ctypes.CDLL(None).ptrace(16, pid, 0, 0): raise PermissionError",
    ]
    assert refusals(run, set_up, attempts) == dict.fromkeys(attempts, 1)
    assert bystander.poll() is None


def test_an_older_landlock_is_made_up_for(bystander, tmp_path):
    target = tmp_path / "letter.txt"
    target.write_text("as it was")
    script = f"""if True:
        import os, pytest
        from course.run.confinement import syscalls
        syscalls.restrict(signals=True, truncate=True)
        os.kill(os.getpid(), 0)
        pytest.raises(PermissionError, os.kill, {bystander.pid}, 9)
        pytest.raises(PermissionError, os.truncate, {str(target)!r}, 0)
        for mode in (os.O_RDONLY, os.O_ACCMODE):
            pytest.raises(PermissionError, os.open, {str(target)!r}, os.O_TRUNC | mode)
        assert open({str(target)!r}).read() == "as it was"
        open({str(target)!r}, "w").close()
        """
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_teachers_environment_is_left_behind(run):
    seen = "import os\nprint(dict(os.environ), open('/proc/self/environ').read())"
    text = printed(run(student(seen)).notebook.cells[0])
    assert text.count("NBGRADER_EXECUTION") == 2
    assert "SAMPLE_TOKEN" not in text


@pytest.mark.parametrize(
    ("greed", "note"),
    [
        ("for _ in range(100): subprocess.Popen(['sleep', '60'])\ntime.sleep(9)", "processes"),
        (
            "threading.stack_size(2**16)\nfor _ in range(1000): "
            "threading.Thread(target=time.sleep, args=[60]).start()\ntime.sleep(9)",
            "threads",
        ),
        (
            f"for i in range(9): open(f'{{i}}', 'w').truncate({limits.FILE_SIZE})\ntime.sleep(9)",
            "disk",
        ),
        (f"open('big', 'w').truncate({limits.FILE_SIZE + 1})", "too large"),
    ],
    ids=["processes", "threads", "disk", "file"],
)
def test_caps(run, greed, note):
    outcome = run(
        student("import subprocess, threading, time"), check("greedy", greed), check("next", "pass")
    )
    assert outcome.points == {"greedy": 0, "next": 1}
    assert note in told(outcome) + str(outcome.notebook.cells[1].outputs)


def test_a_daemon_does_not_outlive_its_submission(run):
    daemon = """
        import subprocess
        command = "sleep 600 > /dev/null & echo $!"
        print(int(subprocess.check_output(command, shell=True, start_new_session=True)))
        """
    assert not psutil.pid_exists(int(printed(run(student(daemon)).notebook.cells[0])))


def test_only_the_environment_and_helpers_show_through_a_private_folder(tmp_path, monkeypatch):
    folder = tmp_path / "home" / "course"
    packages = folder / ".venv/lib/python3.11/site-packages"
    open_files = [packages / "numpy/__init__.py", folder / "helpers/__init__.py"]
    secret_files = [
        packages / "course/template/source/unit.ipynb",
        folder / "source/unit.ipynb",
        folder / "gradebook.db",
        tmp_path / "home/letter.txt",
        tmp_path / "checkout/course/__init__.py",
        tmp_path / "checkout/pyproject.toml",
        tmp_path / "checkout/tests/catalogue.py",
    ]
    for path in open_files + secret_files:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    (packages / "shortcut").symlink_to(folder / "source")
    entries = [packages, folder, folder / "source", tmp_path / "home", tmp_path / "checkout"]
    with monkeypatch.context() as patch:
        patch.setattr(sys, "prefix", str(folder / ".venv"))
        patch.setattr(sys, "path", list(map(str, entries)))
        patch.delitem(sys.modules, "helpers", raising=False)
        readable = paths.plan([folder], tmp_path / "home")
    allowed = [Path(path).resolve() for path in readable["files"] + readable["trees"]]
    shown = [path for path in open_files + secret_files if any(map(path.is_relative_to, allowed))]
    assert shown == open_files
    assert str(packages) in readable["listings"]


@pytest.mark.slow
def test_machine_learning_works_under_the_caps():
    network = """
        import keras, numpy as np, tensorflow as tf
        x = np.random.rand(32, 3); y = x[:, 0] > 0.5
        model = keras.Sequential([keras.Input((3,)), keras.layers.Dense(1, "sigmoid")])
        print(model.get_weights()[0].tolist())
        model.compile("adam", "binary_crossentropy")
        model.fit(x, y, verbose=0)
        model.save("model.keras")
        assert keras.saving.load_model("model.keras").predict(x, verbose=0).shape == (32, 1)
        assert tf.config.optimizer.get_experimental_options()["disable_meta_optimizer"]
        """
    forest = """
        from sklearn.ensemble import RandomForestClassifier
        from sklearn.model_selection import cross_val_score
        for n_jobs in (-1, 2):
            forest = RandomForestClassifier(3, n_jobs=n_jobs)
            assert len(cross_val_score(forest, x, y, cv=2, n_jobs=n_jobs)) == 2
        """
    work = job(check("network", network), check("forest", forest), timeout=60)
    other = job(*work.notebook.cells, student("# Someone else"), timeout=60)
    with Runner(1, preload=["keras", "sklearn.ensemble"]) as runner:
        first, second = runner.run([work, other])
    assert first.points == second.points == {"network": 1, "forest": 1}
    assert first.notes == []
    assert printed(first.notebook.cells[0]) != printed(second.notebook.cells[0])


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("setpriv") or os.getuid(), reason="Already an ordinary user")
def test_the_same_holds_for_an_ordinary_user(run):
    run(student("pass"))
    # The one capability lets that user read an interpreter that is installed in root's home.
    become = ["setpriv", "--reuid", "65534", "--regid", "65534", "--clear-groups"]
    become += ["--inh-caps", "+dac_read_search", "--ambient-caps", "+dac_read_search"]
    chosen = "private_files or file_work or socket or processes or daemon or teachers_environment"
    with tempfile.TemporaryDirectory() as home:
        # Listing the fonts again would take seconds.
        shutil.copytree(environment.variables(Path(home))["MPLCONFIGDIR"], f"{home}/{FONTS}")
        for path in (Path(home), *Path(home).rglob("*")):
            os.chown(path, 65534, 65534)
        result = subprocess.run(
            [*become, sys.executable, "-m", "pytest", __file__, "-k", chosen]
            + ["-p", "no:cacheprovider", "--rootdir", str(Path(__file__).parents[2])],
            env={"HOME": home, "TMPDIR": home, "PATH": os.environ["PATH"]},
            capture_output=True,
            text=True,
        )
    assert "7 passed" in result.stdout, result.stdout + result.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("calls", "answer", "could"),
    [
        ("seccomp", errno.EPERM, "could change files outside its folder"),
        ("landlock_create_ruleset", errno.EPERM, "change files outside its folder ("),
        # It reports success, and does nothing.
        ("landlock_restrict_self", 0, "change files outside its folder (the system accepts"),
    ],
)
def test_the_trial_finds_the_layer_that_a_container_refuses_and_the_other_stays(
    calls, answer, could
):
    script = f"""if True:
        import seccompy, tests.run
        from course.run.host.runner import Runner
        from tests.run.notebooks import check, job
        container = seccompy.Filter()
        container.errno({calls!r}, {answer})
        container.load()
        with Runner(1) as runner:
            print(runner.exposure, runner.run_one(job(check("a", "pass"))).points)
        """
    root = Path(__file__).parents[2]
    said = subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True)
    assert could in said
    assert "{'a': 1.0}" in said
