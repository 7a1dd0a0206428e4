"""Where the trial fails, no student's code runs until the teacher says that it may."""

import os
import subprocess
import sys
import time

import pytest
from nbformat.v4 import new_code_cell

from course.base import computer
from course.base.folder import CourseFolder
from course.demo import grade_samples
from course.notebook.unit import read_unit
from course.run import confinement, processes
from course.run.confinement import probe
from course.run.host.launcher import Launcher
from course.run.host.runner import Runner
from tests.teacher.kit import CODE_ONLY, NBGRADER, UNIT, cell_of

pytestmark = pytest.mark.usefixtures("new_computer")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It rests on Linux's confinement")
# In a container whose Landlock reports success and enforces nothing.
WITHOUT_LANDLOCK = """
import seccompy
container = seccompy.Filter()
container.errno("landlock_restrict_self", 0)
container.load()
"""


@pytest.fixture
def no_confinement(monkeypatch):
    monkeypatch.setattr(confinement, "CHOICES", [()])


def submit_telltale(course, student="muestra"):
    """Right work that leaves a file outside its folder, if it runs unconfined."""
    telltale, notebook = course.root.parent / "ran", course.notebook(CODE_ONLY)
    notebook.cells.append(new_code_cell(f"open({str(telltale)!r}, 'w').close()"))
    course.submit(student, notebook)
    return telltale


def test_nothing_runs_without_the_flag_or_the_yes(course, no_confinement):
    telltale = submit_telltale(course)
    refused = course.run("grade", UNIT)
    assert refused.code == 1
    assert "read the course, read your home folder" in refused.err
    assert "--unconfined" in refused.err
    assert not telltale.exists()
    assert course.rows()["muestra"].score is None

    assert "you allowed it" in course.ok("grade", UNIT, "--unconfined").err
    assert telltale.exists()
    assert course.marks() == {"muestra": ("graded", 8)}
    assert course.run("grade", UNIT, "--force").code == 1

    course.ok("doctor", "--allow-unconfined")
    course.ok("grade", UNIT, "--force")
    course.ok("doctor", "--refuse-unconfined")
    assert course.run("grade", UNIT, "--force").code == 1


def test_a_yes_holds_for_one_computer_only(monkeypatch):
    computer.allow_unconfined(True)
    monkeypatch.setattr("platform.node", lambda: "another")
    assert not computer.allows_unconfined()


@on_linux
def test_a_yes_does_not_loosen_a_confinement_that_works(course):
    computer.allow_unconfined(True)
    telltale = submit_telltale(course)
    if "not confined" in course.ok("grade", UNIT, "--unconfined").err:
        pytest.skip("No confinement here")
    assert not telltale.exists()


def test_the_teachers_own_notebooks_and_our_samples_need_no_yes(course, no_confinement):
    assert not course.ok("check", UNIT).err
    course.ok("site", course.root.parent / "sitio")
    folder = CourseFolder.at(course.root)
    results = grade_samples(folder, read_unit(folder, UNIT), lambda *_: None)
    assert results.of_unit(UNIT)["muestra-correcta"].auto_score == 8

    telltale = submit_telltale(course, "otra")
    with pytest.raises(Exception, match="not confined"):
        grade_samples(folder, read_unit(folder, UNIT), lambda *_: None)
    assert not telltale.exists()


@on_linux
@pytest.mark.slow
def test_nbgrader_needs_the_yes_too_and_takes_none_from_the_courses_files(course):
    def autograde(*options):
        command = [sys.executable, "-c", WITHOUT_LANDLOCK + NBGRADER, "autograde", UNIT, *options]
        return subprocess.run(command, cwd=course.root, capture_output=True, text=True)

    course.ok("release")
    telltale = submit_telltale(course)
    course.configure("c.Confinement.unconfined = True")
    refused = autograde()
    assert refused.returncode != 0
    assert "not confined" in refused.stderr
    assert not telltale.exists()
    assert autograde("--Confinement.unconfined=True").returncode == 0
    assert course.marks() == {"muestra": ("graded", 8)}


def test_a_confinement_that_cannot_start_ends_at_the_question(course, monkeypatch):
    monkeypatch.setattr(confinement, "CHOICES", [7, ()])  # No child can read this as its layers.
    submit_telltale(course)
    assert "--unconfined" in course.run("grade", UNIT).err
    course.ok("grade", UNIT, "--unconfined")
    assert course.marks() == {"muestra": ("graded", 8)}


def test_a_confinement_that_takes_the_parent_down_ends_at_the_question(course, monkeypatch):
    start = Launcher.start

    def crashing(launcher, *terms):
        if launcher.layers:
            processes.kill_family(launcher._process.pid)
        return start(launcher, *terms)

    monkeypatch.setattr(Launcher, "start", crashing)
    monkeypatch.setattr(confinement, "CHOICES", confinement.CHOICES[-2:])
    submit_telltale(course)
    assert "--unconfined" in course.run("grade", UNIT).err
    course.ok("grade", UNIT, "--unconfined")
    assert course.marks() == {"muestra": ("graded", 8)}


@on_linux
def test_an_unproven_confinement_that_costs_the_model_a_point_ends_at_the_question(
    course, monkeypatch, tmp_path
):
    monkeypatch.setattr(confinement, "IS_PROVEN", False)
    (outside := tmp_path / "outside.txt").write_text("")
    with course.editing_master() as master:
        cell_of(master, "test_half").source += f"\nopen({str(outside)!r}).close()"
    course.submit("muestra", CODE_ONLY)
    for _ in range(2):  # A pass while unconfined proves nothing for the next run.
        refused = course.run("grade", UNIT, "--force")
        assert "--unconfined" in refused.err
        course.ok("grade", UNIT, "--unconfined")
        assert course.marks() == {"muestra": ("graded", 8)}


def test_a_trial_that_could_not_fail_proves_nothing(monkeypatch):
    monkeypatch.setattr(probe, "trespass", lambda *targets: [])
    with Runner(1) as runner:
        assert runner.exposure


def test_the_trial_leaves_no_canary_behind(tmp_path, monkeypatch):
    (home := tmp_path / "home").mkdir()
    monkeypatch.setattr("pathlib.Path.home", lambda: home)
    (folder := tmp_path / "course").mkdir()
    for path in (home, folder):
        os.utime(path, (0, 0))
    with Runner(1, [folder]):
        assert not [*home.iterdir(), *folder.iterdir()]
    assert min(path.stat().st_mtime for path in (home, folder)) > time.time() - 3600


@pytest.fixture
def broken_seaborn(tmp_path, monkeypatch):
    (library := tmp_path / "libraries" / "seaborn").mkdir(parents=True)
    (library / "__init__.py").write_text("raise ImportError('DLL load failed')")
    monkeypatch.setenv("PYTHONPATH", str(library.parent), prepend=os.pathsep)
    return library


def test_a_library_that_will_not_load_gives_no_mark(course, broken_seaborn):
    with course.editing_master() as master:
        master.cells.insert(1, new_code_cell("import seaborn", id="imports"))
    course.submit("muestra", CODE_ONLY)
    refused = course.run("grade", UNIT, "--unconfined")
    assert "Notebooks cannot run on this computer" in refused.err
    assert "DLL load failed" in refused.err
    assert course.rows()["muestra"].score is None


@pytest.mark.slow
def test_the_doctor_really_imports_each_library(course, broken_seaborn, no_confinement):
    broken_seaborn.rename(broken_seaborn.with_name("sklearn"))
    said = course.run("doctor")
    lines = said.out.splitlines()
    assert said.code == 1
    assert lines[0].startswith("FAIL Student code is not confined")
    assert lines[1].startswith("FAIL scikit-learn does not load")
    assert lines[1].endswith("ImportError: DLL load failed")
    assert [line[:2] for line in lines[-2:]] == ["ok", "ok"]
