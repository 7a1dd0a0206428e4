"""Only a decision that names a doubt, or new work, closes it."""

import pytest
from bs4 import BeautifulSoup

from course.base.errors import Stale
from tests.record.kit import EIGHT, FOUR, LATE
from tests.teacher.kit import RIGHT, UNIT, cell_of
from tests.teacher.moodle import Sent, grade, moodle_files

ALFA, DRAFT = "Muestra Alfa", "Borrador (no enviado)"
LATER = "viernes, 16 de octubre de 2026, 09:00"


@pytest.fixture
def fallen(term):
    grade(term, [Sent(ALFA, EIGHT)])
    term.runner.mishaps["test_half"].add("def")
    term.ok("grade", UNIT, "--force")
    assert term.status(ALFA) == ("needs_review", 4)
    return term


def test_no_regrade_closes_a_fall(fallen):
    fallen.ok("grade", UNIT, "--force")
    row = fallen.rows()[ALFA]
    assert (row.status, row.score) == ("needs_review", 4)
    assert "test_half went from 4 to 0" in row.notes[-1]


def test_each_fall_is_a_new_doubt(fallen):
    fallen.ok("accept", UNIT, "alfa")
    assert fallen.status(ALFA) == ("graded", 4)
    fallen.runner.mishaps["test_double"].add("def")
    fallen.ok("grade", UNIT, "--force")
    assert fallen.status(ALFA) == ("needs_review", 0)

    fallen.ok("accept", UNIT, "alfa")
    for mishaps, expected in [(set(), ("graded", 4)), ({"def"}, ("needs_review", 0))]:
        fallen.runner.mishaps["test_double"] = mishaps
        fallen.ok("grade", UNIT, "--force")
        assert fallen.status(ALFA) == expected


def test_new_work_closes_it(fallen):
    fallen.runner.mishaps["test_half"].clear()
    grade(fallen, [Sent(ALFA, FOUR, time=LATER)])
    assert fallen.status(ALFA) == ("graded", 4)


@pytest.mark.parametrize("where", ["formgrader", "desk"])
def test_points_for_one_test_close_no_doubt_about_another(term, where):
    term.runner.crashes.add("def")
    grade(term, [Sent(ALFA, EIGHT)])
    if where == "desk":
        term.post(f"/unidad/{UNIT}/puntos", carpeta=ALFA, **points_form(term, 1, "3"))
    else:
        term.mark(ALFA, "test_double", 3)
    for _ in range(2):
        assert term.status(ALFA) == ("needs_review", 3)
        term.ok("grade", UNIT)
    term.mark(ALFA, "test_double", 3)  # Resolve, which changes no points.
    assert term.status(ALFA) == ("graded", 3)
    term.ok("grade", UNIT, "--force")
    assert term.status(ALFA) == ("graded", 3)
    assert "taken as it stands.  (nbgrader)" in term.ok("log").out


def points_form(term, number, typed):
    page = BeautifulSoup(term.get(f"/unidad/{UNIT}/puntos", carpeta=ALFA)["html"], "html.parser")
    names = [f"{field}-{number}" for field in ("version", "antes")]
    return {n: page.find("input", {"name": n})["value"] for n in names} | {
        f"puntos-{number}": typed
    }


@pytest.mark.parametrize("button", ["Darla por buena", "No admitirla"])
def test_a_button_on_a_page_of_older_work_is_refused(term, button):
    grade(term, [Sent(ALFA, FOUR, DRAFT)])
    page = term.get("/dudas")
    grade(term, [Sent(ALFA, EIGHT, DRAFT, LATER)])
    with pytest.raises(Stale):
        term.press(page, button)
    assert term.status(ALFA) == ("needs_review", 8)


@pytest.mark.parametrize(("button", "score"), [("Darla por buena", 8), ("Mantener el 0", 0)])
def test_work_that_comes_after_a_fixed_mark_is_shown_and_the_teacher_chooses(term, button, score):
    grade(term, [Sent(ALFA, b"%PDF-1.7"), Sent("Muestra Beta", FOUR)])
    term.ok("override", UNIT, "alfa", "0", "--reason", "Entregó un PDF")
    grade(term, [Sent(ALFA, EIGHT, time=LATER), Sent("Muestra Beta", FOUR)])
    assert term.status(ALFA) == ("needs_review", 8)
    term.press(term.get("/dudas"), button)
    assert term.status(ALFA) == ("graded", score)


@pytest.mark.parametrize("time", [LATER, Sent("").time])
def test_a_draft_refused_with_a_0_and_then_sent_is_reviewed(term, time):
    grade(term, [Sent(ALFA, EIGHT, DRAFT)])
    term.press(term.get("/dudas"), "No admitirla")
    assert term.status(ALFA) == ("graded", 0)
    grade(term, [Sent(ALFA, EIGHT, time=time)])
    assert term.status(ALFA) == ("needs_review", 8)


def test_a_draft_that_is_then_sent_needs_nothing(term):
    grade(term, [Sent(ALFA, EIGHT, DRAFT)])
    grade(term, [Sent(ALFA, EIGHT, time=LATER)])
    assert term.status(ALFA) == ("graded", 8)


def test_points_typed_on_a_doubt_are_saved_with_it(fallen):
    fallen.press(fallen.get("/dudas"), "Darla por buena", **{"puntos-2": "2,5"})
    assert fallen.status(ALFA) == ("graded", 6.5)


def test_doubts_whose_cause_has_gone_are_closed_together_and_only_by_the_teacher(term):
    term.runner.crashes.add("def")
    grade(term, [Sent(ALFA, EIGHT), Sent("Muestra Beta", EIGHT)])
    term.runner.crashes.clear()
    term.ok("grade", UNIT, "--force")
    assert set(term.marks().values()) == {("needs_review", 8)}
    term.press(term.get("/dudas"), "Cerrar esas 2")
    assert set(term.marks().values()) == {("graded", 8)}


def test_a_mark_waits_for_a_changed_answer_and_holds_again_for_the_first(term):
    grade(term, [Sent(ALFA, RIGHT)])
    term.mark(ALFA, "why", 2)
    grade(term, [Sent(ALFA, RIGHT | {"why": "Otra."}, time=LATER)])
    assert term.status(ALFA) == ("needs_review", 10)
    assert "Puntuar 1 respuesta" in term.get("/").get_text()
    report = (term.root / "reports" / f"{UNIT}.html").read_text("utf-8")
    assert '"wait">1</b> con respuestas escritas por corregir' in report
    term.ok("undo")
    assert term.status(ALFA) == ("graded", 10)


def test_a_mark_typed_before_the_points_changed_is_reviewed_whatever_ran_first(term):
    grade(term, [Sent(ALFA, RIGHT)])
    term.mark(ALFA, "why", 2)
    with term.editing_master() as master:
        cell_of(master, "why").metadata.nbgrader.points = 4
    term.ok("grade", UNIT)
    assert term.status(ALFA) == ("needs_review", 10)
    term.ok("accept", UNIT, "alfa")
    assert term.status(ALFA) == ("graded", 10)


@pytest.mark.parametrize("answer", ["worksheet", "button"])
def test_moodles_work_with_no_date_is_provisional_under_a_late_rule(term, answer):
    archive, sheet = moodle_files(
        term, [Sent("Muestra Alfa", EIGHT, LATE), Sent("Muestra Beta", EIGHT)]
    )
    term.ok("grade", UNIT, archive)
    assert list(term.marks().values()) == [("needs_review", 8)] * 2
    if answer == "worksheet":
        term.ok("grade", UNIT, "--worksheet", sheet)
    else:
        term.press(term.get("/dudas"), "Seguir sin esas fechas")
    first = 5 if answer == "worksheet" else 8
    assert list(term.marks().values()) == [("graded", first), ("graded", 8)]
