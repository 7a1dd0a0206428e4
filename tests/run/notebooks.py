"""Small notebooks, as the rebuild stage hands them over."""

from textwrap import dedent

from nbformat.v4 import new_code_cell, new_notebook

from course.model import cells
from course.run import Job


def teacher(source):
    return new_code_cell(dedent(source).strip())


def student(source):
    cell = teacher(source)
    cells.set_origin(cell, "student")
    return cell


def check(grade_id, source, points=1):
    cell = teacher(source)
    cell.metadata["nbgrader"] = {"grade": True, "grade_id": grade_id, "points": points}
    return cell


def job(*notebook_cells, files=None, timeout=20, answers=None, key="sample"):
    names = None if answers is None else frozenset(answers)
    return Job(key, new_notebook(cells=list(notebook_cells)), files or {}, timeout, names)


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


def errors(cell):
    return [output.ename for output in cell.outputs if output.output_type == "error"]


def told(outcome):
    return " ".join(str(note) for note in outcome.notes)


def flagged(outcome):
    return any(note.needs_review for note in outcome.notes)
