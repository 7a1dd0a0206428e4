"""A teacher's own assignments and settings, through plain nbgrader and through `course`."""

import shutil
import sysconfig

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course.notebook import cells
from tests.teacher.kit import KERNELSPEC, Course, snapshot, tagged

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("own")]

IN_JUPYTERS_FOLDER = """
c.ClearHiddenTests.begin_test_delimeter = "EMPIEZA LO OCULTO"
c.ClearHiddenTests.end_test_delimeter = "ACABA LO OCULTO"
c.LateSubmissionPlugin.penalty_method = "zero"
c.IgnorePattern.enabled = True
c.IgnorePattern.pattern = "inofensivo"
"""
IN_THE_COURSE = """
c.CourseDirectory.course_id = "clasificadores"
c.CourseDirectory.student_id_exclude = "excluded"
c.ClearSolutions.code_stub = {"python": "pass  # Tu turno"}
c.ClearSolutions.text_stub = "Tu turno"
c.IncludeHeaderFooter.header = "cabecera.ipynb"
c.LockCells.lock_all_cells = True
c.GenerateAssignment.preprocessors.prepend(["pasos.DropTeachersCells"])
c.Autograde.exclude_overwriting = {"own_module": ["util.py"]}
c.Autograde.Execute.timeout = 20
c.Confinement.readable_folders = [DATA]
"""
STEP = """
from nbgrader.preprocessors import NbGraderPreprocessor
class DropTeachersCells(NbGraderPreprocessor):
    def preprocess(self, notebook, resources):
        notebook.cells = [c for c in notebook.cells if "SOLO DOCENTES" not in c.source]
        return notebook, resources
"""
RIGHT, WRONG = "def f(x): return 2 * x", "def f(x): return x + 1"
HIDDEN = "assert f(1) == 2\n# EMPIEZA LO OCULTO\nassert f(7331) == 14662\n# ACABA LO OCULTO"
UNITTEST = """import unittest
class T(unittest.TestCase):
    def test(self): self.assertEqual(f(3), 6)
unittest.main(argv=[""], exit=False);"""
POOL = """import multiprocessing as mp
from concurrent.futures import ProcessPoolExecutor
def same(x): return x
if mp.get_start_method() != "fork": same = abs  # Only a fork knows a notebook's functions.
def f(x):
    shared = mp.Value("i", x)
    with mp.Pool(2) as pool, ProcessPoolExecutor(2) as more:
        return sum(pool.map(same, [x, 0])) + more.submit(same, shared.value).result()"""


def task(test="assert f(3) == 6", *before, model=RIGHT):
    answer = tagged(new_code_cell(model), "f", answer=True)
    return [*before, answer, tagged(new_code_cell(test), "test", 2)]


def skipped(source):
    return new_code_cell(source, metadata={"tags": ["skip-execution"]})


# For each assignment: its cells, then each student's answer and the points that it deserves.
ASSIGNMENTS = {
    "hidden": (
        task(HIDDEN, new_markdown_cell("SOLO DOCENTES")),
        {"right": (RIGHT, 2), "wrong": (WRONG, 0), "late": (RIGHT, 2)},
    ),
    "own_module": (
        task("assert f(3) == 6", model="from util import f"),
        {"right": ("from util import f", 2), "wrong": ("from util import f", 0)},
    ),
    "own_files": (
        task("assert f(3) == 6 and open('dado.txt').read() == 'del docente'"),
        {"right": ("import mio\ndef f(x): return mio.por(x, open('datos/dos.csv').read())", 2)},
    ),
    "outside": (task("assert f(3) == int(open(DATA + '/seis.txt').read())"), {"right": (RIGHT, 2)}),
    "pool": (task(), {"right": (POOL, 2)}),
    "partial": (task("(f(1) == 2) + (f(2) == 4) * 1.0"), {"wrong": (WRONG, 1)}),
    "skipping": (
        task("assert f(3) == n", new_code_cell("n = 6"), skipped("n = 0")),
        {"a": (RIGHT, 2)},
    ),
    "emptied": (task(), {"right": (RIGHT, 2)}),
    "two_notebooks": (
        task("assert f(3) == 6", new_code_cell("%run base.ipynb"), model="f = g"),
        {"right": ("def f(x): return g(x)", 2)},
    ),
    "quiet": (task("import sys\nprint('inofensivo', file=sys.stderr)"), {"right": (RIGHT, 2)}),
    "stderr": (
        task("import sys\nif f(3) != 6: print('Mal', file=sys.stderr)"),
        {"right": (RIGHT, 2), "wrong": (WRONG, None)},
    ),
    "unittest": (task(UNITTEST), {"wrong": (WRONG, None), "blank": ("pass", None)}),
    "variable": (
        task("import os\nassert f(3) == int(os.environ['SEIS'])"),
        {"right": (RIGHT, None)},
    ),
}
UNITS_FILES = {"own_module/util.py": RIGHT, "own_files/dado.txt": "del docente"}
STUDENTS_FILES = {
    "right/own_module/util.py": "def f(x): return x + x",
    "wrong/own_module/util.py": WRONG,
    "right/own_files/mio.py": "def por(x, text): return x * int(text)",
    "right/own_files/datos/dos.csv": "2",
    "right/own_files/dado.txt": "suyo",
    "late/hidden/timestamp.txt": "2030-01-02 10:00:00 UTC",
}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, list):
        content = nbformat.writes(new_notebook(cells=content, metadata=KERNELSPEC))
    path.write_text(content, "utf-8")


def hand_in(course):
    for unit, (_, students) in ASSIGNMENTS.items():
        for student, (answer, _) in (students | {"excluded": (RIGHT, 0)}).items():
            folder = course.root / "submitted" / student / unit
            shutil.copytree(course.root / "release" / unit, folder)
            for path in folder.glob("*.ipynb"):
                notebook = nbformat.read(path, 4)
                for cell in notebook.cells:
                    new = {"f": answer, "g": "def g(x): return x + x", "test": cell.source}
                    new["test"] *= unit != "emptied"
                    cell.source = new.get(cells.grade_id(cell), cell.source)
                nbformat.write(notebook, path)
    for name, content in STUDENTS_FILES.items():
        write(course.root / "submitted" / name, content)
    with course.gradebook() as gradebook:
        gradebook.update_or_create_assignment("hidden", duedate="2030-01-01 00:00:00 UTC")


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    home = tmp_path_factory.mktemp("own")
    write(home / "jupyter" / "nbgrader_config.py", IN_JUPYTERS_FOLDER)
    write(home / "datos" / "seis.txt", "6")
    data = repr(str(home / "datos"))
    plain, ours = Course(home / "plain"), Course(home / "ours")
    (plain.root / "nbgrader_config.py").write_text(
        f"import os\nos.environ['PATH'] += os.pathsep + {sysconfig.get_path('scripts')!r}\n"
    )
    for course in (plain, ours):
        shutil.rmtree(course.master.parent)
        course.configure(IN_THE_COURSE.replace("DATA", data))
        write(course.root / "pasos.py", STEP)
        write(course.root / "cabecera.ipynb", [new_markdown_cell("# Curso", id="cabecera")])
        for unit, (body, _) in ASSIGNMENTS.items():
            body = [
                nbformat.from_dict(c | {"source": c.source.replace("DATA", data)}) for c in body
            ]
            write(course.root / "source" / unit / f"{unit}.ipynb", body)
        base = tagged(new_code_cell("def g(x): return 2 * x"), "g", answer=True)
        write(course.root / "source" / "two_notebooks" / "base.ipynb", [base])
        for name, content in UNITS_FILES.items():
            write(course.root / "source" / name, content)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTER_CONFIG_DIR", str(home / "jupyter"))
        patch.setenv("SEIS", "6")
        plain.nbgrader("generate_assignment", "*")
        assert ours.ok("release").err == ""
        hand_in(plain)
        hand_in(ours)
        plain.nbgrader("autograde", "*")
        ours.said = {unit: ours.ok("grade", unit).err for unit in ASSIGNMENTS}
        yield plain, ours


def released(course):
    files = snapshot(course.root / "release")
    for name in (name for name in files if name.endswith(".ipynb")):
        files[name] = nbformat.reads(files[name], 4)
        for cell in files[name].cells:
            cell.metadata.pop("course", None)  # Our stamp, which the plain folder does not ask for.
    return files


def test_the_release_is_the_same(both):
    plain, ours = both
    assert released(ours) == released(plain)
    everything = str(released(ours))
    assert "# Curso" in everything
    assert "14662" not in everything
    assert "SOLO DOCENTES" not in everything


@pytest.mark.parametrize("unit", ASSIGNMENTS)
def test_each_mark_is_the_same_or_under_review(both, unit):
    plain, ours = both
    with plain.gradebook() as gradebook:
        theirs = {
            sent.student_id: sent.score - sent.late_submission_penalty
            for sent in gradebook.assignment_submissions(unit)
        }
    rows = {student: row for student, row in ours.rows(unit).items() if student in theirs}
    assert rows.keys() == ASSIGNMENTS[unit][1].keys()
    for student, (_, points) in ASSIGNMENTS[unit][1].items():
        row, total = rows[student], theirs[student]
        if points is None:
            assert row.score != total
            assert row.status == "needs_review"
        else:
            assert (row.status, row.auto_score, row.score) == ("graded", points, total), row.notes


def test_a_penalty_set_in_jupyters_folder_outlives_an_export(both):
    assert [both[1].rows("hidden")["late"].score for _ in range(2)] == [0, 0]


def test_each_difference_is_explained(both):
    _, ours = both
    assert "wrote on stderr: 'Mal'" in str(ours.rows("stderr")["wrong"].notes[0])
    assert "model answer" in str(ours.rows("variable")["right"].notes[0])
    assert "KeyError: 'SEIS'" in ours.said["variable"]
    assert ours.rows("hidden")["excluded"].score is None
