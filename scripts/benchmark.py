"""Time `course grade` against plain nbgrader on a generated class. Run it on an idle machine.

python scripts/benchmark.py 01 03
python scripts/benchmark.py 02 --cold --plain-sample 6
python scripts/benchmark.py 01 --students 600 --no-plain
"""

import json
import os
import pickle
import random
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import nbformat
import psutil
import typer
from nbgrader.api import Gradebook

from course.base.folder import CONFIG_FILE, CourseFolder
from course.demo import mistakes_in, solved, with_mistakes
from course.marks.store.points import read_submissions
from course.notebook import cells
from course.notebook.outline import libraries_to_preload
from course.notebook.unit import Unit, read_unit

ROOT = Path(__file__).resolve().parents[1]
PLAIN_CONFIG = "c = get_config()\nc.Execute.timeout = 90\n"
ENVIRONMENT = os.environ | {
    "PATH": os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()]),
    "PYTHONDONTWRITEBYTECODE": "",
}
COLD = """
from course.cli import main
from course.run.host.runner import Runner
Runner.__init__.__kwdefaults__["fork"] = False
main()
"""
NO_SEARCH = """
from course.cli import main
from course.run.host.execution import Execution
Execution._find_line = lambda *_: None
main()
"""
CELLS_CPU = """
import json, sys, time
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from course.run.parent.child import load_libraries
preload, sources = json.load(sys.stdin)
load_libraries(preload)
shell = InteractiveShell.instance()
shell.enable_gui = lambda gui: None
shell.display_formatter.active_types = shell.display_formatter.format_types
with capture_output():
    shell.enable_matplotlib("inline")
    shell.run_cell("import matplotlib.pyplot as plt; plt.plot([0, 1])")
    total = 0
    for source, counts in sources:
        start = time.process_time()
        shell.run_cell(source)
        total += counts * (time.process_time() - start)
print(total)
"""


@dataclass
class Run:
    seconds: float = 0.0
    coordinator_mb: float = 0.0
    student_mb: float = 0.0


def one_students_memory(grader: psutil.Process) -> int:
    """The two largest of the kernels and judges, with the pages that they share counted twice."""
    children = (child for parent in grader.children() for child in parent.children())
    return sum(sorted(child.memory_info().rss for child in children)[-2:])


def timed(folder: Path, *command: str) -> Run:
    run, start = Run(), time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen(
            [sys.executable, *command], cwd=folder, env=ENVIRONMENT, stdout=log, stderr=log
        )
        while True:
            with suppress(psutil.Error):
                run.coordinator_mb = max(run.coordinator_mb, process.memory_info().rss / 1e6)
                run.student_mb = max(run.student_mb, one_students_memory(process) / 1e6)
            with suppress(psutil.TimeoutExpired):
                if process.wait(0.25):
                    log.seek(0)
                    sys.exit(f"{' '.join(command)} failed:\n{log.read()[-2000:]}")
                break
    run.seconds = time.perf_counter() - start
    return run


def submit(folder: Path, unit: Unit, student: int, version: int = 0) -> None:
    """The model answers with a seeded choice of typical slips, and a line of their own."""
    chance = random.Random(student)
    slips = [slip for slip in mistakes_in(unit.name) if chance.random() < 0.3]
    for master in unit.masters:
        notebook = with_mistakes(solved(master), slips)
        for cell in notebook.cells:
            if cells.is_answer(cell) and cell.cell_type == "code":
                cell.source += f"\n# muestra {student}.{version}"
        path = folder / "submitted" / f"muestra-{student:03}" / unit.name / f"{master.name}.ipynb"
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)


def make_class(folder: Path, unit: Unit, config: str, students: int) -> Path:
    shutil.copytree(ROOT / "source" / unit.name, folder / "source" / unit.name)
    (folder / CONFIG_FILE).write_text(config, "utf-8")
    timed(folder, "-m", "nbgrader", "generate_assignment", unit.name)
    for student in range(students):
        submit(folder, unit, student)
    return folder


def automatic_marks(folder: Path, unit: Unit) -> dict[tuple[str, str], float | None]:
    tests = {cells.grade_id(c) for m in unit.masters for c in m.graded.cells if cells.is_test(c)}
    with Gradebook(f"sqlite:///{folder / 'gradebook.db'}") as gradebook:
        return {
            (student, key): cell.auto
            for (_, student), submission in read_submissions(gradebook, [unit.name]).items()
            for key, cell in submission.cells.items()
            if key.partition("/")[2] in tests
        }


def cells_cpu(folder: Path, unit: Unit) -> float:
    """The model solution's cells in a bare IPython, less those that run once for the class."""
    shared = pickle.loads((folder / ".course" / "lessons" / unit.name).read_bytes()).values()
    sources = [
        (cell.source, not any(cell.source in lesson for lesson in shared))
        for master in unit.masters
        for cell in master.source.cells
        if cell.cell_type == "code"
    ]
    preload = libraries_to_preload(master.source for master in unit.masters)
    result = subprocess.run(
        [sys.executable, "-c", CELLS_CPU],
        input=json.dumps([preload, sources]),
        cwd=folder / "source" / unit.name,
        env=ENVIRONMENT | {"NBGRADER_EXECUTION": "autograde", "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        check=True,
    )
    return float(result.stdout.split()[-1])


def measure_search(folder: Path, unit: Unit) -> None:
    """What looking for the wrong line adds, where 3 answers in 10 are from the catalogue's wrong.

    The demo's slips would not do: each is a named misconception, and starts no search.
    """
    wrong = tomllib.loads((ROOT / f"tests/answers/{unit.name}.toml").read_text("utf-8"))["wrong"]
    for path in folder.glob("submitted/*/*/*.ipynb"):
        chance, notebook = random.Random(path.parts[-3]), solved(unit.masters[0])
        for cell in notebook.cells:
            codes = [entry["code"] for entry in wrong if entry["cell"] == cells.grade_id(cell)]
            if codes and chance.random() < 0.3:
                cell.source = chance.choice(codes)
        nbformat.write(notebook, path)
    without, whole = (
        timed(folder, *program, "grade", unit.name, "--force").seconds
        for program in (["-c", NO_SEARCH], ["-m", "course"])
    )
    pages = [page.read_text("utf-8") for page in folder.glob("feedback/*/*/*.html")]
    found = sum("Mira la línea" in page for page in pages)
    print(f"  the search adds {whole / without - 1:.0%}, and marks a line for {found}", flush=True)


def measure(scratch: Path, unit: Unit, students: int, sample: int, cold: bool) -> float | None:
    """Plain nbgrader grades the first `sample` students, one by one, and its time is scaled."""
    ours = make_class(scratch / "ours", unit, (ROOT / CONFIG_FILE).read_text("utf-8"), students)
    program = ["-c", COLD] if cold else ["-m", "course"]
    grade = [*program, "grade", unit.name]
    run = timed(ours, *grade)
    marks = automatic_marks(ours, unit)
    rerun = timed(ours, *grade)
    submit(ours, unit, 0, version=1)
    resubmission = timed(ours, *grade)
    floor = cells_cpu(ours, unit) * students / (os.cpu_count() or 1)
    print(
        f"{unit.name}, {students} submissions\n"
        f"  course grade {run.seconds:.1f} s; floor {floor:.1f} s\n"
        f"  rerun {rerun.seconds:.1f} s; one resubmission {resubmission.seconds:.1f} s\n"
        f"  peak resident: host {run.coordinator_mb:.0f} MB, a student {run.student_mb:.0f} MB",
        flush=True,
    )
    if not sample:
        return None
    theirs = make_class(scratch / "plain", unit, PLAIN_CONFIG, sample)
    steps = ("autograde", "generate_feedback")
    first, idle = (
        sum(timed(theirs, "-m", "nbgrader", step, unit.name).seconds for step in steps)
        for _ in range(2)  # The second finds nothing to do, and so times the start-up.
    )
    seconds = idle + (first - idle) * students / sample
    expected = automatic_marks(theirs, unit)
    if differences := expected.items() - marks.items():
        sys.exit(f"The marks differ: {sorted(differences, key=str)[:10]}")
    ratio = seconds / run.seconds
    print(
        f"  plain nbgrader {seconds:.1f} s, the same {len(expected)} marks: {ratio:.1f}x",
        flush=True,
    )
    return ratio


def main(
    units: Annotated[list[str] | None, typer.Argument(help="Default: all.")] = None,
    students: Annotated[int, typer.Option(min=1)] = 60,
    plain: Annotated[bool, typer.Option(help="Time plain nbgrader too.")] = True,
    plain_sample: Annotated[int | None, typer.Option(min=1, help="On only so many.")] = None,
    cold: Annotated[bool, typer.Option(help="Start kernels as Windows and macOS do.")] = False,
    search: Annotated[bool, typer.Option(help="Time the search for the line apart.")] = False,
) -> None:
    sample = min(plain_sample or students, students) if plain else 0
    course, ratios = CourseFolder.at(ROOT), []
    packages = [str(ROOT / "course"), str(ROOT / "helpers")]
    subprocess.run([sys.executable, "-m", "compileall", "-q", *packages], check=True)
    for name in map(course.unit_name, units or course.unit_names()):
        with tempfile.TemporaryDirectory() as scratch:
            unit = read_unit(course, name)
            ratios.append(measure(Path(scratch), unit, students, sample, cold))
            if search:
                measure_search(Path(scratch, "ours"), unit)
    if plain:
        print(f"Geometric mean: {statistics.geometric_mean(filter(None, ratios)):.1f}x")


if __name__ == "__main__":
    typer.run(main)
