"""What students and their editors do to a notebook without changing its answers.

Each edit takes the notebook, which it alters, its master and a `random.Random`.
`mangle(solved(master), master, seed)` applies a mix of them.
"""

import copy
import itertools
import random
import re

import nbformat

from course.notebook import cells

_MARKER = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.M)


def solved(master, leave=()):
    """The release with the model answers typed in, but for the grade_ids in `leave`."""
    notebook = copy.deepcopy(master.released)
    for cell, model in zip(notebook.cells, master.source.cells, strict=True):
        if cells.is_answer(cell) and cells.grade_id(cell) not in leave:
            cell.source = _MARKER.sub("", model.source).rstrip()
    return notebook


def new_cell(source, kind="code"):
    fields = {"outputs": [], "execution_count": None} if kind == "code" else {}
    return nbformat.from_dict({"cell_type": kind, "metadata": {}, "source": source} | fields)


def retype(cell, kind):
    for key in ("outputs", "execution_count", "attachments"):
        cell.pop(key, None)
    cell.update(new_cell(cell.source, kind) | {"metadata": cell.metadata})


def index_of(notebook, grade_id):
    return next(i for i, cell in enumerate(notebook.cells) if cells.grade_id(cell) == grade_id)


def _pick(notebook, rng, wanted):
    """The index of some cell that is wanted, or None."""
    found = [i for i, cell in enumerate(notebook.cells) if wanted(cell)]
    return rng.choice(found) if found else None


def _copy(cell):
    duplicate = copy.deepcopy(cell)
    duplicate.pop("id", None)
    return duplicate


def _stub(master, cell):
    return next(c for c in master.released.cells if cells.grade_id(c) == cells.grade_id(cell))


def _is_worked_code(master, cell):
    is_code = cells.is_answer(cell) and cell.cell_type == "code" == _stub(master, cell).cell_type
    return is_code and cell.source != _stub(master, cell).source


def answer_in_new_cell(notebook, master, rng):
    """Above the stub, below it, or below its test."""

    def is_tested(cell):
        return _is_worked_code(master, cell) and not cells.is_marked_by_hand(cell)

    if (at := _pick(notebook, rng, is_tested)) is not None:
        cell = notebook.cells[at]
        answer, cell.source = cell.source, _stub(master, cell).source
        if rng.random() < 0.5 and answer.startswith("# Respuesta"):
            answer = answer.partition("\n")[2]
        test = next(i for i, c in enumerate(notebook.cells) if i > at and cells.is_test(c))
        notebook.cells.insert(rng.choice([at, at + 1, test + 1]), new_cell(answer))


def leave_the_raise(notebook, master, rng):
    def is_top_level(cell):
        stub = _stub(master, cell).source if _is_worked_code(master, cell) else ""
        return stub.rpartition("\n")[2].startswith("raise ") and "raise Not" not in cell.source

    if (at := _pick(notebook, rng, is_top_level)) is not None:
        cell = notebook.cells[at]
        line = _stub(master, cell).source.rpartition("\n")[2]
        cell.source = rng.choice([f"{line}\n{cell.source}", f"{cell.source}\n{line}"])


def stray_stub(notebook, master, rng):
    if (at := _pick(master.released, rng, cells.is_answer)) is not None:
        stub = master.released.cells[at]
        stray = rng.choice([_copy(stub), new_cell(stub.source, stub.cell_type)])
        notebook.cells.insert(rng.randint(0, len(notebook.cells)), stray)


def duplicate_a_cell(notebook, master, rng):
    at = rng.randrange(len(notebook.cells))
    notebook.cells.insert(at + rng.randint(0, 1), _copy(notebook.cells[at]))


def paste_a_test(notebook, master, rng):
    if (at := _pick(master.released, rng, cells.is_test)) is not None:
        pasted = new_cell(master.released.cells[at].source)
        notebook.cells.insert(rng.randint(0, len(notebook.cells)), pasted)


def edit_a_test(notebook, master, rng):
    if (at := _pick(notebook, rng, cells.is_test)) is not None:
        cell = notebook.cells[at]
        commented = "\n".join(f"# {line}" for line in cell.source.split("\n"))
        cell.source = rng.choice([commented, f"{cell.source}\nprint('hecho')", ""])


def delete_a_teachers_cell(notebook, master, rng):
    texts = {cell.source for cell in master.released.cells if not cells.is_answer(cell)}
    if (at := _pick(notebook, rng, lambda cell: cell.source in texts)) is not None:
        del notebook.cells[at]


def move_a_cell(notebook, master, rng):
    if (at := _pick(notebook, rng, cells.grade_id)) is not None:
        cell = notebook.cells.pop(at)
        notebook.cells.insert(rng.randint(0, len(notebook.cells)), cell)


def change_a_type(notebook, master, rng):
    def is_code(cell):
        return cells.grade_id(cell) and cell.cell_type == "code"

    if (at := _pick(notebook, rng, is_code)) is not None:
        retype(notebook.cells[at], rng.choice(["markdown", "raw"]))


def add_scratch(notebook, master, rng):
    """Not beside an answer that is marked by hand, for which it could rightly be taken."""
    scratch = rng.choice([new_cell("print('borrador')"), new_cell("borrador = 1"), new_cell("")])
    by_hand = {cells.grade_id(c) for c in master.graded.cells if cells.is_marked_by_hand(c)}
    graded = [(i, cells.grade_id(c)) for i, c in enumerate(notebook.cells) if cells.grade_id(c)]
    places = [at for (_, a), (at, b) in itertools.pairwise(graded) if not by_hand & {a, b}]
    if places:
        notebook.cells.insert(rng.choice(places), scratch)


def retag(notebook, master, rng):
    if (at := _pick(notebook, rng, cells.grade_id)) is not None:
        metadata = notebook.cells[at].metadata
        metadata.tags = ["skip-execution"]
        metadata.nbgrader.update(points=100, grade=rng.random() < 0.5, solution=rng.random() < 0.5)


def strip_metadata(notebook, master, rng):
    """Only where the master has cell ids to go by, which the cells then keep."""
    for cell in notebook.cells:
        if "id" in cell:
            cell.metadata = nbformat.NotebookNode()


def save_in_colab(notebook, master, rng):
    notebook.nbformat_minor = 0
    notebook.metadata = nbformat.from_dict(
        {"colab": {"provenance": []}, "kernelspec": {"name": "conda-env", "display_name": "Mine"}}
    )
    for cell in notebook.cells:
        cell.metadata.id = cell.pop("id", f"{rng.getrandbits(48):x}")


def use_windows_line_ends(notebook, master, rng):
    for cell in notebook.cells:
        cell.source = re.sub(r"\r?\n", "\r\n", cell.source)


# In an order in which each still finds what it works on.
HARMLESS = [
    leave_the_raise,
    answer_in_new_cell,
    edit_a_test,
    delete_a_teachers_cell,
    change_a_type,
    duplicate_a_cell,
    move_a_cell,
    stray_stub,
    paste_a_test,
    add_scratch,
    retag,
    strip_metadata,
    save_in_colab,
    use_windows_line_ends,
]


def mangle(notebook, master, seed):
    """A copy of the notebook after a few harmless edits, and their names."""
    rng = random.Random(seed)
    notebook = copy.deepcopy(notebook)
    edits = sorted(rng.choices(HARMLESS, k=rng.randint(1, 8)), key=HARMLESS.index)
    for edit in edits:
        edit(notebook, master, rng)
    if notebook.nbformat_minor >= 5:
        for cell in notebook.cells:
            cell.setdefault("id", f"{rng.getrandbits(48):x}")
    return notebook, [edit.__name__ for edit in edits]
