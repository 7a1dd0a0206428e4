"""The teachers' ZIPs, the wheels that they need, and the launcher that they leave."""

import os
import runpy
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata
from pathlib import Path

import pytest

from course.base import fingerprint
from course.scaffold.launcher import LAUNCHER, renew_launcher, write_launcher
from tests.teacher.kit import ROOT

BUILD = runpy.run_path(str(ROOT / "scripts" / "build_installers.py"))
INSTALL = runpy.run_path(str(ROOT / "scripts" / "installer" / "install.py"))
with_a_shell = pytest.mark.skipif(sys.platform == "win32", reason="It runs a shell script")


def zip_for(label, folder, programs=None):
    (wheel := folder / "sample.whl").write_bytes(b"")
    files = BUILD["contents"](BUILD["SYSTEMS"][label], wheel, programs or {})
    BUILD["write_zip"](path := folder / f"{label}.zip", files)
    return zipfile.ZipFile(path)


@pytest.mark.parametrize("label", BUILD["SYSTEMS"])
def test_each_script_can_be_run_on_its_system_and_names_no_host(label, tmp_path):
    system = BUILD["SYSTEMS"][label]
    with zip_for(label, tmp_path) as archive:
        entry = archive.getinfo(f"{label}/{system.script}")
        script = archive.read(entry).decode()
        assert not [name for name in archive.namelist() if b"://" in archive.read(name)]
    assert entry.external_attr >> 16 & 0o111
    assert f"python={BUILD['PYTHON']} " in script
    assert script.count("\r\n") == (script.count("\n") if label == "Windows" else 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("platform", "has_tensorflow"),
    [
        ("x86_64-pc-windows-msvc", True),
        ("x86_64-manylinux_2_28", True),
        ("aarch64-apple-darwin", True),
        ("x86_64-apple-darwin", False),
    ],
)
def test_every_library_has_a_wheel_on_each_platform(platform, has_tensorflow):
    """It asks the package index, for a Mac that has macOS 13."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--system-certs"]
    command += ["--only-binary=:all:", "--python-platform", platform, "--no-header"]
    command += ["--python-version", BUILD["PYTHON"], "--python", sys.executable, "-"]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    ran = subprocess.run(
        command,
        input="\n".join(project["dependencies"]),
        env=os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"},
        capture_output=True,
        text=True,
    )
    if "Failed to fetch" in ran.stderr:
        pytest.skip("The package index cannot be reached")
    assert ran.returncode == 0, ran.stderr
    names = {line.partition("==")[0] for line in ran.stdout.splitlines()}
    assert {"nbgrader", "scikit-learn", "uv"} <= names
    assert (set(INSTALL["LATER"]) <= names) == has_tensorflow


def test_tensorflows_version_counts_only_for_the_units_that_import_it(monkeypatch):
    def fingerprints():
        fingerprint._of_code.cache_clear()
        return [fingerprint.of_grader(names) for names in (["sklearn.metrics"], ["keras.layers"])]

    (light, neural), version = fingerprints(), metadata.version
    monkeypatch.setattr(
        metadata, "version", lambda name: "0" if name in INSTALL["LATER"] else version(name)
    )
    assert fingerprints()[0] == light
    assert fingerprints()[1] != neural


def run_script(script, home):
    variables = {"HOME": str(home), "PATH": os.defpath}
    return subprocess.run(["sh", script], input=b"\n", env=variables, capture_output=True)


@with_a_shell
def test_a_failed_download_is_told_in_spanish_and_tried_again(tmp_path):
    names = [name for s in BUILD["SYSTEMS"].values() for name in s.programs.values()]
    names.append("micromamba-{0.sysname}-{0.machine}".format(os.uname()))
    failing = b'#!/bin/sh\necho tried >> "$HOME/tries"; echo no network; exit 1'
    with zip_for("Linux", tmp_path, dict.fromkeys(names, failing)) as archive:
        archive.extractall(place := tmp_path / "mis descargas (1)")
    for _ in range(2):
        ran = run_script(place / "Linux" / "Instalar.sh", tmp_path)
        assert ran.returncode == 1
        assert "No se ha podido descargar Python" in ran.stdout.decode()
    assert (tmp_path / "tries").read_text() == "tried\ntried\n"
    assert "no network" in (tmp_path / ".clasificadores" / "registro.txt").read_text()
    shutil.rmtree(place / "Linux" / "programa")
    assert b"Descomprime" in run_script(place / "Linux" / "Instalar.sh", tmp_path).stdout


@with_a_shell
def test_a_launcher_outlives_the_python_that_wrote_it(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "un clon movido" / "python"))
    (folder := tmp_path / "mi curso").mkdir()
    launcher = write_launcher(folder)
    assert "«Instalar»" in run_script(launcher, tmp_path).stdout.decode()

    (python := tmp_path / ".clasificadores/python/bin/python").parent.mkdir(parents=True)
    python.write_text('#!/bin/sh\n[ "$2" = -c ] || echo "$PWD" "$@"')
    python.chmod(0o755)
    assert run_script(launcher, tmp_path).stdout.decode() == f"{folder} -P -m course desk\n"


def test_only_a_course_that_has_a_launcher_gets_this_systems(tmp_path):
    renew_launcher(tmp_path)
    assert not list(tmp_path.iterdir())
    (tmp_path / "Abrir la mesa.otro").touch()
    renew_launcher(tmp_path)
    assert Path(sys.executable).name in (tmp_path / LAUNCHER).read_text("utf-8")
    assert len(list(tmp_path.iterdir())) == 2
