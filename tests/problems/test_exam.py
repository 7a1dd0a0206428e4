"""Both formats of an exam, read back as Moodle and a teacher would."""

import base64
import re
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.problems import PROPORTION, exam_file
from tests.problems.solvers import SOLVERS, numbers_in
from tests.teacher.kit import Course

BAYES = "¿Me creo este positivo?"


def exam(course, format="moodle", units=("02_bayes",), variants=4, title=""):
    return exam_file(CourseFolder.at(course.root), list(units), format, variants, title)


def soup(markup):
    return BeautifulSoup(markup, "html.parser")


def categories(content):
    """The questions of each category. In a path, `//` is a slash that separates nothing."""
    found = {}
    for question in ElementTree.fromstring(content):
        if question.get("type") == "category":
            names = re.split("(?<!/)/(?!/)", question.findtext("category/text"))
            current = found[tuple(name.replace("//", "/").strip() for name in names)] = []
        else:
            current.append(question)
    return found


def statements(content):
    return [q.findtext("questiontext/text") for qs in categories(content).values() for q in qs]


def marked(question, value):
    """The mark and feedback of the first answer whose tolerance holds the value."""
    for answer in question.iter("answer"):
        distance = abs(value - float(answer.findtext("text")))
        if distance <= float(answer.findtext("tolerance")) + 1e-15:
            return answer.get("fraction"), answer.findtext("feedback/text")
    return "0", None


def test_moodle_marks_what_the_wording_asks_for_and_names_a_slip(course):
    bank = categories(exam(course, variants=20))
    assert [len(questions) for questions in bank.values()] == [20] * 4
    for question in bank["$course$", "top", "Examen de la unidad 2", f"02_bayes: {BAYES}"]:
        text = soup(question.findtext("questiontext/text")).text
        assert question.get("type") == "numerical" and PROPORTION.instruction in text
        answer, slips = SOLVERS[BAYES](text, *numbers_in(text)[:3])
        for value in (answer, round(answer, 3), int(answer * 1000) / 1000):
            assert marked(question, value)[0] == "100"
        assert marked(question, answer + 0.002) == ("0", None)
        mark, feedback = marked(question, round(slips["prevalencia_ignorada"], 3))
        assert mark == "0" and "La prevalencia lo cambia todo" in feedback
        assert "porcentaje" in marked(question, round(100 * answer, 1))[1]
        assert "VPP =" in question.findtext("generalfeedback/text")


def test_figures_travel_inside_both_files(tmp_path):
    course = Course(tmp_path, ours=["07_mnist"])
    bank = ElementTree.fromstring(exam(course, units=[], variants=1))
    texts = [text for text in bank.iter("questiontext") if "<img" in text.findtext("text")]
    printed = soup(exam(course, "paper", units=[], variants=1)).select("img")
    assert len(texts) == 2
    for text, image in zip(texts, printed, strict=True):
        file = text.find("file")
        assert soup(text.findtext("text")).img["src"] == f"@@PLUGINFILE@@/{file.get('name')}"
        assert base64.b64decode(file.text).startswith(b"\x89PNG")
        assert image["src"] == f"data:image/png;base64,{file.text}"


def test_the_key_answers_each_sheet_and_no_sheet_holds_it(course):
    page = soup(exam(course, "paper"))
    answers = page.select(".answers tr")[1:]
    meanings = page.select(".meanings")[2].select("tr")
    column = ["prevalencia" in cell.text for cell in meanings[0].select("td")].index(True)
    sheets = page.select(".sheet")
    assert [sheet.header.b.text for sheet in sheets] == ["Hoja 1", "Hoja 2", "Hoja 3", "Hoja 4"]
    for sheet, row, wrong in zip(sheets, answers, meanings[1:], strict=True):
        text = sheet.select("article div")[2].text
        answer, slips = SOLVERS[BAYES](text, *numbers_in(text)[:3])
        assert float(row.select("td")[2].text) == pytest.approx(answer, abs=0.00051)
        slip = float(wrong.select("td")[column].text)
        assert slip == pytest.approx(slips["prevalencia_ignorada"], abs=0.00051)
        assert "Respuesta:" not in sheet.text and "Parece" not in sheet.text


def test_the_numbers_follow_from_the_secret_the_title_and_the_units(course):
    first = exam(course)
    assert exam(course) == first
    assert set(statements(first)) < set(statements(exam(course, variants=5)))
    others = [exam(course, title="Recuperación"), exam(course, units=[])]
    secret = course.root / ".course" / "exam-secret"
    assert secret.read_bytes() not in first
    secret.unlink()
    for other in [*others, exam(course)]:
        assert not set(statements(first)) & set(statements(other))
    secret.write_text("")
    with pytest.raises(CourseError, match="exam-secret is empty"):
        exam(course)


def test_a_title_stays_text(course):
    title = "/1.º A/B <script>&amp; ]]>\x00\n{{ x }}/"
    shown = "/1.º A/B <script>&amp; ]]> {{ x }}/"
    assert {path[2] for path in categories(exam(course, title=title))} == {shown}
    page = soup(exam(course, "paper", title=title))
    assert page.h1.text == shown and not page.script


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"variants": 0}, "1 to 500 variants, not 0"),
        ({"variants": 501}, "1 to 500 variants, not 501"),
        ({"title": "x" * 121}, "Shorten the title"),
        ({"units": ["02_bayes", "tarea"]}, "no problems for tarea"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(course, options, message):
    with pytest.raises(CourseError, match=message):
        exam(course, **options)


def test_a_half_is_rounded_up():
    assert list(map(PROPORTION.written, [0.0625, 0.1235, 0.5])) == ["0.063", "0.124", "0.500"]
