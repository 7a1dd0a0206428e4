"""The marks as CSV or JSON, a row for each student and unit, or each final mark."""

import csv
import io
import json
from collections.abc import Iterable, Sequence

from course.base.numbers import rounded
from course.marks.result.columns import Part
from course.marks.result.final import Final, FinalRow
from course.marks.result.unit_result import UnitResult

_COLUMNS = [
    *["student", "name", "unit", "status"],
    *["auto_score", "auto_max", "score", "max_score", "notes"],
]
_FINAL_COLUMNS = ["student", "name", "email", "group", "final", "provisional"]
WHO = ["Identificador", "Nombre", "Correo", "Grupo"]
NOT_COUNTED = "no cuenta"


def as_json(rows: list[UnitResult]) -> bytes:
    return write_json(list(map(_fields, rows)))


def as_csv(rows: list[UnitResult]) -> bytes:
    records = [(_fields(row) | {"notes": " ".join(map(str, row.notes))}).values() for row in rows]
    return write_csv(_COLUMNS, records)


def final_as_json(final: Final) -> bytes:
    return write_json(list(map(_final_fields, final.rows)))


def final_as_csv(final: Final) -> bytes:
    records = [
        [
            *_person(row).values(),
            *(part.mark if part.counts else "n/a" for part in row.parts.values()),
        ]
        for row in final.rows
    ]
    return write_csv([*_FINAL_COLUMNS, *final.weights], records)


def final_for_spanish_excel(final: Final) -> bytes:
    """With the semicolons, decimal commas and byte order mark that it opens on a double click."""
    records = [
        [
            *[row.person.id, row.person.name, row.person.email, row.person.group],
            *map(_in_spanish, [*row.parts.values(), Part(row.final)]),
            "sí" if row.provisional else "no",
        ]
        for row in sorted(final.rows, key=lambda row: row.person.order)
    ]
    content = write_csv([*WHO, *final.weights, "Nota final", "Provisional"], records, ";")
    return content.decode().encode("utf-8-sig")


def _in_spanish(part: Part) -> str:
    if not part.counts:
        return NOT_COUNTED
    return "" if part.mark is None else f"{rounded(part.mark):g}".replace(".", ",")


def _person(row: FinalRow) -> dict[str, object]:
    person = row.person
    values = [person.id, person.name, person.email, person.group, row.final, row.provisional]
    return dict(zip(_FINAL_COLUMNS, values, strict=True))


def _final_fields(row: FinalRow) -> dict[str, object]:
    """A part that does not count for them is left out. A missing one, which counts 0, is null."""
    return _person(row) | {"marks": {name: p.mark for name, p in row.parts.items() if p.counts}}


def _fields(row: UnitResult) -> dict[str, object]:
    return {column: getattr(row, column) for column in _COLUMNS} | {"notes": [*map(str, row.notes)]}


def write_json(content: object) -> bytes:
    return (json.dumps(content, ensure_ascii=False, indent=2) + "\n").encode()


def write_csv(
    header: Sequence[object], records: Iterable[Iterable[object]], separator: str = ","
) -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(map(_inert, row) for row in [header, *records])
    return text.getvalue().encode()


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value
