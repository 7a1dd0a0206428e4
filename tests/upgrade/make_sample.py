"""Make a sample course folder with the release that is checked out, for later ones to open.

In a checkout of that release: python -m tests.upgrade.make_sample format_N.zip
Every answer, name and comment in it is model-written.
"""

import io
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook

from course.base.folder import CourseFolder
from course.demo import mistakes_in, solved, with_mistakes
from course.marks.marking import MarkAndComment, Marking
from course.notebook.unit import read_unit
from course.pages.questions import questions_of
from course.scaffold.launcher import LAUNCHER

UNIT, UNTOUCHED, EDITED = "01_matriz_confusion", "04_validacion", "06_decisiones"
HEADER = "Identificador,Nombre completo,Dirección de correo,Calificación,Calificación máxima"
# What a later release must give again, by the file that keeps it.
TOLD = {
    "marks.json": ["export", "--format", "json"],
    "final.json": ["export", "--final", "--format", "json"],
    "log.txt": ["log"],
}
# Tracebacks name files of the machine that made the sample.
FOLDERS = re.compile(rb"/[\w./-]+/(?=site-packages|helpers|course/|celda_)")


def course(folder, *arguments):
    command = [sys.executable, "-m", "course", *arguments]
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout


def notebooks(root):
    (master,) = read_unit(CourseFolder.at(root), UNIT).masters
    doubtful, begun = solved(master), solved(master)
    twice = next(cell for cell in doubtful.cells if cell.id == "respuesta_1f")
    rival = nbformat.from_dict(twice | {"id": "otra", "source": f"x = 1\n{twice.source}"})
    doubtful.cells.insert(doubtful.cells.index(twice), rival)
    start = next(n for n, cell in enumerate(begun.cells) if cell.id == "respuesta_1d")
    begun.cells[start:] = master.released.cells[start:]
    sent = {
        "Muestra Íñiga_11": solved(master),
        "Muestra Gemela_12": with_mistakes(solved(master), mistakes_in(UNIT)),
        "Muestra Gemela_13": doubtful,
        "Muestra Pendiente_14": solved(master),
    }
    return {name: nbformat.writes(notebook) for name, notebook in sent.items()}, begun


def mark(root):
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}", "clasificadores") as gradebook:
        for student, cell, score, comment in [
            ("Muestra Íñiga", "razon_1h", 1, "Si FP<FN el modelo es peor que si FP>FN."),
            ("Muestra Gemela (12)", "razon_1h", 0.5, "Falta el 98 %."),
            ("Muestra Gemela (12)", "prueba_1f", 0.25, None),
            ("Muestra Gemela (13)", "prueba_1a_aciertos", None, None),  # Resolve.
        ]:
            grade = gradebook.find_grade(cell, UNIT, UNIT, student)
            grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                gradebook.find_comment(cell, UNIT, UNIT, student).manual_comment = comment
        gradebook.db.commit()
        unit, student = read_unit(folder := CourseFolder.at(root), UNIT), "Muestra Gemela (13)"
        question = next(q for q in questions_of(unit) if q.scheme)
        marking = Marking(folder, gradebook, unit, question.key, question.scheme.criteria)
        marking.give({student: marking.marks()[student].version}, MarkAndComment(ticks={"1": 1}))


def hand_in(root, name, sent, *options):
    people = [who.split("_") for who in sent]
    with zipfile.ZipFile(root.parent / f"entregas{name}.zip", "w") as download:
        for who, text in sent.items():
            download.writestr(f"{who}_assignsubmission_file/{UNIT}.ipynb", text)
    rows = [
        f"Participante{n},{who},m{n}@example.org,,10,{'AB'[int(n) % 2]},Enviado para calificar"
        + " - 2 días 3 horas tarde" * (n == "11")
        for who, n in people
    ]
    sheet = root.parent / f"hoja{name}.csv"
    sheet.write_text("\n".join([f"{HEADER},Grupo,Estado", *rows]), "utf-8")
    course(root, "grade", UNIT, f"../entregas{name}.zip", "--worksheet", sheet, *options)


def decide(root):
    rules = "[late]\npercent_per_day = 10\n[resits]\ncap = 7\n[weights]\nexamen = 2\n"
    (root / "course.toml").write_text(rules)
    (root.parent / "examen.csv").write_text("Correo,Nota\nm11@example.org,8\nm12@example.org,4.5")
    course(root, "marks", "Examen", "../examen.csv")
    course(root, "extend", UNIT, "m11@example.org", "1")
    course(root, "annul", UNIT, "1.G")
    course(root, "override", UNIT, "m15@example.org", "2,5", "--reason", "Entregó un PDF")


def make(sample):
    root = sample / "curso"
    course(sample, "init", "curso")
    for path in [*root.glob("source/*"), *root.glob("release/*"), *root.glob("handouts/*")]:
        if path.stem not in (UNIT, UNTOUCHED, EDITED):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    edited = nbformat.read(path := root / "source" / EDITED / f"{EDITED}.ipynb", 4)
    edited.cells[0].source += "\n\nEntrega de muestra: el viernes."
    nbformat.write(edited, path)
    course(root, "release", EDITED)

    sent, begun = notebooks(root)
    nbformat.write(begun, sample / "empezado.ipynb")
    hand_in(root, "", sent | {"Muestra Rota_15": "%PDF-1.7"})
    mark(root)
    hand_in(root, "-2", {"Muestra Gemela_12": nbformat.writes(begun)}, "--resit")
    decide(root)
    course(root, "export", UNIT, "--moodle", "../hoja.csv", "--output", "../para-moodle")
    for name, command in TOLD.items():
        (sample / name).write_bytes(course(root, *command))
    # To keep the sample small: these hold copies of other files.
    copies = [*root.glob("handouts/0[46]*"), *sorted(root.glob(".course/backups/*"))[:-1]]
    for path in [sample / "para-moodle" / f"{UNIT}-feedback.zip", *copies]:
        path.unlink()
    (root / LAUNCHER).unlink()  # It names this machine's Python.
    for folder in [root / "release" / UNTOUCHED, root / ".course" / "lessons"]:
        shutil.rmtree(folder)


def write_sample(make, target):
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch))
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_LZMA) as archive:
            for path in sorted(p for p in Path(scratch).rglob("*") if p.is_file()):
                content = path.read_bytes()
                content = FOLDERS.sub(b"", content) if "autograded" in path.parts else content
                archive.writestr(path.relative_to(scratch).as_posix(), content)
    Path(target).write_bytes(packed.getvalue())


if __name__ == "__main__":
    write_sample(make, sys.argv[1])
