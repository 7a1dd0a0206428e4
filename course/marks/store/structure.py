"""Brings the gradebook's list of cells into step with a unit, keeping the marks already given.

nbgrader's own SaveCells refuses to add or remove a cell once there are submissions.
"""

import json
from collections.abc import Callable
from typing import Any

from nbformat import NotebookNode
from nbgrader import api, utils

from course.base.errors import CourseError
from course.base.notes import Note
from course.notebook import cells
from course.notebook.master import Master
from course.notebook.unit import Unit

_KINDS: dict[type, Callable[[NotebookNode], bool]] = {
    api.GradeCell: utils.is_grade,
    api.SolutionCell: utils.is_solution,
    api.TaskCell: utils.is_task,
}


def sync_unit(gradebook: api.Gradebook, unit: Unit) -> api.Assignment:
    """Add the unit to the gradebook, or update its cells there. The caller commits."""
    db = gradebook.db
    assignment = db.query(api.Assignment).filter_by(name=unit.name).one_or_none()
    if assignment is None:
        assignment = api.Assignment(name=unit.name, course_id=gradebook.course_id)
        db.add(assignment)
    notebooks = {notebook.name: notebook for notebook in assignment.notebooks}
    changed = False
    for master in unit.masters:
        notebook = notebooks.pop(master.name, None)
        if notebook is None:
            db.add(notebook := api.Notebook(name=master.name, assignment=assignment))
        changed |= _sync_notebook(db, notebook, master)
    for notebook in notebooks.values():
        for cell in db.query(api.BaseCell).filter_by(notebook=notebook).all():
            _remove_cell(db, cell)
        for row in [*notebook.source_cells, *notebook.submissions, notebook]:
            db.delete(row)
    db.flush()
    db.expire_all()
    if changed:
        for submission in assignment.submissions:
            add_missing_rows(gradebook, submission)
    return assignment


def find_submission(
    gradebook: api.Gradebook, unit: str, student: str
) -> api.SubmittedAssignment | None:
    query = gradebook.db.query(api.SubmittedAssignment).filter_by(student_id=student)
    return query.join(api.Assignment).filter_by(name=unit).one_or_none()


def add_missing_rows(gradebook: api.Gradebook, submission: api.SubmittedAssignment) -> None:
    db = gradebook.db
    present = {submitted.notebook: submitted for submitted in submission.notebooks}
    for notebook in submission.assignment.notebooks:
        submitted = present.get(notebook)
        if submitted is None:
            db.add(submitted := api.SubmittedNotebook(notebook=notebook, assignment=submission))
        for kind, rows, wanted in [
            (api.Grade, submitted.grades, notebook.grade_cells + notebook.task_cells),
            (api.Comment, submitted.comments, notebook.solution_cells + notebook.task_cells),
        ]:
            known = {row.cell for row in rows}
            db.add_all(
                [kind(cell=cell, notebook=submitted) for cell in wanted if cell not in known]
            )
    db.flush()


def _sync_notebook(db: Any, notebook: api.Notebook, master: Master) -> bool:
    """Whether a cell was added."""
    notebook.kernelspec = json.dumps(master.graded.metadata.get("kernelspec", {}))
    tagged = {name: cell for cell in master.graded.cells if (name := cells.grade_id(cell))}
    rows = {
        (type(row), row.name): row for row in db.query(api.BaseCell).filter_by(notebook=notebook)
    }
    sources = {row.name: row for row in notebook.source_cells}
    added = False
    with db.no_autoflush:
        for name, cell in tagged.items():
            for kind in (kind for kind, applies in _KINDS.items() if applies(cell)):
                row = rows.pop((kind, name), None)
                if row is None:
                    db.add(row := kind(name=name, notebook=notebook))
                    added = True
                if kind is not api.SolutionCell:
                    row.max_score, row.cell_type = cells.points(cell), cell.cell_type
            source = sources.pop(name, None) or api.SourceCell(name=name, notebook=notebook)
            source.cell_type, source.source = cell.cell_type, cell.source
            source.locked = utils.is_locked(cell)
            source.checksum = cell.metadata.nbgrader.get("checksum")
            db.add(source)
    for row in rows.values():
        _remove_cell(db, row)
    for source in sources.values():
        db.delete(source)
    return added


def _remove_cell(db: Any, cell: api.BaseCell) -> None:
    if any(map(is_teachers_own, [*cell.grades, *cell.comments])):
        raise CourseError(Note("marked_cell_gone", cell=cell.name, notebook=cell.notebook.name))
    for row in [*cell.grades, *cell.comments, cell]:
        db.delete(row)


def is_teachers_own(row: api.Grade | api.Comment) -> bool:
    if isinstance(row, api.Comment):
        return bool(row.manual_comment)
    return row.manual_score is not None or bool(row.extra_credit)


def drop_unless_marked(gradebook: api.Gradebook, unit: str, student: str) -> bool:
    """Remove a submission's rows, unless they hold marks of the teacher's. Says if none is left."""
    if submission := find_submission(gradebook, unit, student):
        rows = [row for sent in submission.notebooks for row in sent.grades + sent.comments]
        if any(map(is_teachers_own, rows)):
            return False
        for row in [*rows, *submission.notebooks, submission]:
            gradebook.db.delete(row)
        gradebook.db.flush()
    return True
