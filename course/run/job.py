"""What goes into running a notebook, and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from nbformat import NotebookNode

from course.base.notes import Note
from course.notebook.outline import Outline


@dataclass(frozen=True)
class Job:
    key: str  # The caller's own label, returned with the outcome.
    notebook: NotebookNode
    outline: Outline
    files: Mapping[str, bytes]
    timeout: float  # Seconds a cell. As in nbgrader, there is no limit unless it is positive.
    own_files: Mapping[str, bytes] = field(default_factory=dict)  # The student's, free to change.
    judges_files: Mapping[str, bytes] = field(default_factory=dict)  # With its own data.
    finds_lines: bool = True  # Whether a failure with no known cause is worth a search.


@dataclass(frozen=True)
class Outcome:
    key: str
    notebook: NotebookNode
    points: dict[str, float]  # For every test cell, by grade_id.
    notes: list[Note]
