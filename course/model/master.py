"""A teacher's notebook in the three forms that grading needs."""

import copy
import logging
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors as steps
from traitlets.config import Config

from course.model.errors import CourseError
from course.model.stamps import StampCells

# Under nbgrader's own logger, a line for each cell would bury the notes in formgrader's log.
_LOG = logging.getLogger(__name__)
_LOG.setLevel(logging.ERROR)


@dataclass(frozen=True, eq=False)
class Master:
    name: str
    source: NotebookNode  # As the teacher wrote it, model answers included.
    graded: NotebookNode  # Stubs in place of the answers, hidden tests still in.
    released: NotebookNode  # What students get.


def read_master(path: Path, config: Config) -> Master:
    """Apply `nbgrader generate_assignment`'s own steps in memory, leaving the gradebook alone."""
    resources = {
        "nbgrader": {"assignment": path.parent.name, "notebook": path.stem},
        "metadata": {"path": str(path.parent)},
    }

    def through(notebook: NotebookNode, *chain: type) -> NotebookNode:
        notebook = copy.deepcopy(notebook)
        for step in chain:
            notebook, _ = step(config=config, log=_LOG).preprocess(notebook, resources)
        return notebook

    try:
        source = through(nbformat.read(path, 4), steps.IncludeHeaderFooter, steps.ClearOutput)
        if any("AUTOTEST" in cell.source for cell in source.cells):
            source = through(source, steps.InstantiateTests)
        graded = through(
            source,
            steps.LockCells,
            steps.ClearSolutions,
            steps.CheckCellMetadata,
            steps.ComputeChecksums,
        )
        released = through(
            graded,
            steps.ClearHiddenTests,
            steps.ClearMarkScheme,
            steps.ComputeChecksums,
            StampCells,
        )
    except Exception as error:  # nbformat and nbgrader fail in many ways on a malformed file.
        cause = str(error).partition("\n")[0]
        raise CourseError(f"Fix {path} in JupyterLab and try again: {cause}") from error
    return Master(path.stem, source, graded, released)
