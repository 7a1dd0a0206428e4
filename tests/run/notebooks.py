"""Small notebooks, as the rebuild stage hands them over."""

from dataclasses import replace
from textwrap import dedent

from nbformat.v4 import new_code_cell, new_notebook

from course.notebook import cells
from course.notebook.outline import outline
from course.run.job import Job


def teacher(source):
    return new_code_cell(dedent(source).strip())


def student(source):
    cell = teacher(source)
    cells.set_origin(cell, "student")
    return cell


def answer(source):
    cell = student(source)
    cell.metadata["nbgrader"] = {"solution": True, "grade_id": "answer"}
    return cell


def check(grade_id, source, points=1):
    cell = teacher(source)
    cell.metadata["nbgrader"] = {"grade": True, "grade_id": grade_id, "points": points}
    return cell


def judged(grade_id, body):
    lines = "".join(f"\n    {line}" for line in dedent(body).strip().splitlines())
    return check(grade_id, f"@helpers.comprobar({grade_id!r})\ndef _(prueba):{lines}")


def job(*notebook_cells, files=None, timeout=20, answers=(), key="sample"):
    master = new_notebook(cells=[c for c in notebook_cells if cells.origin(c) == "teacher"])
    plan = replace(outline(master, master), answers=frozenset(answers))
    return Job(
        key, new_notebook(cells=list(notebook_cells)), plan, files or {}, timeout, {}, files or {}
    )


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


def errors(cell):
    return [output.ename for output in cell.outputs if output.output_type == "error"]


def told(outcome):
    return " ".join(map(str, outcome.notes))


def flagged(outcome):
    return any(note.needs_review for note in outcome.notes)
