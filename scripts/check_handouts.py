"""Solve each handout in another Python environment, as a student would, and grade the results.

python scripts/check_handouts.py colab --python python3.13
python scripts/check_handouts.py requirements 01 04
"""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import nbformat
import typer

from course.base.folder import CourseFolder
from course.notebook import cells
from course.notebook.master import solved
from course.notebook.unit import read_unit

# Google's published list, of August 2026. TensorFlow and the kernel are whichever fit these.
COLAB = """keras==3.13.2 ipython==7.34.0 ipywidgets==7.7.1 numpy==2.1.3 pandas==2.2.3
    matplotlib==3.10.0 scikit-learn==1.6.1 tensorflow ipykernel nbclient"""


class Kind(StrEnum):
    colab = "colab"
    requirements = "requirements"


def environment(home: Path, python: str, requirements: str, made: dict[str, Path]) -> Path:
    """The programs of an environment that holds just these requirements."""
    if requirements not in made:
        folder = home / f"environment-{len(made)}"
        subprocess.run([python, "-m", "venv", folder], check=True)
        (listing := folder / "requirements.txt").write_text(requirements, "utf-8")
        made[requirements] = programs = folder / ("Scripts" if os.name == "nt" else "bin")
        install = ["-m", "pip", "install", "--quiet", "--no-compile", "-r", listing]
        subprocess.run([programs / "python", *install], check=True)
    return made[requirements]


def run_all(programs: Path, path: Path) -> list[str]:
    """Run a notebook in place, and return what a student would see go wrong."""
    variables = os.environ | {
        "PATH": os.pathsep.join([str(programs), os.defpath]),
        "PYTHONPATH": "",
    }
    command = [programs / "jupyter-execute", "--inplace", "--allow-errors", "--timeout=600", path]
    subprocess.run(command, env=variables, cwd=path.parent, check=True, capture_output=True)
    return [
        f"{cell.id}: {output.get('evalue') or output.text}"[:300]
        for cell in nbformat.read(path, 4).cells
        for output in cell.get("outputs", [])
        if output.output_type == "error" or (cells.is_test(cell) and output.get("name") == "stderr")
    ]


def course(folder: Path, *arguments: str) -> str:
    command = [sys.executable, "-m", "course", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def main(
    kind: Kind,
    units: Annotated[list[str] | None, typer.Argument(help="Default: all.")] = None,
    python: Annotated[str, typer.Option(help="The student's Python.")] = sys.executable,
) -> None:
    made: dict[str, Path] = {}
    all_well = True
    with tempfile.TemporaryDirectory() as scratch:
        course(home := Path(scratch), "init", "curso")
        teacher = CourseFolder.at(home / "curso")
        for name in map(teacher.unit_name, units or teacher.unit_names()):
            (desk := home / "muestra" / name).mkdir(parents=True)
            handout = teacher.handouts / f"{name}.zip"
            notebook = solved(read_unit(teacher, name).masters[0])
            if kind is Kind.colab:  # There, the single file is all that they have.
                single = nbformat.read(handout.with_suffix(".ipynb"), 4)
                notebook.cells[1:1] = [cell for cell in single.cells if cell.id == "archivos"]
                requirements = "\n".join(COLAB.split())
            else:
                zipfile.ZipFile(handout).extractall(desk)
                requirements = (desk / "requirements.txt").read_text("utf-8")
            nbformat.write(notebook, path := desk / f"{name}.ipynb")
            faults = run_all(environment(home, python, requirements, made), path)

            course(teacher.root, "grade", name, str(path.rename(home / "muestra.ipynb")))
            (row,) = json.loads(course(teacher.root, "export", name, "--format", "json"))
            print(
                f"{name}: {row['auto_score']} of {row['auto_max']}", *faults, sep="\n  ", flush=True
            )
            all_well &= not faults and row["auto_score"] == row["auto_max"]
    sys.exit(not all_well)


if __name__ == "__main__":
    typer.run(main)
