"""What a release adds to a notebook's checks, so that no teacher types it."""

import json
import re
from collections import Counter

from nbformat import NotebookNode

from course.notebook import cells
from course.notebook.references import read_references

_SUMMARY = re.compile(r"^helpers\.resumen\(\)", re.MULTILINE)
_AFTER_A_RESTART = (
    'assert "helpers" in dir(), "Ejecuta antes las celdas de arriba, desde la primera: '
    'cada vez que abres o reinicias el cuaderno, Python lo olvida todo."\n'
)


def complete_checks(notebook: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
    """Fold each check under its title, and tell `helpers.resumen()` how many there are."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    counts: Counter[str] = Counter()
    for cell in code:
        if labels := list(filter(None, read_references(cell.source).checks)):
            counts.update(label[0] for label in labels)
            if cells.is_test(cell):
                if cell.source.startswith("@helpers."):
                    cell.source = _AFTER_A_RESTART + cell.source
                fold(cell, f"Comprobación {': '.join(labels[0])}")
    for cell in code:
        call = f"helpers.resumen({json.dumps(counts, ensure_ascii=False)})"
        cell.source = call.join(_SUMMARY.split(cell.source))
    return notebook, resources


def untitled(source: str) -> str:
    """A check's code without what `complete_checks` put above it."""
    return re.sub(r"\A# @title Comprobación .*\n", "", source).removeprefix(_AFTER_A_RESTART)


def fold(cell: NotebookNode, title: str) -> None:
    """JupyterLab and VS Code show only its first line, and Colab only that title."""
    if not re.match(r"# ?@title|%%", cell.source):
        cell.source = f"# @title {' '.join(title.split())}\n{cell.source}"
    cell.metadata.setdefault("jupyter", NotebookNode()).source_hidden = True
    cell.metadata.cellView = "form"
