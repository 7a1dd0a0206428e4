"""The marks as Excel workbooks, in Spanish. Marks are numbers, so any locale reads them."""

import io
import re
from collections.abc import Iterator

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range, xl_range_abs, xl_rowcol_to_cell
from xlsxwriter.worksheet import Worksheet

from course.export.tables import NOT_COUNTED, WHO
from course.marks.result.columns import Part
from course.marks.result.final import Final, FinalRow
from course.marks.result.people import People
from course.marks.result.unit_result import UnitResult

_NOT_XML = re.compile("[^\t\n\r -\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_FILLS = {"needs_review": "#FFF2CC", "unreadable": "#F8CBAD"}
_STATUS = {"needs_review": "Provisional", "unreadable": "Entrega ilegible"}
_MAIN = "Notas"


class _Book(Workbook):
    def __init__(self) -> None:
        self._buffer = io.BytesIO()
        super().__init__(self._buffer, {"in_memory": True})
        self.text = self.add_format({"quote_prefix": True})  # Or an edit would run "=…".
        self.title = self.add_format({"bold": True, "text_wrap": True, "valign": "top"})
        self.final = self.add_format({"bold": True, "num_format": "0.00"})
        self.mark = {
            status: self.add_format({"num_format": "0.00"} | ({"bg_color": fill} if fill else {}))
            for status, fill in (_FILLS | {"graded": ""}).items()
        }

    def sheet(self, name: str, titles: list[str], wide: int) -> Worksheet:
        """The first `wide` columns hold names."""
        sheet = self.add_worksheet(name)
        for column, title in enumerate(titles):
            sheet.write_string(0, column, title, self.title)
            sheet.set_column(column, column, 30 if column < wide else 21)
        sheet.set_row(0, 32)
        sheet.freeze_panes(1, 2)
        return sheet

    def put_texts(self, sheet: Worksheet, line: int, column: int, texts: list[str]) -> None:
        for at, text in enumerate(texts, column):
            if text:
                sheet.write_string(line, at, _NOT_XML.sub("\ufffd", text), self.text)

    def content(self) -> bytes:
        self.close()
        return self._buffer.getvalue()


def as_xlsx(rows: list[UnitResult], people: People) -> bytes:
    """One sheet, students by units."""
    units = {row.unit: row.max_score for row in rows}
    by_cell, book = {(row.student, row.unit): row for row in rows}, _Book()
    titles = [f"{unit} (sobre {maximum:g})" for unit, maximum in units.items()]
    sheet = book.sheet(_MAIN, [*WHO[:2], *titles, "Observaciones"], 2)
    for line, student in enumerate(
        sorted({r.student for r in rows}, key=lambda id: people[id].order), 1
    ):
        book.put_texts(sheet, line, 0, [student, people[student].name])
        remarks = []
        for column, row in enumerate((by_cell.get((student, unit)) for unit in units), 2):
            if row is None:
                continue
            style = book.mark.get(row.status, book.mark["graded"])
            sheet.write(line, column, row.score if row.counts else NOT_COUNTED, style)
            said = [f"{_STATUS[row.status]}."] if row.status in _STATUS else []
            if said or row.adjustments:
                notes = _NOT_XML.sub("\ufffd", "\n".join(note.worded("es") for note in row.notes))
                sheet.write_comment(line, column, notes, {"height": 140, "width": 360})
            if row.is_late:
                said += [note.worded("es") for note in row.adjustments]
            if said:
                remarks += [f"{row.unit}:", *said]
        book.put_texts(sheet, line, 2 + len(units), [" ".join(remarks)])
    return book.content()


def final_as_xlsx(final: Final) -> bytes:
    """The final mark is a formula over the weights in row 2. Groups' sheets mirror its rows."""
    book, first, end = _Book(), len(WHO), len(WHO) + len(final.weights)
    titles = [*WHO, *final.weights, "Nota final", "Provisional"]
    sheet, weights = book.sheet(_MAIN, titles, 3), xl_range_abs(1, first, 1, end - 1)
    sheet.write_string(1, first - 1, "Peso", book.title)
    sheet.write_row(1, first, final.weights.values())
    groups: dict[str, list[tuple[int, FinalRow]]] = {}
    for line, row in enumerate(sorted(final.rows, key=lambda row: row.person.order), 2):
        _put_person(book, sheet, line, row, end)
        for column, part in enumerate(row.parts.values(), first):
            style = book.mark["needs_review" if part.provisional else "graded"]
            sheet.write(line, column, part.mark if part.counts else NOT_COUNTED, style)
        marks = xl_range(line, first, line, end - 1)
        total = f"SUM({weights})"
        if not all(part.counts for part in row.parts.values()):
            total = f"SUMPRODUCT({weights},1-ISTEXT({marks}))"
        if row.final is not None:
            formula = f"=ROUND(SUMPRODUCT({weights},{marks})/{total},2)"
            sheet.write_formula(line, end, formula, book.final, row.final)
        groups.setdefault(row.person.group, []).append((line, row))
    named = sorted(groups.keys() - {""})
    for group, name in zip(named, _sheet_names(named), strict=True):
        sheet = book.sheet(name, titles, 3)
        for line, (source, row) in enumerate(groups[group], 1):
            _put_person(book, sheet, line, row, end)
            parts = [*row.parts.values(), *([] if row.final is None else [Part(row.final)])]
            for column, part in enumerate(parts, first):
                value = (part.mark or 0) if part.counts else NOT_COUNTED
                style = book.final if column == end else book.mark["graded"]
                there = f"={_MAIN}!{xl_rowcol_to_cell(source, column)}"
                sheet.write_formula(line, column, there, style, value)
    return book.content()


def _put_person(book: _Book, sheet: Worksheet, line: int, row: FinalRow, end: int) -> None:
    person = row.person
    book.put_texts(sheet, line, 0, [person.id, person.name, person.email, person.group])
    book.put_texts(sheet, line, end + 1, ["sí" if row.provisional else "no"])


def _sheet_names(groups: list[str]) -> Iterator[str]:
    """Excel's are short, distinct whatever the case, and free of some characters."""
    taken = {_MAIN.lower(), "history", ""}
    for number, group in enumerate(groups, 1):
        name = re.sub(r"[][:*?/\\'\x00-\x1f]", " ", group)[:24].strip()
        name = f"{name} ({number})".strip() if name.lower() in taken else name
        taken.add(name.lower())
        yield name
