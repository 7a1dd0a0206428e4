"""No character that a student or a teacher types goes missing on any page."""

import base64
import zipfile

import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import example, given, settings
from hypothesis import strategies as st

from course.base.folder import CourseFolder
from course.marks.result.notebooks import CellMark, NotebookMarks
from course.notebook import cells
from course.notebook.unit import read_unit
from course.pages.feedback import feedback_page
from course.pages.formgrader import for_formgrader
from course.pages.markdown import LONGEST, render_answer, render_statement
from course.rebuild import rebuild
from tests.teacher.kit import PICTURE, RIGHT, UNIT, Course, as_formgrader_shows, cell_of

pytestmark = pytest.mark.xdist_group("typed")

PROSE = [
    "Si FP<FN el modelo es peor que si FP>FN. Falta el 98 %.",
    "5$ por FP y 100$ por FN, o $5 y $100",
    "y_true*y_pred y sano*positivo",
    "a<b y c>d <!-- nota --> </div> [nota]: aparte",
]
PIECES = [
    *PROSE,
    *"<>&*_`$\\[]()!#|-~:=\"'{}^ñ9",
    *[" ", "\n", "\n\n", "    ", "$$", "```", "<b>", "<pre>", "&lt;", "1. ", "|-|", "](files/a)"],
    *["\\phantom{x}", "\\begin{align}", "\\end{align}", "![a](b.png)", "[a](b 'c')"],
]


def text_of(markup):
    return BeautifulSoup(markup, "html.parser").get_text()


def squeezed(text):
    return "".join(text.split())


@pytest.fixture(scope="module")
def unit(tmp_path_factory):
    return read_unit(CourseFolder.at(Course(tmp_path_factory.mktemp("typed")).root), UNIT)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=14).map("".join).filter(str.strip))
@example("|a|\n|-|\n|1|2|")
@pytest.mark.slow
def test_every_character_is_on_both_pages(unit, typed):
    (master,) = unit.masters
    notebook = rebuild(master, master.released).notebook
    cell_of(notebook, "why").source = typed
    cells.set_origin(cell_of(notebook, "why"), "student")
    shown = for_formgrader(unit, master, notebook, [], [])
    marks = NotebookMarks({"why": CellMark(None, 1, 0, False)}, {"why": f"¡{typed}!"})
    page = BeautifulSoup(feedback_page(shown, UNIT, unit, "Muestra", marks), "html.parser")

    assert page.select_one(".comment p").get_text() == f"¡{typed}!"
    assert squeezed(typed) in squeezed(page.select_one(".own").get_text())
    marker = BeautifulSoup(as_formgrader_shows(shown), "html.parser")
    assert squeezed(typed) in squeezed(marker.select(".nbgrader_cell")[-1].get_text())


@pytest.mark.parametrize("typed", PROSE)
def test_ordinary_prose_reads_as_typed_with_nothing_to_unfold(typed):
    assert text_of(render_answer(typed)).strip() == typed


def test_markdown_is_still_markdown():
    soup = BeautifulSoup(render_answer("*Sí*, **no**\n$a<b$ y $$\\frac{1}{2}$$"), "html.parser")
    assert [len(soup(tag)) for tag in ("em", "strong", "br", "math", "mfrac")] == [1, 1, 1, 2, 1]
    assert soup.math.get_text() == "a<b"


def test_a_statement_keeps_its_html_and_its_comparisons():
    markup = render_statement(f"<b>Ojo</b>: {PROSE[0]}")
    assert "<b>Ojo</b>" in markup
    assert PROSE[0] in text_of(markup)


def test_no_parser_sees_more_than_a_bounded_text():
    typed = "*a* " * LONGEST
    assert render_answer(typed) == f"<pre><code>{typed}</code></pre>"
    pasted = base64.b64encode(PICTURE * LONGEST).decode()
    assert "<em>" in render_answer(f"*a* ![b](data:image/png;base64,{pasted})")


@pytest.mark.slow
def test_tables_pictures_and_a_flood_through_the_whole_pipeline(course):
    answers = {
        "tabla": "|TP|FN|\n|-|-|\n|18|2|",
        "foto": "![boceto](fotos/mi%20foto.png) ![otro](ausente.png)",
        "espacios": "a" + " " * 500_000 + "b",
    }
    with zipfile.ZipFile(download := course.root.parent / "entregas.zip", "w") as archive:
        for student, why in answers.items():
            notebook = nbformat.writes(course.notebook(RIGHT | {"why": why}))
            archive.writestr(f"{student}/trabajo/{UNIT}.ipynb", notebook)
        archive.writestr("foto/trabajo/fotos/mi foto.png", PICTURE)
    course.ok("grade", UNIT, download)
    for page in (course.page, course.formgrader_page):
        table = BeautifulSoup(page("tabla"), "html.parser")("table")[-1]
        assert [cell.get_text() for cell in table("td")] == ["18", "2"]
        assert base64.b64encode(PICTURE).decode() in page("foto")
        assert "no tenemos la imagen ausente.png" in page("foto")
        assert answers["espacios"] in page("espacios")
