"""The master's cells, as slots that a student's cells can fill."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from nbformat import NotebookNode

from course.base.notes import Note, Phrase
from course.notebook import cells
from course.notebook.code import Code, Names, quoted, read_code, union
from course.notebook.master import Master
from course.notebook.stamps import digest, text_at
from course.notebook.text import label, lines_of


@dataclass(eq=False)
class MasterCell:
    index: int
    cell: NotebookNode  # From the graded master.
    released: NotebookNode
    model: str

    def __post_init__(self) -> None:
        self.grade_id = cells.grade_id(self.cell)
        self.kind: str = self.cell.cell_type
        self.is_answer = cells.is_for_students(self.cell)
        self.is_open = cells.is_open(self.cell)
        self.is_test = cells.is_test(self.cell)
        self.is_locked = cells.is_locked(self.cell) and not self.is_answer
        self.stamp = text_at(self.released, "nbgrader", "checksum") or digest(self.released.source)
        self.lines = lines_of(self.released.source)
        self.forms = {self.lines, lines_of(self.cell.source)}  # With and without hidden parts.
        self.heading = ""  # An answer's first line, if no other cell has it.
        self.asked: Names = frozenset()  # What an answer must define.
        self.own: Names = frozenset()  # Those of them that no other cell defines.
        self.altered: Names = frozenset()  # What it must change in place, as `df["x"] = 1` does.

    @property
    def name(self) -> Phrase:
        opening = self.lines[0].strip()[:40] if self.lines else ""
        return self.grade_id or Note("units_cell", number=self.index + 1, opening=opening)

    @property
    def code(self) -> Code:
        return read_code(self.released.source if self.kind == "code" else "")

    def solved_by(self, code: Code) -> Names:
        """Which of the names asked for this code really defines."""
        if not code.parses:
            return code.binds & self.asked
        given = self.code.keys
        real = (s for s in code.statements if not s.is_hollow and s.key not in given)
        return union(s.binds for s in real) & self.asked

    @property
    def placeholder(self) -> set[str]:
        """The lines that stand where the model answer was. In an open cell, any may be one."""
        model = set() if self.is_open else {line.strip() for line in lines_of(self.model)}
        return {line.strip() for line in self.lines} - model if self.is_answer else set()


@lru_cache(maxsize=16)  # A class shares its master.
def master_cells(master: Master) -> list[MasterCell]:
    forms = zip(master.graded.cells, master.released.cells, master.source.cells, strict=True)
    slots = [
        MasterCell(index, graded, released, source.source)
        for index, (graded, released, source) in enumerate(forms)
    ]
    _find_headings(slots)
    _find_asked_names([slot for slot in slots if slot.kind == "code"])
    return slots


def _find_headings(slots: list[MasterCell]) -> None:
    openings = Counter(label(slot.lines[0]) for slot in slots if slot.lines)
    for slot in slots:
        if slot.is_answer and slot.lines:
            first = slot.lines[0].strip()
            is_title = slot.kind != "code" or first.startswith("#")
            if is_title and first not in slot.placeholder and openings[label(first)] == 1:
                slot.heading = label(first)


def _find_asked_names(slots: list[MasterCell]) -> None:
    models = {slot: read_code(slot.model) for slot in slots}
    makers = Counter(name for slot in slots if not slot.is_test for name in models[slot].binds)
    wanted: set[str] = set()
    for slot in reversed(slots):
        model = models[slot]
        if slot.is_test:
            # A test may name what it checks in a string.
            wanted |= model.free | quoted(slot.model)
            continue
        if slot.is_open:
            slot.asked = cells.open_names(slot.cell)
            slot.own = frozenset(name for name in slot.asked if makers[name] <= 1)
        elif slot.is_answer:
            given = [s for s in model.statements if s.is_import or s.key in slot.code.keys]
            written = union(s.binds for s in model.statements if s not in given)
            slot.asked = written & (wanted | slot.code.binds)
            slot.own = frozenset(name for name in slot.asked if makers[name] == 1)
            changed = union(s.changes for s in model.statements if s not in given)
            slot.altered = (changed & wanted) - union(m.imports for m in models.values())
        wanted -= model.binds - model.inputs
