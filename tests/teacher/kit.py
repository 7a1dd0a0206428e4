"""A course folder with one small assignment, written as any nbgrader user would write it."""

import base64
import io
import json
import os
import shutil
import subprocess
import sys
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import nbformat
import nbgrader
import pytest
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.api import Gradebook

from course.base.folder import CourseFolder
from course.cli import main
from course.notebook import cells
from course.notebook.unit import read_unit

ROOT = Path(__file__).parents[2]
UNIT = "tarea"
needs_tensorflow = pytest.mark.skipif(not find_spec("tensorflow"), reason="No TensorFlow here")
HAS_EXCHANGE = sys.platform != "win32"  # There, nbgrader's refuses to run.
# `python -m nbgrader`, less an optional import that takes half its start-up time.
NBGRADER = "import sys; sys.modules['rfc3987_syntax'] = None; import nbgrader.__main__"
KERNELSPEC = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
PICTURE = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
RIGHT = {
    "double": "def double(x):\n    return 2 * x",
    "half": "def half(x):\n    return x / 2",
    "why": "Porque sí.",
}
HALF_RIGHT = RIGHT | {"half": "def half(x):\n    return x // 2"}
CODE_ONLY = {name: RIGHT[name] for name in ("double", "half")}


def tagged(cell, name, points=None, answer=False):
    cell.id = name
    cell.metadata.nbgrader = {
        "grade_id": name,
        "grade": points is not None,
        "solution": answer,
        "locked": not answer,
        "task": False,
        "schema_version": 3,
    } | ({} if points is None else {"points": points})
    return cell


def exercise(name, body, visible, hidden, points):
    answer = f"def {name}(x):\n    ### BEGIN SOLUTION\n    {body}\n    ### END SOLUTION"
    test = f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    return [
        new_markdown_cell(
            f"## Write `{name}`\n\nIt returns $\\frac{{a}}{{b}}$ of x.", id=f"on-{name}"
        ),
        tagged(new_code_cell(answer), name, answer=True),
        tagged(new_code_cell(test), f"test_{name}", points),
    ]


def assignment():
    return new_notebook(
        metadata=KERNELSPEC,
        cells=[
            new_markdown_cell("# Arithmetic", id="title"),
            *exercise(
                "double", "return x + x", "assert double(1) == 2", "assert double(7331) == 14662", 4
            ),
            *exercise(
                "half", "return x * 0.5", "assert half(4) == 2", "assert half(7331) == 3665.5", 4
            ),
            new_markdown_cell("## Explain it", id="on-why"),
            tagged(new_markdown_cell("The model reason."), "why", 2, answer=True),
        ],
    )


class Course:
    def __init__(self, root, ours=()):
        self.root = root
        self.master = root / "source" / UNIT / f"{UNIT}.ipynb"
        self.master.parent.mkdir(parents=True)
        nbformat.write(assignment(), self.master)
        shutil.copy(ROOT / "nbgrader_config.py", root)
        for unit in ours:
            shutil.copytree(ROOT / "source" / unit, root / "source" / unit)

    def configure(self, lines):
        with (self.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
            config.write(f"{lines}\n")

    def run(self, *arguments):
        return run_in(self.root, *arguments)

    def ok(self, *arguments):
        result = self.run(*arguments)
        assert result.code == 0, result.err
        return result

    def nbgrader(self, *arguments, cwd=None):
        """With the environment not activated."""
        result = subprocess.run(
            [sys.executable, "-c", NBGRADER, *arguments],
            cwd=cwd or self.root,
            env=os.environ | {"PATH": os.defpath, "JUPYTER_DATA_DIR": str(self.root / ".jupyter")},
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, result.stderr[-2000:]
        return result

    def home_on_the_exchange(self):
        """A student's folder, from which to fetch and submit."""
        (home := self.root.parent / "home").mkdir(exist_ok=True)
        (home / "nbgrader_config.py").write_text(
            f"c.Exchange.root = {str(self.root / 'exchange')!r}\n"
            "c.CourseDirectory.course_id = 'clasificadores'"
        )
        return home

    def submit_by_the_exchange(self, answers):
        home = self.home_on_the_exchange()
        self.nbgrader("fetch_assignment", UNIT, cwd=home)
        nbformat.write(self.notebook(answers), home / UNIT / f"{UNIT}.ipynb")
        self.nbgrader("submit", UNIT, cwd=home)

    def feedback_from_the_exchange(self):
        home = self.home_on_the_exchange()
        self.nbgrader("fetch_feedback", UNIT, cwd=home)
        return [path.read_text("utf-8") for path in home.rglob("*.html")]

    def notebook(self, answers, unit=UNIT):
        notebook = read_unit(CourseFolder.at(self.root), unit).masters[0].released
        for cell in notebook.cells:
            cell.source = answers.get(cells.grade_id(cell), cell.source)
        return notebook

    def submit(self, student, work, name=None, unit=UNIT):
        if type(work) is dict:
            work = self.notebook(work, unit)
        path = self.root / "submitted" / student / unit / (name or f"{unit}.ipynb")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(work if isinstance(work, bytes) else nbformat.writes(work).encode())
        return path

    def rows(self, unit=UNIT):
        rows = json.loads(self.ok("export", unit, "--format", "json").out)
        return {row["student"]: SimpleNamespace(**row) for row in rows}

    def marks(self, unit=UNIT):
        return {student: (row.status, row.score) for student, row in self.rows(unit).items()}

    def page(self, student, unit=UNIT):
        return (self.root / "feedback" / student / unit / f"{unit}.html").read_text("utf-8")

    def formgrader_page(self, student):
        path = self.root / "autograded" / student / UNIT / f"{UNIT}.ipynb"
        return as_formgrader_shows(nbformat.read(path, 4))

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}", "clasificadores")

    def mark(self, student, cell, score, comment=None, unit=UNIT):
        """What formgrader does on saving a score; with None, on pressing Resolve."""
        with self.gradebook() as gradebook:
            grade = gradebook.find_grade(cell, unit, unit, student)
            grade.manual_score = score
            grade.needs_manual_grade = score is None and grade.auto_score is None
            if comment:
                gradebook.find_comment(cell, unit, unit, student).manual_comment = comment
            gradebook.db.commit()

    @contextmanager
    def editing_master(self):
        notebook = nbformat.read(self.master, 4)
        yield notebook
        nbformat.write(notebook, self.master)


@cache
def _formgraders_exporter():
    templates = Path(nbgrader.__file__).parent / "server_extensions" / "formgrader" / "templates"
    return HTMLExporter(template_name="formgrade", extra_template_basedirs=[str(templates)])


def as_formgrader_shows(notebook):
    return _formgraders_exporter().from_notebook_node(notebook, {"index": 0, "total": 1})[0]


def run_in(folder, *arguments):
    # Lines end as they do on Linux, so that a test expects the same text on Windows.
    out, err = (
        io.TextIOWrapper(io.BytesIO(), "utf-8", newline="\n", write_through=True) for _ in range(2)
    )
    with (
        chdir(folder),
        redirect_stdout(out),
        redirect_stderr(err),
        mock.patch("sys.argv", ["course", *map(str, arguments)]),
    ):
        try:
            main()
        except SystemExit as stop:
            code = stop.code
    return SimpleNamespace(
        code=code, out=out.buffer.getvalue().decode(), err=err.buffer.getvalue().decode()
    )


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != "lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def cell_of(notebook, name):
    return next(cell for cell in notebook.cells if cells.grade_id(cell) == name)
