"""Erasing edits what we wrote, and lists the rest."""

import shutil

import pytest

from tests.record.kit import EIGHT, FOUR, SECOND
from tests.teacher.kit import RIGHT, UNIT
from tests.teacher.moodle import Sent, finals, grade, moodle_files, send_back
from tests.teacher.test_term import unpacked

ALFA, BETA = "Muestra Alfa", "Muestra Ruiz Beta"


def test_the_teachers_own_files_are_not_touched(term):
    for student in ("17", "18"):
        term.submit(student, EIGHT)
    term.ok("grade", UNIT)
    (term.root / "datos").mkdir()
    (data := term.root / "datos" / "pacientes.csv").write_text("id,edad\n17,40\n18,17\n")
    term.ok("export", "--output", "notas.csv")
    term.ok("forget", "17", "--yes")
    assert data.read_text() == "id,edad\n17,40\n18,17\n"
    assert [line[:2] for line in (term.root / "notas.csv").read_text().splitlines()] == [
        "st",
        "18",
        "18",
    ]


def test_their_name_leaves_what_was_written_of_others(term):
    people = [Sent(ALFA, RIGHT), Sent(BETA, EIGHT)]
    grade(term, people)
    term.mark(ALFA, "why", 0, "Igual que la de RUIZ BETA.")
    term.ok("override", UNIT, "alfa", "0", "--reason", f"Copiada de {BETA} (beta@example.org)")
    send_back(term)
    for output in ("n.csv", "n.json", "n.xlsx"):
        term.ok("export", "--output", output)
        term.ok("export", "--final", "--output", f"final-{output}")
    shutil.copy(term.root / "n.csv", edited := term.root / "mía.csv")
    shutil.copy(moodle_files(term, people)[0], download := term.root / "entregas.zip")

    said = term.ok("forget", "beta@example.org", "--yes").err

    assert [line.split(": ")[-1] for line in said.splitlines()] == [str(download), str(edited)]
    edited.unlink(), download.unlink()
    assert not [n for n, data in unpacked(term.root) if b"beta" in (n.encode() + data).lower()]
    assert "Copiada de […] ([…])" in send_back(term)["alfa"][1]
    assert "Igual que la de […]." in term.page(ALFA)
    assert b"alfa" in (term.root / "final-n.json").read_bytes()


def test_a_team_keeps_its_work_and_its_days_when_a_member_is_erased(term):
    sheet = term.team_sheet({"alfa": "Azul", "beta": "Azul"}, status="Enviado - 2 días después")
    term.ok("grade", UNIT, term.moodle_zip({"Azul_7": EIGHT}), "--worksheet", sheet)
    term.ok("extend", UNIT, "beta", "2")
    term.ok("forget", "beta@example.org", "--yes")
    assert finals(term) == {"alfa": (8, False)}


def test_a_namesake_keeps_the_work_that_lies_in_the_erased_ones_folder(term):
    grade(term, [Sent(ALFA, EIGHT)])
    archive, sheet = moodle_files(term, [Sent(ALFA, FOUR, user="otra")], 200, SECOND)
    term.ok("grade", SECOND, archive)
    term.ok("grade", SECOND, "--worksheet", sheet)
    term.ok("merge", "alfa@example.org", "otra@example.org", "--apart")
    term.ok("forget", "alfa@example.org", "--yes")
    assert finals(term) == {"otra": (4, False)}
    assert not [name for name, data in unpacked(term.root) if b"alfa@" in data]


@pytest.mark.parametrize(
    "granted", [("due", "14/10/2026 12:00", "--group", "B"), ("extend", "beta", "2")]
)
def test_a_team_keeps_the_date_that_it_owed_to_an_erased_member(term, granted):
    roster = "Nombre;Correo;Grupo\nMuestra Alfa;alfa@example.org;A\nMuestra Beta;beta@example.org;B"
    term.ok("roster", term.file("lista.csv", roster))
    term.ok("due", UNIT, "12/10/2026 12:00")
    term.ok(granted[0], UNIT, *granted[1:])
    sheet = term.team_sheet({"alfa": "Azul", "beta": "Azul"}, time="15/10/2026 10:00")
    term.ok("grade", UNIT, term.moodle_zip({"Azul_1": EIGHT}), "--worksheet", sheet)
    assert finals(term)["alfa"] == (7, False)
    term.ok("forget", "beta@example.org", "--yes")
    assert finals(term) == {"alfa": (7, False)}
