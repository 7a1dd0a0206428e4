"""The marks as CSV or JSON, a row for each student and unit, or each final mark."""

import csv
import io
import json
from collections.abc import Iterable, Sequence

from course.export.final import Final, FinalRow
from course.gradebook.rows import Row

_COLUMNS = [
    *["student", "name", "unit", "status"],
    *["auto_score", "auto_max", "score", "max_score", "notes"],
]
FINAL_COLUMNS = ["student", "name", "email", "group", "final", "provisional"]


def as_json(rows: list[Row]) -> bytes:
    return write_json(list(map(_fields, rows)))


def as_csv(rows: list[Row]) -> bytes:
    records = [(_fields(row) | {"notes": " ".join(map(str, row.notes))}).values() for row in rows]
    return write_csv(_COLUMNS, records)


def final_as_json(final: Final) -> bytes:
    return write_json([_person(row) | {"marks": _marks(row)} for row in final.rows])


def final_as_csv(final: Final) -> bytes:
    records = [[*_person(row).values(), *_marks(row).values()] for row in final.rows]
    return write_csv([*FINAL_COLUMNS, *map(_inert, final.weights)], records)


def _person(row: FinalRow) -> dict[str, object]:
    return {column: getattr(row, column) for column in FINAL_COLUMNS}


def _marks(row: FinalRow) -> dict[str, float | None]:
    return {column: part.mark for column, part in row.parts.items()}


def _fields(row: Row) -> dict[str, object]:
    return {column: getattr(row, column) for column in _COLUMNS} | {"notes": [*map(str, row.notes)]}


def write_json(content: object) -> bytes:
    return (json.dumps(content, ensure_ascii=False, indent=2) + "\n").encode()


def write_csv(header: Sequence[object], records: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([header, *([_inert(value) for value in row] for row in records)])
    return text.getvalue().encode()


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value
