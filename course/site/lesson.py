"""A unit's notebook, run and read as blocks of a page."""

import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from course.grading.submission import Submission
from course.notebook import cells
from course.notebook.master import solved
from course.notebook.unit import Unit
from course.pages.exercises import Shown, shown
from course.pages.markdown import Pictures, pictures_named_in
from course.run.job import Job, Outcome

# With this variable set, explorers draw nothing.
_SHOW_EXPLORERS = "__import__('os').environ.pop('NBGRADER_EXECUTION');"
_TIMEOUT = 600
_ONLY_IN_JUPYTER = "solo-cuaderno"  # A cell's tag.


@dataclass(frozen=True)
class Block:
    kind: Literal["prose", "code", "answer", "written", "waiting"]
    text: str
    outputs: list[Shown]
    pictures: Pictures
    slide_type: str  # As JupyterLab's property inspector sets it.

    @property
    def has_figure(self) -> bool:
        return any(output.kind == "image" for output in self.outputs)


@dataclass(frozen=True)
class Lesson:
    unit: str
    page: str
    title: str
    opening: str  # Its first paragraph.
    sections: list[str]
    blocks: list[Block]
    downloads: list[str]


def jobs_for(unit: Unit, solutions: bool) -> Iterator[Job]:
    """Without `solutions`, the students' blank copy is run, so no answer can reach the page."""
    notebooks = {
        m.name: solved(m) if solutions else copy.deepcopy(m.released) for m in unit.masters
    }
    for notebook in notebooks.values():
        kept = [cell for cell in notebook.cells if not cells.is_test(cell)]
        notebook.cells = [new_code_cell(_SHOW_EXPLORERS), *kept]
    for job in Submission(unit, notebooks, {}).jobs("", _TIMEOUT, judged=False):
        yield replace(job, key=job.key[1:])


def read_lesson(unit: Unit, outcome: Outcome, downloads: list[str], solutions: bool) -> Lesson:
    blocks = [
        block
        for cell in outcome.notebook.cells[1:]
        if _ONLY_IN_JUPYTER not in cell.metadata.get("tags", [])
        and "helpers.resumen(" not in cell.source
        for block in _blocks(cell, unit, solutions)
    ]
    prose = "\n\n".join(block.text for block in blocks if block.kind == "prose")
    title = re.search(r"^# (.+)\s*(.*)", prose, re.MULTILINE)
    return Lesson(
        unit=unit.name,
        page=unit.name if len(unit.masters) == 1 else f"{unit.name}-{outcome.key}",
        title=title[1] if title else outcome.key,
        opening=title[2] if title and not title[2].startswith("#") else "",
        sections=re.findall(r"^## (.+)", prose, re.MULTILINE),
        blocks=blocks,
        downloads=downloads,
    )


def _blocks(cell: NotebookNode, unit: Unit, solutions: bool) -> Iterator[Block]:
    outputs = cell.get("outputs", [])
    pictures = pictures_named_in(cell.source, unit.files) | cell.get("attachments", {})
    slide_type = cell.metadata.get("slideshow", {}).get("slide_type", "")
    block = Block("prose", cell.source, [], pictures, slide_type)
    if cell.cell_type == "markdown" and (solutions or not cells.is_answer(cell)):
        yield replace(block, kind="written" if cells.is_answer(cell) else "prose")
    elif cell.cell_type == "code" and cells.is_answer(cell):
        yield replace(block, kind="answer")
    elif any(output.output_type == "error" for output in outputs):
        yield replace(block, kind="waiting")
    elif cell.cell_type == "code" and cell.source.strip():
        # An explorer's sliders leave only a line of text.
        seen = [
            o
            for o in outputs
            if not o.get("data", {}).get("text/plain", "").startswith("Imagen fija")
        ]
        yield replace(block, kind="code", outputs=list(filter(None, map(shown, seen))))
