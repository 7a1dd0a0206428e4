"""`course demo`, and what students do to the real units, graded through the whole pipeline."""

import json
from pathlib import Path

import nbformat
import pytest

from course.base.folder import CourseFolder
from course.demo import BLANK, PARTLY_WRONG, RIGHT
from course.notebook.unit import read_unit
from tests.rebuild.edits import mangle
from tests.teacher.kit import run_in
from tests.units.bench import UNITS

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("demo")]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    parent = tmp_path_factory.mktemp("demo")
    result = run_in(parent, "demo")
    assert result.code == 0, result.err
    result.root = parent / "course-demo"
    return result


def rows_of(demo, unit):
    rows = json.loads(run_in(demo.root, "export", unit, "--format", "json").out)
    return {row["student"]: row for row in rows}


@pytest.mark.parametrize("unit", UNITS)
def test_the_model_solution_earns_everything_and_the_untouched_release_nothing(demo, unit):
    rows = rows_of(demo, unit)
    assert rows[RIGHT]["auto_score"] == rows[RIGHT]["auto_max"]
    assert rows[RIGHT]["notes"] == ["Written answers await your marks."]
    assert 0 < rows[PARTLY_WRONG]["auto_score"] < rows[RIGHT]["auto_score"]
    assert (rows[BLANK]["status"], rows[BLANK]["score"]) == ("graded", 0)
    page = demo.root / "feedback" / PARTLY_WRONG / unit / f"{unit}.html"
    assert "Repasa el apartado" in page.read_text("utf-8")


def test_it_ends_by_pointing_to_the_desk(demo):
    *_, report, desk = demo.out.splitlines()
    assert Path(report.removeprefix("The class report: ")).is_file()
    assert f"`course desk` in {demo.root}" in desk
    assert sum(row["score"] is not None for row in rows_of(demo, "01").values()) == 63


@pytest.mark.parametrize("unit", ["01_matriz_confusion", "06_decisiones"])
def test_no_mix_of_harmless_edits_changes_a_mark(demo, unit):
    master, edits = read_unit(CourseFolder.at(demo.root), unit).masters[0], {}
    for seed in range(6):
        sample = (RIGHT, PARTLY_WRONG)[seed % 2]
        sent = nbformat.read(demo.root / "submitted" / sample / unit / f"{unit}.ipynb", 4)
        notebook, names = mangle(sent, master, seed)
        folder = demo.root / "submitted" / f"mezcla-{seed}" / unit
        folder.mkdir(parents=True)
        (folder / "entrega.ipynb").write_text(json.dumps(notebook))
        edits[folder.parent.name] = sample, names
    assert run_in(demo.root, "grade", unit).code == 0
    rows = rows_of(demo, unit)
    for student, (sample, names) in edits.items():
        assert rows[student]["auto_score"] == rows[sample]["auto_score"], names
