"""The notebook while it is being rebuilt."""

import copy
import math
from dataclasses import dataclass, field
from typing import Any

import nbformat
from nbformat import NotebookNode

from course.base.notes import Note, Phrase
from course.notebook import cells
from course.notebook.code import Code, Names, read_code, union
from course.notebook.master_cells import MasterCell
from course.notebook.submitted_cells import Pictures


@dataclass(eq=False)
class DraftCell:
    kind: str
    text: str | None = None  # None: the master's own.
    slot: MasterCell | None = None  # None: an extra cell.
    pictures: Pictures = field(default_factory=dict)
    # For an extra cell: what notes call it, and the master's cells that the student had around it.
    place: Phrase = ""
    above: int = -1
    below: float = math.inf
    is_spare: bool = False  # Runs only if an answer needs it: lines left in a test, say.
    run_order: int = 0
    passed_for_them: bool = False  # A test, saved as it was released and with no error.

    @property
    def name(self) -> Phrase:
        return self.slot.name if self.slot else self.place

    @property
    def is_students(self) -> bool:
        return self.text is not None

    @property
    def code(self) -> Code:
        if self.text is None and self.slot:
            return self.slot.code
        return read_code(self.text or "" if self.kind == "code" else "")


@dataclass
class Draft:
    slots: list[MasterCell]
    entries: list[DraftCell] = field(default_factory=list)
    missing: list[MasterCell] = field(default_factory=list)
    is_older: bool = False  # Known to come from an earlier release.
    notes: list[Note] = field(default_factory=list)

    @property
    def modules(self) -> Names:
        return union(slot.code.imports for slot in self.slots)

    @property
    def asked(self) -> Names:
        return union(slot.asked for slot in self.slots)

    def note(self, code: str, /, **details: Any) -> None:
        if (note := Note(code, **details)) not in self.notes:
            self.notes.append(note)

    def answers(self) -> list[tuple[DraftCell, MasterCell]]:
        return [(e, e.slot) for e in self.entries if e.slot and e.slot.is_answer]

    def extras(self) -> list[DraftCell]:
        return [entry for entry in self.entries if not entry.slot]

    def insert(self, entries: list[DraftCell], beside: DraftCell, *, after: bool) -> None:
        self.entries = [entry for entry in self.entries if entry not in entries]
        at = self.entries.index(beside) + after
        self.entries[at:at] = entries

    def notebook(self, metadata: NotebookNode) -> NotebookNode:
        built = [_cell(entry) for entry in self.entries if not entry.is_spare]
        reserved = {cell.get("id") for cell in built}
        seen = set()
        for number, cell in enumerate(built, 1):
            if "id" not in cell or cell.id in seen:
                cell.id = f"cell-{number}"
                while cell.id in reserved:
                    cell.id += "x"
            seen.add(cell.id)
        return NotebookNode(
            nbformat=4, nbformat_minor=5, metadata=copy.deepcopy(metadata), cells=built
        )


def _cell(entry: DraftCell) -> NotebookNode:
    cell = nbformat.from_dict(
        entry.slot.cell if entry.slot else {"cell_type": entry.kind, "metadata": {}}
    )
    if cell.cell_type == "code":
        cell.update(outputs=[], execution_count=None)
    elif entry.pictures:
        cell.attachments = nbformat.from_dict(cell.get("attachments", {}) | entry.pictures)
    if entry.text is not None:
        cell.source = entry.text
        cells.set_origin(cell, "student")
    if entry.passed_for_them:
        cells.ours(cell).passed_for_them = True
    return cell
