"""A table in a CSV or Excel file, as people save one."""

import csv
import io
import math
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from bs4 import UnicodeDammit

from course.base.errors import CourseError
from course.base.notes import Note

MAX_BYTES = 20_000_000
MAX_ROWS = 20_000
_TITLE_ROWS = 20


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: dict[int, list[str]]  # By their number in a spreadsheet. None is empty.


def read_table(path: Path, is_header: Callable[[list[str]], bool]) -> Table | None:
    """The table under the first row that passes for its header, if one does."""
    if not path.is_file():
        raise CourseError(Note("no_table", file=path))
    if path.stat().st_size > MAX_BYTES:
        raise CourseError(Note("table_too_large", file=path, mb=MAX_BYTES // 10**6, rows=MAX_ROWS))
    for reading in _readings(path):
        rows = list(islice(reading, _TITLE_ROWS))
        if (at := next((n for n, row in enumerate(rows) if is_header(row)), None)) is not None:
            body = enumerate([*rows[at + 1 :], *reading], at + 2)
            filled = {number: row for number, row in body if "".join(row).strip()}
            if len(filled) > MAX_ROWS:
                limits = {"mb": MAX_BYTES // 10**6, "rows": MAX_ROWS}
                raise CourseError(Note("table_too_large", file=path, **limits))
            return Table(rows[at], {n: row for n, row in filled.items() if not is_header(row)})
    return None


def text_of(path: Path) -> str:
    return UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


def read_number(typed: object) -> float | None:
    """A number of 0 or more, with a decimal point or comma."""
    text = str(typed).strip().replace(",", ".").replace("'", ".")
    is_number = re.fullmatch(r"[0-9]+\.?[0-9]*|\.[0-9]+", text) and math.isfinite(float(text))
    return float(text) if is_number else None


def _readings(path: Path) -> Iterator[Iterator[list[str]]]:
    """Each sheet of a workbook, or the text split by each usual separator."""
    if not zipfile.is_zipfile(path):
        csv.field_size_limit(MAX_BYTES)  # Online text and old comments can be long.
        text = text_of(path)
        yield from (csv.reader(io.StringIO(text, newline=""), delimiter=d) for d in ",;\t|")
        return
    from openpyxl import load_workbook  # Slow to load, and seldom needed.

    try:
        book = load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
        sheets = [list(islice(sheet.values, 2 * MAX_ROWS)) for sheet in book.worksheets]
    except Exception:  # Any other ZIP, which openpyxl rejects in many ways.
        return
    for rows in sheets:
        yield (["" if value is None else str(value) for value in row] for row in rows)
