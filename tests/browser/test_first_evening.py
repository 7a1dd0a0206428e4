"""From no course at all to marks, with no terminal."""

import os
import sys

import pytest

from course.base import computer
from tests.browser.desk import RunningDesk, click
from tests.teacher.kit import CODE_ONLY, UNIT, Course
from tests.teacher.test_unconfined import WITHOUT_LANDLOCK, submit_telltale

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("desk")]


def test_next_years_course_opens_in_a_desk_of_its_own_and_is_edited(new_computer, tab_of):
    last_year = Course(new_computer / "El año pasado")
    last_year.submit("muestra", CODE_ONLY), last_year.ok("grade", UNIT)
    with RunningDesk(new_computer) as desk:
        page = tab_of(desk)
        expect(page.locator("h1")).to_have_text("Tus cursos")
        form = page.locator("form", has_text="Empieza el curso siguiente")
        form.get_by_label("A partir de").fill(str(last_year.root))
        form.get_by_label("Nombre").fill("Este año")
        form.get_by_role("button").click()
        expect(page.locator(".brand")).to_have_text("Este año", timeout=60_000)
        assert not page.url.startswith(desk.base)
        expect(page.locator(".units")).to_contain_text("Sin entregas todavía")

        page.get_by_role("link", name="Repartir y corregir").click()
        with page.context.expect_page(timeout=60_000) as opened:
            page.get_by_role("button", name="Editar la unidad").click()
        lab = opened.value
        expect(lab.locator(".jp-Notebook")).to_contain_text("BEGIN SOLUTION", timeout=60_000)
        expect(lab.locator("#jp-MainMenu")).to_contain_text("Archivo")
        expect(lab.locator(".jp-BreadCrumbs")).not_to_contain_text("source")


@pytest.mark.skipif(sys.platform != "linux", reason="It takes Landlock away")
def test_the_desk_asks_before_it_runs_anything_unconfined(new_computer, tab_of, monkeypatch):
    (new_computer / "sitecustomize.py").write_text(WITHOUT_LANDLOCK)
    monkeypatch.setenv("PYTHONPATH", str(new_computer), prepend=os.pathsep)
    telltale = submit_telltale(course := Course(new_computer / "curso"))
    with RunningDesk(course.root) as desk:
        page = tab_of(desk, f"/unidad/{UNIT}")
        click(page, "Volver a corregir", "¿Corregir sin aislar?")
        page.get_by_role("button", name="Ahora no").click()
        expect(page.locator("#unconfined")).to_have_count(0)
        assert not (telltale.exists() or computer.allows_unconfined())

        click(page, "Volver a corregir", "¿Corregir sin aislar?")
        click(page, "Acepto el riesgo", "Corrección terminada")
        assert telltale.exists() and course.marks() == {"muestra": ("graded", 8)}

        page.goto(f"{desk.base}/ordenador")
        click(page, "Retirar el permiso", "¿Corregir sin aislar?")
        assert not computer.allows_unconfined()
