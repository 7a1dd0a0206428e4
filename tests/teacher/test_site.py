"""`course site`, on one real unit."""

import shutil

import pytest
from bs4 import BeautifulSoup

from course.base.folder import CONFIG_FILE
from tests.teacher.kit import ROOT, run_in

UNIT = "02_bayes"
pytestmark = pytest.mark.slow


@pytest.fixture
def folder(tmp_path):
    shutil.copy(ROOT / CONFIG_FILE, tmp_path)
    others = shutil.ignore_patterns("0[!2]_*")
    shutil.copytree(ROOT / "source", tmp_path / "source", ignore=others)
    return tmp_path


def page(folder, name):
    return BeautifulSoup((folder / "web" / name).read_bytes(), "html.parser")


def test_only_the_edition_with_solutions_holds_answers(folder):
    secrets = [
        "odds *= lr_positivo",
        "la especificidad de A es 0.95",
        "Con Bayes y prevalencia 0.01  ",
    ]
    assert run_in(folder, "site", "web", "--solutions").code == 0
    solved = page(folder, f"{UNIT}.html")
    assert all(secret in solved.text for secret in secrets) and not solved.select(".waiting")

    (folder / "source" / "glosario.md").unlink()
    assert run_in(folder, "site", "web").code == 0
    pages = {path.name: page(folder, path.name) for path in (folder / "web").glob("*.html")}
    assert sorted(pages) == [
        f"{UNIT}-aula.html",
        f"{UNIT}.html",
        "hoja-formulario.html",
        "index.html",
        "practica.html",
    ]
    for name, shown in pages.items():
        assert not any(text in shown.text for text in [*secrets, "comprobar(", "NameError", "$"]), (
            name
        )
        for link in shown.select("a"):
            file, _, place = link["href"].partition("#")
            assert (folder / "web" / (file or name)).is_file(), link
            if place:
                target = pages[file or name]
                assert target.find(id=place) or target.find("option", value=place), link
    lesson = pages[f"{UNIT}.html"]
    assert (len(lesson.select("img")), len(solved.select("img"))) == (8, 11)
    assert lesson.select("math") and not lesson.select("details[open], script")
    assert lesson.find("a", href=f"practica.html#{UNIT}")
    assert pages["practica.html"].find("a", href=f"{UNIT}.html#el-teorema-de-bayes")
    assert "Haz una predicción" in pages[f"{UNIT}-aula.html"].text


def test_a_course_with_no_families_has_no_practice(course):
    course.ok("site", "web")
    assert not list((course.root / "web").glob("practica*"))
    assert "Practicar" not in page(course.root, "index.html").text


def test_a_folder_with_other_things_in_it_is_left_alone(folder):
    assert "other than a site" in " ".join(run_in(folder, "site", "source").err.split())
    assert not (folder / "source" / "index.html").exists()
