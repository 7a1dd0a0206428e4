"""What a student sees in JupyterLab, having opened the single file in an empty folder."""

import pytest
from playwright.sync_api import expect

from course.base.folder import CourseFolder
from course.notebook.unit import read_unit
from course.release.handout import single_file
from tests.browser.lab import Notebook, jupyterlab
from tests.teacher.kit import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]
expect.set_options(timeout=30_000)
UNIT = "02_bayes"
SEEN = {"use_inner_text": True}


@pytest.fixture(scope="module")
def notebook(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    (folder / "u.ipynb").write_bytes(single_file(read_unit(CourseFolder.at(ROOT), UNIT)))
    # As a Validate that has crashed leaves it.
    with jupyterlab(folder, NBGRADER_EXECUTION="validate") as address:
        page = browser.new_page(viewport={"width": 1200, "height": 900})
        page.set_default_timeout(120_000)
        opened = Notebook(page, address("u.ipynb"))
        opened.run("archivos", "preparar_entorno", "importar", "datos_imagenes")
        assert (folder / "helpers" / "__init__.py").exists()
        yield opened


def test_it_comes_up_in_spanish_with_its_checks_folded(notebook):
    expect(notebook.page.locator(".lm-MenuBar")).to_contain_text("Archivo")
    check = notebook.go_to("prueba_2a_umbral")
    expect(check).to_contain_text("Comprobación 2.A", **SEEN)
    expect(check).not_to_contain_text("debe_ser", **SEEN)


def test_a_misconception_is_a_card_that_links_to_the_lesson(notebook):
    notebook.run("respuesta_2a", source="def predecir(s, t):\n    return np.asarray(s) >= t")
    expect(notebook.run("prueba_2a_umbral")).to_contain_text("✓ 2.A")
    output = notebook.run("prueba_2a_empates")
    expect(output.locator(".tarjeta")).to_contain_text("cuentas como positivo un empate")
    expect(output.locator("[data-mime-type$=stderr]")).to_have_count(1)
    expect(output.locator("[data-mime-type$=stderr]")).to_be_hidden()
    output.get_by_role("link").click()
    heading = notebook.page.get_by_role("heading", name="Del score a la predicción")
    expect(heading).to_be_in_viewport()


def test_a_check_does_not_pass_a_stale_definition(notebook):
    notebook.run("respuesta_2a", source="def predecir(s, t):\n    return np.asarray(s) > t")
    failed = notebook.run("respuesta_2a", source="def predecir(s, t)\n    return s")
    expect(failed).to_contain_text("Faltan los dos puntos")
    expect(notebook.run("prueba_2a_umbral")).to_contain_text("detenido en la línea 1")


def test_a_lesson_cell_says_which_exercise_it_waits_for(notebook):
    output = notebook.run("respuesta_2b_dibujar", "u02-c22")
    expect(output).to_contain_text("espera al ejercicio 2.B")
    expect(output).not_to_contain_text("Traceback")


def test_an_explorer_moves_and_survives_reopening(notebook):
    output = notebook.run("u02-c43")
    picture = output.locator("img.widget-image")
    before = picture.get_attribute("src")
    output.locator(".noUi-base").first.click()
    expect(picture).not_to_have_attribute("src", before)
    notebook.reopen()
    cell = notebook.go_to("u02-c43")
    expect(cell.locator("img")).to_be_visible()
    expect(cell).to_contain_text("model not found")
    expect(cell).not_to_contain_text("model not found", **SEEN)
