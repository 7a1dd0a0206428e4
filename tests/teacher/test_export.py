import csv
import io
import os
import subprocess
import sys

import openpyxl

from tests.teacher.kit import CODE_ONLY, HALF_RIGHT, UNIT


def test_csv_and_xlsx_keep_names_as_text_and_marks_as_numbers(course):
    course.submit("=1+1", CODE_ONLY)
    course.submit("Muestra Ñ, Dos", HALF_RIGHT)
    course.submit("muestra-rota", b"")
    course.ok("grade", UNIT)

    rows = list(csv.DictReader(io.StringIO(course.ok("export").out)))
    assert [(row["student"], row["score"], row["status"]) for row in rows] == [
        ("'=1+1", "8.0", "graded"),
        ("Muestra Ñ, Dos", "4.0", "needs_review"),
        ("muestra-rota", "", "unreadable"),
    ]

    course.ok("export", "--output", "notas.XLSX")
    (sheet,) = openpyxl.load_workbook(course.root / "notas.XLSX").worksheets
    assert [[cell.value for cell in row[1:]] for row in sheet.rows] == [
        ["Nombre", "tarea (sobre 10)", "Observaciones"],
        ["=1+1", 8, None],
        ["Muestra Ñ, Dos", 4, "tarea: Provisional."],
        ["muestra-rota", None, "tarea: Entrega ilegible."],
    ]
    assert sheet["A2"].data_type == sheet["B2"].data_type == "s"


def test_a_terminal_that_cannot_show_a_name(course):
    course.submit("muestra-ř", b"")
    result = subprocess.run(
        [sys.executable, "-m", "course", "grade", UNIT],
        cwd=course.root,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert result.returncode == 0, result.stderr
    assert b"unreadable" in result.stdout
