"""Writes into `helpers.resumen()` how many checks each exercise has."""

import json
import re
from collections import Counter

from nbformat import NotebookNode

from course.model.references import read_references

_CALL = re.compile(r"^helpers\.resumen\(\)", re.MULTILINE)


def fill_in_summary(notebook: NotebookNode, resources: dict) -> tuple[NotebookNode, dict]:
    """A step of the release. Without the counts, a summary cannot tell what has not been run."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for summary in (cell for cell in code if _CALL.search(cell.source)):
        labels = (label for cell in code for label in read_references(cell.source).checks if label)
        counts = json.dumps(Counter(label[0] for label in labels), ensure_ascii=False)
        summary.source = f"helpers.resumen({counts})".join(_CALL.split(summary.source))
    return notebook, resources
