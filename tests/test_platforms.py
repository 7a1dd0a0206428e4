"""What the package and its handouts ask of other people's machines."""

import ast
import io
import json
import sqlite3
import sys
import tomllib
import zipfile
from contextlib import closing
from importlib.metadata import packages_distributions, version

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from course.base.folder import CourseFolder
from course.notebook.unit import read_unit
from course.release.handout import handout
from tests.teacher.kit import ROOT, Course
from tests.units.bench import source_of

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
KERAS_UNITS = ["03_red_neuronal", "04_validacion", "05_umbral", "07_mnist"]


def installed_on(lines, system, machine, python="3.13"):
    where = {"sys_platform": system, "platform_machine": machine, "python_version": python}
    wanted = map(Requirement, lines)
    return {r.name: r.specifier for r in wanted if not r.marker or r.marker.evaluate(where)}


def requirements_of(name):
    with zipfile.ZipFile(
        io.BytesIO(handout(read_unit(CourseFolder.at(ROOT), name), {}))
    ) as archive:
        return archive.read("requirements.txt").decode().splitlines()


def test_every_library_that_is_imported_is_declared():
    imported = set()
    for path in [*ROOT.glob("course/**/*.py"), *ROOT.glob("helpers/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else node.names
                imported |= {getattr(name, "name", name).partition(".")[0] for name in names}
    lines = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["cluster"]
    declared, providers = {Requirement(line).name for line in lines}, packages_distributions()
    for module in imported - sys.stdlib_module_names - {"course", "helpers"}:
        assert declared & set(map(canonicalize_name, providers.get(module, [module]))), module


def test_a_gradebook_is_made_with_no_program_on_the_path(tmp_path, monkeypatch):
    ours, theirs = Course(tmp_path / "ours"), Course(tmp_path / "theirs")
    theirs.nbgrader("db", "student", "list")
    (ours.root / "nbgrader_config.py").write_text("")
    monkeypatch.setenv("PATH", "")
    ours.ok("release")
    assert schema_of(ours) == schema_of(theirs)


def schema_of(course):
    with closing(sqlite3.connect(course.root / "gradebook.db")) as db:
        return db.execute("SELECT * FROM alembic_version").fetchall()


@pytest.mark.parametrize(
    ("where", "has_wheel"),
    [
        (("linux", "x86_64"), True),
        (("linux", "aarch64"), True),
        (("win32", "AMD64"), True),
        (("darwin", "arm64"), True),
        (("darwin", "x86_64"), False),
        (("win32", "ARM64"), False),
        (("linux", "x86_64", "3.15"), False),
    ],
)
def test_tensorflow_is_asked_for_only_where_it_has_a_wheel(where, has_wheel):
    for lines in (PROJECT["dependencies"], requirements_of("04_validacion")):
        wanted = installed_on(lines, *where)
        assert ("tensorflow" in wanted, "scikit-learn" in wanted) == (has_wheel, True)


@pytest.mark.skipif(sys.version_info >= (3, 15), reason="It has series of its own")
def test_a_handout_asks_for_the_graders_series():
    wanted = installed_on(requirements_of("01_matriz_confusion"), "linux", "x86_64")
    for name in ("numpy", "scikit-learn", "matplotlib"):
        major, minor = map(int, version(name).split(".")[:2])
        assert version(name) in wanted[name]
        assert f"{major}.{minor + 1}.0" not in wanted[name]


@pytest.mark.parametrize("unit", KERAS_UNITS)
@pytest.mark.slow
def test_without_tensorflow_the_keras_units_say_so(unit, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorflow", None)
    monkeypatch.setitem(sys.modules, "keras", None)
    course = Course(tmp_path, [unit])
    course.submit("muestra", {}, unit=unit)
    assert "needs TensorFlow" in course.run("grade", unit).err
    code = [cell.source for cell in source_of(unit).cells if cell.cell_type == "code"]
    with pytest.raises(ModuleNotFoundError, match="necesita TensorFlow"):
        exec("\n".join([code[0], next(c for c in code if "import keras" in c)]), {})


@pytest.mark.parametrize("unit", ["04_validacion", "05_umbral"])
def test_the_model_names_no_option_that_colabs_keras_lacks(unit):
    """scripts/check_handouts.py loads it there."""
    options = set()
    with zipfile.ZipFile(ROOT / "source" / unit / "modelo_entregado.keras") as model:
        json.loads(model.read("config.json"), object_hook=options.update)
    assert "units" in options
    assert not options & {"input_axes", "output_axes", "quantization_config", "optional"}
