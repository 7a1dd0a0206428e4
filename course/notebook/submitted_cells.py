"""A student's cells, reduced to what can be believed of them."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from nbformat import NotebookNode

from course.notebook.code import Code, read_code
from course.notebook.stamps import is_as_released, stamp_of, text_at
from course.notebook.text import as_code, label, lines_of

_RASTER = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")

Pictures = dict[str, dict[str, str]]


@dataclass(eq=False)
class SubmittedCell:
    position: int
    kind: str
    text: str
    pictures: Pictures = field(default_factory=dict)
    grade_id: str | None = None
    cell_ids: tuple[str, ...] = ()
    stamp: str | None = None
    is_as_released: bool = False  # Untouched since its release, whichever that was.
    is_retagged: bool = False
    run_order: int = 0
    ran_clean: bool = False

    @cached_property
    def lines(self) -> tuple[str, ...]:
        return lines_of(self.text)

    @cached_property
    def labels(self) -> list[str]:
        """Its lines as headings, each also cut where an answer may follow on the same line."""
        return [label(line) for line in self.lines[:1]] + [
            label(line)
            for whole in self.lines[:200]
            for line in re.findall(r"^#.*|^\*\*.+?\*\*|^[^:]+(?=:)", whole[:200])
        ]

    @cached_property
    def code_text(self) -> str:
        return self.text if self.kind == "code" else as_code(self.text)

    @cached_property
    def code(self) -> Code:
        return read_code(self.code_text)


def submitted_cells(notebook: NotebookNode) -> list[SubmittedCell]:
    return [_piece(position, cell) for position, cell in enumerate(notebook.cells)]


def _piece(position: int, cell: NotebookNode) -> SubmittedCell:
    kind = cell.get("cell_type")
    text = re.sub(r"\r\n?", "\n", cell.source.encode(errors="replace").decode())
    count = cell.get("execution_count")
    ids = (cell.get("id"), text_at(cell, "id"))  # Colab keeps its own in the metadata.
    metadata = cell.get("metadata")
    tags = metadata.get("tags") if isinstance(metadata, dict) else None
    return SubmittedCell(
        position,
        # A raw cell would reach formgrader's page as it is.
        "code" if kind == "code" else "markdown",
        text,
        _pictures(cell.get("attachments")),
        text_at(cell, "nbgrader", "grade_id"),
        tuple(value for value in ids if isinstance(value, str)),
        stamp_of(cell),
        is_as_released(NotebookNode(cell, source=text)),
        isinstance(tags, list) and ("skip-execution" in tags or "raises-exception" in tags),
        count if isinstance(count, int) else 0,
        bool(cell.get("ran_clean")),
    )


def _pictures(attachments: object) -> Pictures:
    kept: Pictures = {}
    for name, bundle in attachments.items() if isinstance(attachments, dict) else ():
        for mime in _RASTER if isinstance(bundle, dict) and name.isprintable() else ():
            data = bundle.get(mime)
            data = "".join(map(str, data)) if isinstance(data, list) else data
            if isinstance(data, str) and _BASE64.fullmatch(data):
                kept[name] = {mime: data}
    return kept
