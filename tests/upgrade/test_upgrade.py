"""What an earlier release stored opens, regrades and exports with the same marks."""

import json
import zipfile
from pathlib import Path

import pytest

from tests.teacher.kit import run_in
from tests.upgrade.make_sample import UNIT

SAMPLES = sorted(Path(__file__).parent.glob("format_*.zip"))


@pytest.fixture(params=SAMPLES, ids=lambda path: path.stem)
def folder(request, tmp_path):
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(tmp_path)
    return tmp_path / "curso"


def ok(folder, *arguments):
    result = run_in(folder, *arguments)
    assert result.code == 0, result.err
    return result


def marks(rows):
    """The notes' wording may change; how many there are may not."""
    return [row | {"notes": len(row["notes"])} for row in rows]


def assert_as_it_was(folder):
    stored = json.loads((folder.parent / "marks.json").read_bytes())
    assert marks(json.loads(ok(folder, "export", "--format", "json").out)) == marks(stored)
    ok(folder, "export", UNIT, "--moodle", "../hoja.csv", "--output", "out")
    name = f"{UNIT}-worksheet.csv"
    sent = (folder.parent / "para-moodle" / name).read_bytes()
    assert (folder / "out" / name).read_bytes() == sent
    page = folder / "feedback" / "Muestra Gemela (12)" / UNIT / f"{UNIT}.html"
    assert "Falta el 98 %." in page.read_text("utf-8")


def test_it_opens_regrades_and_exports_with_the_same_marks(folder):
    assert_as_it_was(folder)
    assert "5 graded now" in ok(folder, "grade", UNIT, "../entregas.zip", "--force").out
    assert not (folder / "submitted" / ".replaced").exists()
    assert_as_it_was(folder)
