"""The marks as CSV or JSON, one row a student and unit."""

import csv
import io
import json
from collections.abc import Iterable, Sequence

from course.gradebook.rows import Row

_COLUMNS = [
    *["student", "name", "unit", "status"],
    *["auto_score", "auto_max", "score", "max_score", "notes"],
]


def as_json(rows: list[Row]) -> bytes:
    return (json.dumps(list(map(_fields, rows)), ensure_ascii=False, indent=2) + "\n").encode()


def as_csv(rows: list[Row]) -> bytes:
    records = [(_fields(row) | {"notes": " ".join(map(str, row.notes))}).values() for row in rows]
    return write_csv(_COLUMNS, records)


def _fields(row: Row) -> dict[str, object]:
    return {column: getattr(row, column) for column in _COLUMNS} | {"notes": [*map(str, row.notes)]}


def write_csv(header: Sequence[str], records: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([header, *([_inert(value) for value in row] for row in records)])
    return text.getvalue().encode()


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value
