"""Telling the text of an earlier release from a student's edit.

nbgrader writes a checksum into graded and locked cells. `StampCells` does so for the rest.
"""

import hashlib

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import compute_checksum


class StampCells(NbGraderPreprocessor):
    """A last step for `generate_assignment`."""

    def preprocess_cell(
        self, cell: NotebookNode, resources: dict, index: int
    ) -> tuple[NotebookNode, dict]:
        if "checksum" not in cell.metadata.get("nbgrader", {}):
            cell.metadata.setdefault("course", NotebookNode())["checksum"] = digest(cell.source)
        return cell, resources


def stamp_of(cell: NotebookNode) -> str | None:
    return text_at(cell, "nbgrader", "checksum") or text_at(cell, "course", "checksum")


def is_as_released(cell: NotebookNode) -> bool:
    stamp = stamp_of(cell)
    if stamp is None:
        return False
    try:
        return stamp == digest(cell.source) or stamp == compute_checksum(cell)
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError):  # Mangled metadata.
        return False


def text_at(cell: NotebookNode, *keys: str) -> str | None:
    """A string from a student's metadata, which may have any shape."""
    value = cell.get("metadata")
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else None


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
