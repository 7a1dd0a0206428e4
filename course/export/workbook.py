"""The marks as one Excel sheet, students by units. Marks are numbers, so any locale reads them."""

import io
import re

from openpyxl import Workbook
from openpyxl.cell.cell import Cell
from openpyxl.comments import Comment
from openpyxl.styles import Alignment, Font, PatternFill

from course.gradebook.rows import Row

_NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_FILLS = {"needs_review": "FFF2CC", "unreadable": "F8CBAD"}
_STATUS = {"needs_review": "Provisional", "unreadable": "Entrega ilegible"}


def as_xlsx(rows: list[Row]) -> bytes:
    units = {row.unit: row.max_score for row in rows}
    names = {row.student: row.name for row in rows}
    by_cell = {(row.student, row.unit): row for row in rows}
    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title = "Notas"
    titles = [f"{unit} (sobre {maximum:g})" for unit, maximum in units.items()]
    for column, title in enumerate(["Identificador", "Nombre", *titles, "Observaciones"], 1):
        cell = _put_text(sheet.cell(1, column), title)
        cell.font, cell.alignment = Font(bold=True), Alignment(wrap_text=True, vertical="top")
        sheet.column_dimensions[cell.column_letter].width = 21 if title in titles else 32
    sheet.row_dimensions[1].height = 32
    sheet.freeze_panes = "C2"

    for line, (student, name) in enumerate(names.items(), 2):
        _put_text(sheet.cell(line, 1), student)
        _put_text(sheet.cell(line, 2), name)
        own = [by_cell[student, unit] for unit in units if (student, unit) in by_cell]
        for row in own:
            _put_mark(sheet.cell(line, 3 + list(units).index(row.unit)), row)
        remarks = [f"{row.unit}: {_STATUS[row.status]}." for row in own if row.status in _STATUS]
        _put_text(sheet.cell(line, 3 + len(units)), " ".join(remarks))
    buffer = io.BytesIO()
    workbook.save(buffer)
    return buffer.getvalue()


def _put_text(cell: Cell, text: str) -> Cell:
    cell.value = _NOT_XML.sub("\ufffd", text)
    cell.data_type = "s"  # openpyxl would store "=…" as a formula.
    cell.quotePrefix = text.startswith(("=", "+", "-", "@"))
    return cell


def _put_mark(cell: Cell, row: Row) -> None:
    cell.value, cell.number_format = row.score, "0.00"
    if row.status in _FILLS:
        cell.fill = PatternFill("solid", fgColor=_FILLS[row.status])
        notes = _NOT_XML.sub("\ufffd", "\n".join(note.worded("es") for note in row.notes))
        cell.comment = Comment(notes, "course", height=140, width=360)
