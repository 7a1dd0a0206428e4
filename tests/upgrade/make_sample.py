"""Make a sample course folder with the release that is checked out, for later ones to open.

In a checkout of that release: python PATH/TO/make_sample.py format_N.zip
Every answer, name and comment in it is model-written.
"""

import io
import json
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook

UNIT, UNTOUCHED, EDITED = "01_matriz_confusion", "04_validacion", "06_decisiones"
HEADER = "Identificador,Nombre completo,Dirección de correo,Calificación,Calificación máxima"
# Tracebacks name files of the machine that made the sample.
FOLDERS = re.compile(rb"/[\w./-]+/(?=site-packages|helpers|course/|celda_)")


def course(folder, *arguments):
    command = [sys.executable, "-m", "course", *arguments]
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout


def notebooks(root):
    from course.folder import CourseFolder

    from course.demo import mistakes_in, solved, with_mistakes

    (master,) = CourseFolder.at(root).unit(UNIT).masters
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
            ("Muestra Gemela (13)", "razon_1h", 0.75, None),
            ("Muestra Gemela (13)", "prueba_1a_aciertos", None, None),  # Resolve.
        ]:
            grade = gradebook.find_grade(cell, UNIT, UNIT, student)
            grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                gradebook.find_comment(cell, UNIT, UNIT, student).manual_comment = comment
        gradebook.db.commit()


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
    with zipfile.ZipFile(sample / "entregas.zip", "w") as download:
        for name, text in (sent | {"Muestra Rota_15": "%PDF-1.7"}).items():
            download.writestr(f"{name}_assignsubmission_file/{UNIT}.ipynb", text)
    people = [name.split("_") for name in [*sent, "Muestra Rota_15"]]
    rows = [f"Participante{n},{name},m{n}@example.org,,10" for name, n in people]
    (sample / "hoja.csv").write_text("\n".join([HEADER, *rows]), "utf-8")
    course(root, "grade", UNIT, "../entregas.zip")
    mark(root)
    course(root, "export", UNIT, "--moodle", "../hoja.csv", "--output", "../para-moodle")
    marks = json.loads(course(root, "export", "--format", "json"))
    (sample / "marks.json").write_text(json.dumps(marks, ensure_ascii=False, indent=1), "utf-8")
    # To keep the sample small: these hold copies of other files.
    for path in [sample / "para-moodle" / f"{UNIT}-feedback.zip", *root.glob("handouts/0[46]*")]:
        path.unlink()
    shutil.rmtree(root / "release" / UNTOUCHED)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        make(Path(scratch))
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_LZMA) as archive:
            for path in sorted(p for p in Path(scratch).rglob("*") if p.is_file()):
                content = path.read_bytes()
                content = FOLDERS.sub(b"", content) if "autograded" in path.parts else content
                archive.writestr(path.relative_to(scratch).as_posix(), content)
    Path(sys.argv[1]).write_bytes(packed.getvalue())
