"""A sample class as Moodle would give it: the ZIP of submissions and the grading worksheet."""

import io
import zipfile
from pathlib import Path

import nbformat

from course.base.atomic import write_files
from course.demo.sample_class import Sample, notebook_of
from course.export.tables import write_csv
from course.notebook.unit import Unit

_HEADER = [
    *["Identificador", "Nombre completo", "Dirección de correo", "Grupo", "Estado"],
    *["Calificación", "Calificación máxima", "Última modificación (entrega)"],
    *["Última modificación (calificación)", "Comentarios de retroalimentación"],
]
_ON_TIME = "Enviado para calificar", "jueves, 15 de octubre de 2026, 10:00"
_OTHERWISE = {  # By their place in the class.
    7: ("Enviado para calificar - 1 día 3 horas después", "sábado, 17 de octubre de 2026, 03:00"),
    19: ("Borrador (no enviado)", _ON_TIME[1]),
}


def write_download(folder: Path, unit: Unit, samples: list[Sample]) -> tuple[Path, Path]:
    (master,), rows = unit.masters, []
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for place, sample in enumerate(samples, 1):
            number, (status, time) = 1000 + place, _OTHERWISE.get(place, _ON_TIME)
            entry = f"{sample.name}_{number}_assignsubmission_file/{master.name}.ipynb"
            archive.writestr(entry, nbformat.v4.writes(notebook_of(master, sample)))
            email = f"{'.'.join(sample.name.lower().split())}@example.org"
            who = [f"Participante{number}", sample.name, email, "Mañana" if place % 2 else "Tarde"]
            rows.append([*who, status, "", "10,00", time, "", ""])
    files = {"entregas.zip": buffer.getvalue(), "hoja.csv": write_csv(_HEADER, rows)}
    write_files(folder, files)
    return folder / "entregas.zip", folder / "hoja.csv"
