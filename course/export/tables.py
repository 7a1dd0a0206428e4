"""The marks as CSV or JSON, one row a student and unit."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields

from course.gradebook.rows import Row


def as_json(rows: list[Row]) -> bytes:
    return (json.dumps([asdict(row) for row in rows], ensure_ascii=False, indent=2) + "\n").encode()


def as_csv(rows: list[Row]) -> bytes:
    records = [(asdict(row) | {"notes": " ".join(row.notes)}).values() for row in rows]
    return write_csv([field.name for field in fields(Row)], records)


def write_csv(header: Sequence[str], records: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([header, *([_inert(value) for value in row] for row in records)])
    return text.getvalue().encode()


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value
