"""What Moodle gives a teacher for a small class."""

import csv
import json
from dataclasses import dataclass

from course.moodle.worksheet import read_worksheet
from tests.teacher.kit import UNIT
from tests.teacher.test_moodle import download, saved

ON_TIME = "jueves, 15 de octubre de 2026, 10:00"
HEADER = [
    *["Identificador", "Nombre completo", "Dirección de correo", "Estado", "Calificación"],
    *["Calificación máxima", "Grupo", "Última modificación (entrega)"],
    "Comentarios de retroalimentación",
]


@dataclass
class Sent:
    name: str
    work: object = None
    status: str = ""
    time: str = ON_TIME
    user: str = ""
    group: str = ""


def moodle_files(course, people, first_id=100, unit=UNIT):
    """The ZIP and the worksheet. Each Moodle assignment numbers its participants anew."""
    rows = [HEADER]
    for number, one in enumerate(people, first_id):
        status = one.status or ("Sin entrega" if one.work is None else "Enviado para calificar")
        email = f"{one.user or one.name.split()[-1].lower()}@example.org"
        time = "-" if one.work is None else one.time
        rows.append(
            [f"Participante{number}", one.name, email, status, "", "10,00", one.group, time, ""]
        )
    (sheet := course.root.parent / f"hoja-{first_id}.csv").write_bytes(saved(rows))
    senders = [(number, one.name, "", one.work) for number, one in enumerate(people, first_id)]
    return download(course, senders, unit), sheet


def grade(course, people, *options, first_id=100, unit=UNIT):
    archive, sheet = moodle_files(course, people, first_id, unit)
    return course.ok("grade", unit, archive, "--worksheet", sheet, *options)


def send_back(course, first_id=100, *options, unit=UNIT):
    """Each row's grade and comment, by email. Both are empty for a row that was left out."""
    sheet = course.root.parent / f"hoja-{first_id}.csv"
    course.ok("export", unit, "--moodle", sheet, "--output", f"out-{first_id}", *options)
    text = (course.root / f"out-{first_id}" / f"{unit}-worksheet.csv").read_text("utf-8")
    sent = {row[2]: (row[4], row[8]) for row in csv.reader(text.splitlines()[1:])}
    emails = [line["email"] for line in read_worksheet(sheet).lines]
    return {email.partition("@")[0]: sent.get(email, ("", "")) for email in emails}


def finals(course, *options):
    rows = json.loads(course.ok("export", "--final", "--format", "json", *options).out)
    return {
        row["email"].partition("@")[0] or row["student"]: (row["final"], row["provisional"])
        for row in rows
    }
