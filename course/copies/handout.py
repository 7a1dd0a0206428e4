"""What every student was given, and the model answers that they were not."""

from typing import NamedTuple

from course.copies.traits import Kind, traits_of, vocabulary
from course.notebook import cells
from course.notebook.code import Names, seems_to_bind
from course.notebook.master import solved
from course.notebook.student_cells import OwnCell
from course.notebook.unit import Unit

_TEXT_FILES = (".md", ".py", ".toml", ".txt")
_LONGEST_GIVEN = 50_000  # Characters read of a cell or a file.


class Stub(NamedTuple):
    """Stands for one exercise."""

    name: str | Names  # Its grade_id or, for an open cell, what it is to define.
    text: str


class Handout:
    def __init__(self, unit: Unit) -> None:
        released = [cell for master in unit.masters for cell in master.released.cells]
        given = [(cell.source, cell.cell_type == "code") for cell in released]
        given += [(f"{m.titulo}\n{m.explicacion}", False) for m in unit.misconceptions.values()]
        given += [
            (data.decode(errors="replace"), name.endswith(".py"))
            for name, data in unit.files.items()
            if name.endswith(_TEXT_FILES)
        ]
        given = [(text[:_LONGEST_GIVEN], is_code) for text, is_code in given]

        self.cell_count = len(released)
        self.titles = [unit.name, *(master.name for master in unit.masters)]
        self.stubs = {cells.grade_id(c): c.source for c in released if cells.is_answer(c)}
        self._open = [
            Stub(cells.open_names(cell), cell.source)
            for master in unit.masters
            for cell in filter(cells.is_open, master.source.cells)
        ]
        self.text = "\n".join(text for text, _ in given)
        self.traits: dict[Kind, set[str]] = {
            "prose": set(traits_of(self.text, is_code=False)["prose"]),
            "names": vocabulary(self.text),
            "code": set(),
        }
        for text, is_code in given:
            # Statements show code too, between backticks.
            for code in [text] if is_code else text.replace("```python", "`").split("`")[1::2]:
                self.traits["code"].update(traits_of(code, is_code=True)["code"])

        self.model: list[OwnCell] = []
        self.answer_tested_by: dict[str, str] = {}  # A test is about the last answer before it.
        for master in unit.masters:
            for cell in solved(master).cells:
                name = cells.grade_id(cell) or ""
                if cells.is_answer(cell):
                    self.model.append(OwnCell(master.name, name, cell.cell_type, cell.source))
                elif cells.is_test(cell) and self.model:
                    self.answer_tested_by[name] = self.model[-1].name

    def stub_of(self, cell: OwnCell) -> Stub | None:
        """The exercise that a student's cell answers, if any."""
        if cell.name in self.stubs:
            return Stub(cell.name, self.stubs[cell.name])
        defined = seems_to_bind(cell.text) if self._open else frozenset()
        return next((stub for stub in self._open if defined.intersection(stub.name)), None)
