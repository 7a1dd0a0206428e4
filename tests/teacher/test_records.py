"""The term's records, one rule at a time."""

import json
import shutil
import zipfile
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

import nbformat
import openpyxl
import pytest

from course.base.dates import read_date, spelt
from course.base.errors import CourseError
from course.base.rules import DEFAULTS, Rules, read_rules, write_rules
from course.moodle.status import seconds_late
from course.notebook.rubric import read_scheme
from tests.teacher.kit import CODE_ONLY, RIGHT, UNIT, Course, cell_of, snapshot
from tests.teacher.moodle import HEADER, Sent, finals, grade, moodle_files, send_back
from tests.teacher.test_moodle import download, saved

MADRID = ZoneInfo("Europe/Madrid")
FOUR = {"double": RIGHT["double"]}
CLASS = [Sent("Muestra Núñez Alfa", CODE_ONLY), Sent("Muestra Ruiz Beta", FOUR)]

pytestmark = pytest.mark.xdist_group("records")


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("records") / "curso")
    grade(course, CLASS)
    return course.root.parent


@pytest.fixture
def graded(graded_once, tmp_path):
    course = Course(tmp_path / "curso")
    shutil.copytree(graded_once, tmp_path, dirs_exist_ok=True)
    return course


@pytest.mark.parametrize(
    "text",
    [
        "martes, 3 de marzo de 2026, 21:05",
        "dimarts, 3 de març 2026, 21:05",
        "Tuesday, 3 March 2026, 9:05 PM",
        "Tuesday, March 3, 2026, 9:05 PM",
        "3/3/26 21:05",
        "3/3/2026 21.05",
        "2026-03-03T21:05",
    ],
)
def test_dates_in_three_languages(text):
    assert read_date(text, MADRID) == datetime(2026, 3, 3, 20, 5)


def test_the_day_comes_first_and_a_date_must_be_whole():
    assert spelt(read_date("05/10/2026", MADRID), MADRID) == "05/10/2026 23:59"
    assert read_date("2026-10-05", MADRID) == read_date("05/10/2026", MADRID)
    assert [read_date(text, MADRID) for text in ["-", "15 de octubre", "pasado mañana"]] == [
        None
    ] * 3


@pytest.mark.parametrize(
    ("status", "seconds"),
    [
        ("Enviado para calificar - 3 días 10 horas tarde - Calificado", 295200),
        ("Enviado para calificar - 2 días 3 horas después", 183600),
        ("Enviado para calificar - 2 días antes", 0),
        ("Enviado - Plazo ampliado hasta: jueves, 15 de octubre de 2026, 10:00", 0),
        ("Submitted for grading - 5 mins 2 secs late", 302),
        ("S'ha tramès per qualificar - 1 dia 1 hora tard", 90000),
        ("Sin entrega - La Tarea está retrasada por: 3 días", 0),
        ("Enviado para calificar", 0),
    ],
)
def test_moodles_lateness_in_words(status, seconds):
    assert seconds_late(status) == seconds


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[late]\npercent_per_day = 2,5", "percent_per_day = 2,5"),
        ("[late]\npercent_per_day = 200", "late.percent_per_day"),
        ("[late]\npercent_per_day = -1", "late.percent_per_day"),
        ("[late]\npercent_per_day = true", "late.percent_per_day"),
        ("[late]\npercent = 10", "late.percent."),
        ("percent_per_day = 10", "percent_per_day"),
        ('[resits]\ncounts = "mejor"', "resits.counts"),
        ("[weights]\nexamen = nan", "weights.examen"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, text, named):
    (tmp_path / "course.toml").write_text(text)
    with pytest.raises(CourseError, match=named):
        read_rules(tmp_path)


def test_settings_are_read_as_notepad_saves_them_and_rewritten_with_their_comments(tmp_path):
    assert read_rules(tmp_path) == Rules()
    text = DEFAULTS.replace("day = 0", 'day = "2,5 %"') + "# Mía.\n"
    (tmp_path / "course.toml").write_text(text, "utf-16", newline="\r\n")
    write_rules(tmp_path, {"resits": {"cap": 7.0}, "weights": {"Examen 1": 2.5}})
    assert read_rules(tmp_path) == Rules(2.5, "best", 7, {"Examen 1": 2.5})
    assert "# Mía." in (tmp_path / "course.toml").read_text("utf-8")


def test_a_scheme_is_split_into_answer_criteria_and_advice():
    scheme = read_scheme(
        "=== BEGIN SOLUTION ===\nEl B.\n\n**Criterios de corrección**\n\n"
        "- 0,5: compara 0.5 con 0.7. Da 0.25 si solo cita.\n- 1 punto: concluye.\n\nNo restes.\n"
        "=== END SOLUTION ==="
    )
    assert (scheme.model_answer, scheme.advice) == ("El B.", "No restes.")
    assert [(c.points, c.demand, c.advice) for c in scheme.criteria] == [
        (0.5, "Compara 0.5 con 0.7.", "Da 0.25 si solo cita."),
        (1, "Concluye.", ""),
    ]


@pytest.mark.parametrize(
    "table",
    [
        "Nombre;Nota\nMuestra Núñez Alfa;7,5\nMuestra Ruiz Beta;NP\n",
        "Parcial\n\nAPELLIDOS Y NOMBRE\tNOTA (sobre 20)\nNUNEZ ALFA, MUESTRA\t15\n\n",
        "Apellidos,Nombre,Calificación\nNúñez Alfa,Muestra,7.5\n",
        "Email,Mark\nALFA@example.org,7.50\n",
    ],
)
def test_a_table_of_marks_as_people_save_it(graded, table):
    (graded.root / "t.csv").write_bytes(table.encode("cp1252"))
    graded.ok("marks", "Examen", "t.csv")
    assert finals(graded) == {"alfa": (7.75, False), "beta": (2, False)}


def test_a_workbook_of_marks_can_be_added_and_taken_back(graded):
    book = openpyxl.Workbook()
    for row in [["Alumno", "Nota"], ["Muestra Ruiz Beta", 30]]:
        book.active.append(row)
    book.save(graded.root / "t.xlsx")
    graded.ok("marks", "Examen", "t.xlsx", "--out-of", "50")
    assert finals(graded) == {"alfa": (4, False), "beta": (5, False)}
    graded.ok("marks", "Examen", "--undo")
    assert finals(graded) == {"alfa": (8, False), "beta": (4, False)}


@pytest.mark.parametrize(
    ("table", "says"),
    [
        ("Nombre,Nota\nMuestra Ruiz Beta,7,5\n", "more cells"),
        ("Nombre;Nota\nMuestra Ruiz Beta;75\n", "no mark from 0 to 10"),
        ("Nombre;Nota\nMuestra Ruiz Beta;5\nNadie Así;5\n", "Nadie Así"),
        ("Nombre;Nota\nMuestra Ruiz Beta;5\nRuiz Beta, Muestra;6\n", "repeats"),
        ("Nombre;Nota;Nota final\nMuestra Ruiz Beta;5;6\n", "several columns"),
        ("Nombre;Correo;Nota\nMuestra Ruiz Beta;alfa@example.org;5\n", "and the email of"),
        ("a;b\n1;2\n", "a column for the name"),
    ],
)
def test_a_doubtful_table_adds_nothing(graded, table, says):
    (graded.root / "t.csv").write_text(table, "utf-8")
    assert says in graded.run("marks", "Examen", "t.csv").err
    assert finals(graded) == {"alfa": (8, False), "beta": (4, False)}


def test_each_groups_export_of_one_worksheet_is_kept(graded):
    grade(graded, [replace(one, group=group) for one, group in zip(CLASS, "AB", strict=True)])
    for group in "ABA":
        sheet = ["--moodle", "../hoja-100.csv", "--output", "out", "--group", group]
        assert "1 of 1 rows" in graded.ok("export", UNIT, *sheet).out
    files = snapshot(graded.root / "out")
    assert len(files) == 4
    assert b"alfa@" in files[f"{UNIT}-worksheet.csv"]
    assert b"beta@" in files[f"{UNIT}-worksheet-2.csv"]


def test_the_worksheet_of_another_assignment_changes_nothing(graded):
    archive, _ = moodle_files(graded, [Sent(one.name, RIGHT) for one in CLASS], 500)
    before = snapshot(graded.root / "submitted")
    assert "No row" in graded.run("grade", UNIT, archive, "--worksheet", "../hoja-100.csv").err
    assert snapshot(graded.root / "submitted") == before


def test_lateness_is_noted_but_free_until_there_is_a_rule(graded):
    graded.ok("due", UNIT, "2026-10-13 10:00")
    row = graded.rows()["Muestra Núñez Alfa"]
    assert (row.status, row.score, row.notes) == ("graded", 8, ["Handed in 2 d late."])
    (graded.root / "course.toml").write_text("[late]\npercent_per_day = 30")
    assert finals(graded) == {"alfa": (2, False), "beta": (0, False)}
    graded.ok("extend", UNIT, "alfa", "1,5")
    with graded.gradebook() as gradebook:
        submission = gradebook.find_submission(UNIT, "Muestra Núñez Alfa")
        assert (submission.score, submission.late_submission_penalty) == (8, 3)
        assert submission.total_seconds_late == 12 * 3600
    graded.ok("due", UNIT, "none")
    assert finals(graded) == {"alfa": (8, False), "beta": (4, False)}


@pytest.mark.slow
def test_work_that_the_worksheet_does_not_account_for_is_provisional(graded):
    (graded.root / "course.toml").write_text("[late]\npercent_per_day = 10")
    archive, _ = moodle_files(graded, [CLASS[0], Sent(CLASS[1].name, CODE_ONLY)])
    graded.ok("grade", UNIT, archive)
    assert finals(graded) == {"alfa": (8, False), "beta": (8, True)}
    assert send_back(graded)["beta"][0] == ""  # The old worksheet does not settle it.
    absent = Sent("Muestra Gamma", None, "Enviado para calificar")
    grade(graded, [CLASS[0], Sent(CLASS[1].name, CODE_ONLY, time="16/10/2026 9:00"), absent])
    assert finals(graded) == {"alfa": (8, False), "beta": (8, False), "gamma": (0, True)}


@pytest.mark.slow
def test_the_last_attempt_can_count_and_an_annulment_reaches_both(graded):
    resit = [Sent(CLASS[0].name, FOUR), Sent(CLASS[1].name, b"")]
    graded.ok("grade", UNIT, moodle_files(graded, resit, 200)[0], "--resit")
    assert finals(graded) == {"alfa": (8, False), "beta": (4, True)}
    (graded.root / "course.toml").write_text('[resits]\ncounts = "last"')
    graded.ok("annul", UNIT, "Explain it", "--self-assessed")
    assert finals(graded)["alfa"] == (5, False)
    page = graded.root / "feedback" / CLASS[0].name / f"{UNIT}-recuperacion" / f"{UNIT}.html"
    assert "The model reason." in page.read_text("utf-8")
    graded.ok("annul", UNIT, "why", "--undo")
    assert "The model reason." not in page.read_text("utf-8")


@pytest.mark.slow
def test_canvas_says_only_that_work_was_late(course):
    with zipfile.ZipFile(archive := course.root.parent / "submissions.zip", "w") as canvas:
        for prefix in ("muestrauna_LATE_11", "muestraotra_12"):
            canvas.writestr(
                f"{prefix}_99_{UNIT}.ipynb", nbformat.writes(course.notebook(CODE_ONLY))
            )
    (course.root / "course.toml").write_text("[late]\npercent_per_day = 10")
    course.ok("grade", UNIT, archive)
    assert course.marks() == {"muestraotra": ("graded", 8), "muestrauna": ("graded", 7)}


@pytest.mark.slow
def test_a_teams_mark_is_each_members_in_the_final(course):
    rows = [
        [
            f"Participante{n}",
            f"Muestra {user}",
            f"{user}@example.org",
            "Enviado",
            "",
            "10",
            "Azul",
            "",
            "",
        ]
        for n, user in enumerate(["alfa", "beta"], 100)
    ]
    (sheet := course.root.parent / "hoja-100.csv").write_bytes(saved([HEADER, *rows]))
    course.ok("grade", UNIT, download(course, [(7, "Azul", "", CODE_ONLY)]), "--worksheet", sheet)
    course.ok("extend", UNIT, "alfa", "2")
    assert all(part in course.ok("log", "beta").out for part in ("Graded.", "extension: 2"))
    course.ok("override", UNIT, "beta", "3", "--reason", "No participó")
    assert finals(course) == {"alfa": (8, False), "beta": (3, False)}
    assert [grade for grade, _ in send_back(course).values()] == ["8.00", "3.00"]


@pytest.mark.slow
def test_the_repositorys_own_notebook_is_listed_as_a_copy_and_keeps_its_mark(tmp_path):
    course = Course(tmp_path / "curso", [unit := "06_decisiones"])
    course.submit(
        "muestra", (course.root / "source" / unit / f"{unit}.ipynb").read_bytes(), unit=unit
    )
    assert "possible copy" in course.ok("grade", unit).out
    (match,) = json.loads(course.ok("copies", unit, "--format", "json").out)
    row = course.rows(unit)["muestra"]
    assert (match["students"], row.auto_score) == (["muestra"], row.auto_max)


def test_a_second_table_keeps_the_marks_of_those_absent_from_it(graded):
    for alfa, beta in [("6", "-"), ("-", "-0,50")]:
        rows = f"Correo;Calificación/10,00\nalfa@example.org;{alfa}\nbeta@example.org;{beta}\n"
        (graded.root / "t.csv").write_text(rows, "utf-8")
        graded.ok("marks", "Examen", "t.csv")
    assert finals(graded) == {"alfa": (7, False), "beta": (2, False)}


def test_one_mark_set_ahead_does_not_make_a_unit_count_for_everyone(graded):
    shutil.copytree(graded.master.parent, graded.root / "source" / "otra")
    graded.ok("override", "otra", "alfa", "7", "--reason", "Convalidada")
    graded.ok("override", UNIT, "beta", "6", "--reason", "Oral", "--resit")
    assert finals(graded) == {"alfa": (7.5, False), "beta": (6, False)}


def test_a_weight_that_names_nothing_is_said_and_leaves_the_marks_provisional(graded):
    (graded.root / "course.toml").write_text("[weights]\nExamen = 3")
    assert "weights.Examen" in graded.ok("export", "--final").err
    assert finals(graded) == {"alfa": (8, True), "beta": (4, True)}


def test_a_mark_given_on_another_scale_goes_back_to_review(graded):
    graded.mark(CLASS[0].name, "why", 2)
    with graded.editing_master() as master:
        cell_of(master, "why").metadata.nbgrader.points = 4
    graded.ok("release", UNIT)
    assert "its points changed after you marked it" in graded.rows()[CLASS[0].name].notes[0]


@pytest.mark.slow
def test_namesakes_stay_in_doubt_until_emails_tell_them_apart(course):
    shutil.copytree(course.master.parent, course.root / "source" / "otra")
    twins = [Sent("Muestra Íñiga", CODE_ONLY, user="una"), Sent("Muestra Íñiga", FOUR, user="otra")]
    course.ok("grade", UNIT, moodle_files(course, twins)[0])
    assert "may be Muestra Íñiga" in grade(course, twins, first_id=200, unit="otra").err
    assert [is_open for _, is_open in finals(course).values()] == [True] * 4
    grade(course, twins)
    assert finals(course) == {"una": (8, False), "otra": (4, False)}

    course.ok("forget", "otra@example.org", "--yes")
    archive, sheet = moodle_files(course, twins[1:], 300)
    assert "--worksheet" in course.run("grade", UNIT, archive, "--resit").err
    course.run("grade", UNIT, archive, "--resit", "--worksheet", sheet)
    assert finals(course) == {"una": (8, False)}


@pytest.mark.slow
def test_the_rule_costs_the_same_when_one_of_two_notebooks_is_blank(course):
    shutil.copy(course.master, course.master.with_name("zeta.ipynb"))
    (course.root / "course.toml").write_text("[late]\npercent_per_day = 10")
    grade(course, [Sent("Muestra Alfa", CODE_ONLY, "Enviado - 3 horas después")])
    assert course.rows()["Muestra Alfa"].score == 6  # 8, less a tenth of 20.
