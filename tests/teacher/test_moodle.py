"""From Moodle's download and worksheet to the two files that go back."""

import csv
import io
import shutil
import zipfile

import nbformat
import pytest

from course.moodle.worksheet import read_worksheet
from tests.teacher.kit import CODE_ONLY, RIGHT, UNIT, Course, snapshot

HEADERS = {
    "es": "Identificador,Nombre completo,Dirección de correo,Estado,Calificación,"
    "Calificación máxima,La calificación puede ser cambiada,Última modificación (calificación),"
    "Comentarios de retroalimentación",
    "en": "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,"
    "Last modified (grade),Feedback comments",
    "ca": "Identificador,Nom complet,Adreça electrònica,Estat,Qualificació,Qualificació màxima,"
    "La qualificació es pot canviar,Darrera modificació (qualificació),Comentaris de retroacció.",
}
FOUR = {"double": CODE_ONLY["double"]}
CLASS = [
    (11, "Muestra Íñiga", "a", CODE_ONLY),
    (12, "Muestra Gemela", "b", CODE_ONLY),
    (13, "Muestra Gemela", "c", FOUR),
    (14, "Muestra Pendiente", "d", RIGHT),
    (15, "Muestra Rota", "e", b"<html></html>"),
    (16, "Muestra Ausente", "f", None),
]
GRADES = ["80.00", "80.00", "40.00", "", "", ""]

pytestmark = pytest.mark.xdist_group("moodle")


def download(course, people, unit=UNIT):
    path = course.root.parent / f"{unit}.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for number, name, _, work in people:
            if isinstance(work, dict):
                work = nbformat.writes(course.notebook(work, unit))
            if work is not None:
                prefix = f"{name}_{number}" if number else name
                archive.writestr(f"{prefix}_assignsubmission_file/{unit}.ipynb", work)
    return path


def table(people, language="es"):
    return [HEADERS[language].split(",")] + [
        [
            f"Participante{n}",
            name,
            f"{user}@example.org",
            "Enviado; sí",
            "",
            "100,00",
            "Sí",
            "-",
            "",
        ]
        for n, name, user, _ in people
    ]


def saved(rows, delimiter=",", encoding="utf-8-sig"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode(encoding)


def send(course, content, *options, unit=UNIT):
    (course.root / "hoja.csv").write_bytes(content)
    shutil.rmtree(course.root / "out", ignore_errors=True)
    result = course.run("export", unit, "--moodle", "hoja.csv", "--output", "out", *options)
    if result.code == 0:
        text = (course.root / "out" / f"{unit}-worksheet.csv").read_text("utf-8")
        result.table = list(csv.reader(io.StringIO(text)))
        grades = {row[0]: row[4] for row in result.table[1:]}
        listed = read_worksheet(course.root / "hoja.csv").lines
        result.grades = [grades.get(line["identifier"], "") for line in listed]  # "" if left out.
    return result


@pytest.fixture(scope="module")
def graded_once(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("moodle") / "curso")
    course.ok("grade", UNIT, download(course, CLASS))
    return course


@pytest.fixture
def graded(graded_once, course):
    """A worksheet given at export is imported, so each test has its own folder."""
    shutil.copytree(graded_once.root, course.root, dirs_exist_ok=True)
    return course


def test_the_round_trip(graded):
    original = table(CLASS)
    result = send(graded, saved(original))

    assert result.grades == GRADES
    assert (
        result.table[1][8]
        == "Nota: 80 de 100. En puntos del cuaderno, 8 de 10. La corrección va adjunta."
    )
    kept = [row[:4] + row[5:8] for row in original[:4]]  # The header, and the rows with a mark.
    assert [row[:4] + row[5:8] for row in result.table] == kept
    assert all(name in result.err for name in ["Pendiente", "Rota", "Ausente"])
    with zipfile.ZipFile(graded.root / "out" / f"{UNIT}-feedback.zip") as archive:
        assert archive.namelist() == [
            f"{name}_{number}_assignsubmission_file/correccion-{UNIT}.html"
            for number, name, *_ in CLASS[:3]
        ]
        assert '"mark">4 ' in archive.read(archive.namelist()[2]).decode()
    assert send(graded, saved(result.table)).table == result.table


def test_a_teachers_comment_is_never_uploaded_back(graded):
    """Moodle downloads it without its links and paragraphs, and would store it so."""
    rows = table(CLASS)
    rows[1][8] = rows[6][8] = "Mira esto. Y esto."
    result = send(graded, saved(rows))
    assert result.grades == GRADES and result.table[0] == rows[0][:8]
    assert "with none of ours: Muestra Íñiga" in result.err
    comments = read_worksheet(graded.root / "out" / f"{UNIT}-comments.csv").lines
    assert [(line.participant, line["comment"][:8]) for line in comments] == [
        ("12", "Nota: 80"),
        ("13", "Nota: 40"),
    ]


@pytest.mark.parametrize("language", HEADERS)
@pytest.mark.parametrize(
    ("delimiter", "encoding"), [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")]
)
def test_worksheets_as_people_save_them(graded, language, delimiter, encoding):
    rows = table(CLASS, language)
    rows[6][4] = "7,5"
    result = send(graded, saved([["Notas"], [], *rows, [""] * 9], delimiter, encoding))
    assert result.grades == GRADES
    assert result.table[0] == rows[0]
    assert result.table[1][8].startswith("Nota: 80 de 100")
    assert result.table[1][1] == "Muestra Íñiga"


def test_pending_work_goes_only_on_request(graded):
    result = send(graded, saved(table(CLASS)), "--provisional")
    assert result.grades == [*GRADES[:3], "80.00", "", ""]
    assert "provisional" in result.table[4][8]


def test_a_row_is_not_filled_on_its_number_alone(graded):
    rows = table(CLASS)
    rows[1][1] = "Otra Persona"
    rows[2][6] = "No"
    result = send(graded, saved(rows))
    assert result.grades == ["", "", *GRADES[2:]]
    assert "is surely theirs: Muestra Íñiga" in result.err
    assert "locked" in result.err


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (b"", "not a Moodle grading worksheet"),
        (b"PK\x03\x04\x00\x81\xff", "not a Moodle grading worksheet"),
        (saved(table([(900, "Muestra Íñiga", "a", None)])), "No row of this worksheet"),
        (saved(table(CLASS + CLASS[:1])), "repeats"),
        (saved(table(CLASS)).replace(b"100,00", b"Apto"), "'Apto' as its maximum"),
        (saved(table(CLASS)).replace(b'"100,00"', b"100,00") + b"P7,,,,,1,,,,x", "more cells"),
        (saved(row[:5] for row in table(CLASS)), "no Maximum grade column"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_worksheet_is_refused(graded, content, says):
    result = send(graded, content)
    assert result.code == 1
    assert says in result.err
    assert snapshot(graded.root / "out") == {}


def test_a_newer_download_regrades_only_what_changed(graded):
    newer = [*CLASS[:3], (14, "Muestra Pendiente", "d", RIGHT | {"why": "Otra."}), *CLASS[4:]]
    assert "1 graded now, 4 unchanged" in graded.ok("grade", UNIT, download(graded, newer)).out


def test_the_worksheet_settles_who_is_who_across_units(course):
    (course.root / "source" / "otra").mkdir()
    shutil.copy(course.master, course.root / "source" / "otra" / "otra.ipynb")
    second = [
        (21, "Muestra Íñiga", "z", FOUR),  # Another person, although the name is the same.
        (22, "Muestra Gemela", "c", RIGHT),
        (23, "Muestra Gemela", "b", {}),
    ]
    course.ok("grade", UNIT, download(course, CLASS[:3]))
    send(course, saved(table(CLASS[:3])))
    course.ok("grade", "otra", download(course, second, "otra"))
    course.mark("Muestra Gemela (22)", "why", 2, unit="otra")

    assert send(course, saved(table(second)), unit="otra").grades == ["40.00", "100.00", "0.00"]

    assert "0 graded now" in course.ok("grade", "otra", course.root.parent / "otra.zip").out
    first, later = course.rows(UNIT), course.rows("otra")
    assert {student: (first[student].score, later[student].score) for student in first} == {
        "Muestra Gemela (12)": (8, 0),
        "Muestra Gemela (13)": (4, 10),
        "Muestra Íñiga": (8, None),
        "Muestra Íñiga (21)": (None, 4),
    }
    assert "Muestra Íñiga (21) may be Muestra Íñiga" in course.ok("export", "--final").err


def test_work_from_a_plain_folder_is_matched_by_account_or_by_a_name_of_its_own(course):
    for student in ["muestra iniga", "c", "Muestra Gemela"]:
        course.submit(student, FOUR)
    course.ok("grade", UNIT)
    result = send(course, saved(table(CLASS)))
    assert result.grades == ["40.00", "", "40.00", "", "", ""]
    assert "is surely theirs: Muestra Gemela" in result.err


@pytest.mark.parametrize(
    ("name", "grade"),
    [
        ("Otra Muestra Gemela", "80.00"),
        ("Gemela, Mue?tra", "80.00"),
        ("Muestra Mel?iza", ""),
    ],
)
def test_a_name_may_be_written_another_way(graded, name, grade):
    rows = table(CLASS)
    rows[2][1] = name
    assert send(graded, saved(rows)).grades[1] == grade


def test_a_grade_that_moodle_already_has_is_never_changed_or_kept_in_silence(graded):
    rows = table(CLASS)
    rows[1][4], rows[2][4], rows[3][4], rows[4][4] = "80,0", "95,00", "40", "55,00"
    result = send(graded, saved(rows))
    assert result.grades[:4] == [*GRADES[:3], ""]
    assert "Moodle has: Muestra Gemela (Participante12), 95,00 → 80,00.\n" in result.err
    assert "(Participante14) [Moodle: 55,00]" in result.err


def test_a_sibling_does_not_get_the_mark(course):
    people = [(1, "Una Muestra Doble", "a", FOUR), (2, "Muestra Sola", "b", {})]
    course.ok("grade", UNIT, download(course, people))
    rows = table([(1, "Otra Muestra Doble", "c", None), people[1]])
    assert send(course, saved(rows)).grades == ["", "0.00"]


@pytest.mark.parametrize("name", ["Muestra Una", ""])
def test_a_teams_mark_goes_to_its_members_whatever_their_numbers(course, name):
    teams = [(1, "Participantes A", "", CODE_ONLY), (2, "ID 2", "", FOUR)]
    course.ok("grade", UNIT, download(course, teams))
    rows = table([(number, name, f"u{number}", None) for number in (1, 2, 3, 4)])
    groups = ["Grupo", "I&D_2", "Participantes A", "I&D_2", "participantes á"]
    result = send(course, saved([*row, group] for row, group in zip(rows, groups, strict=True)))
    assert result.grades == ["40.00", "80.00", "40.00", ""]
    assert "Check that the worksheet is tarea's" in result.err


def test_marks_given_blind_stay_when_identities_are_revealed(course):
    course.ok("grade", UNIT, download(course, [(7, "Participante", "", RIGHT)]))
    course.mark("Participante", "why", 1)
    revealed = [(7, "Muestra Una", "a", RIGHT | FOUR | {"half": ""})]
    send(course, saved(table(revealed)))
    assert course.rows()["Participante"].name == "Muestra Una"

    course.ok("grade", UNIT, download(course, revealed))
    assert course.marks() == {"Participante": ("graded", 5)}
    assert send(course, saved(table(revealed))).grades == ["50.00"]


def test_another_units_download_is_refused_but_one_students_mistake_is_not(tmp_path):
    other = "06_decisiones"
    course = Course(tmp_path / "curso", [other])
    people = [(1, "Muestra Una", "a", {}), (2, "Muestra Otra", "b", {})]
    course.ok("release", UNIT)
    before = snapshot(course.root)
    result = course.run("grade", UNIT, download(course, people, other))
    assert result.code == 1
    assert f"work for {other}, not for {UNIT}" in result.err
    assert snapshot(course.root) == before

    course.ok("grade", UNIT, download(course, people[:1], other))
    assert course.marks() == {"Muestra Una": ("unreadable", None)}


@pytest.mark.parametrize(
    "status",
    [
        *["Sin entrega", "No entregado - La tarea está retrasada", "Borrador (no enviado)"],
        *["Reabierto", "No submission", "Draft (not submitted)", "No s'ha tramès", "Esborrany"],
    ],
)
def test_no_mark_goes_to_a_row_that_has_nothing_handed_in(graded, status):
    rows = table(CLASS)
    rows[1][3], rows[2][3] = status, "Enviado para calificar - 3 días 10 horas tarde"
    result = send(graded, saved(rows), "--provisional")
    assert result.grades[:2] == ["", "80.00"]
    assert f"Muestra Íñiga (Participante11), {status.split(' - ')[0]}" in result.err


def test_a_worksheet_without_comments_and_the_closing_lines(graded):
    result = send(graded, saved(row[:8] for row in table(CLASS)))
    assert "no column for feedback comments" in result.err
    assert "on every upload" in result.out


def test_two_groups_worksheets_are_both_kept(graded):
    send(graded, saved(table(CLASS[:1])))
    for _ in range(2):
        (graded.root / "hoja.csv").write_bytes(saved(table(CLASS[1:])))
        said = graded.ok("export", UNIT, "--moodle", "hoja.csv", "--output", "out").out
    files = snapshot(graded.root / "out")
    assert len(files) == 4
    assert b"Participante11" in files[f"{UNIT}-worksheet.csv"]
    assert b"Participante12" in files[f"{UNIT}-worksheet-2.csv"]
    assert f"{UNIT}-feedback-2.zip" in said


def test_the_default_team_and_an_escaped_name(course):
    teams = [(None, "Default group", "", CODE_ONLY), (6, "Una amp; Otra", "", {})]
    course.ok("grade", UNIT, download(course, teams))
    rows = table([(number, f"Muestra {number}", f"u{number}", None) for number in (1, 2)])
    groups = ["Group", "Default group", "Una & Otra"]
    result = send(course, saved([*row, group] for row, group in zip(rows, groups, strict=True)))
    assert result.grades == ["80.00", "0.00"]
    assert "default team: Muestra 1" in result.err
    assert "Moodle may drop it: Muestra 2" in result.err
    assert "gives the page to someone else" in result.out
