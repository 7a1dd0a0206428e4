"""Moodle's offline grading worksheet, as Moodle writes it or as Excel saves it again."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

from bs4 import UnicodeDammit

from course.model.errors import CourseError
from course.people.names import plain

MAX_BYTES = 20_000_000

# In Spanish, English and Catalan, after `plain`.
_HEADERS = {
    "identifier": r"identificador|identifier",
    "name": r"nombre completo|full name|nom complet",
    "email": r".*\b(correo|correu|e-?mail)\b.*|adreca electronica",
    "group": r"grupo|group|grup",
    "status": r"estado|estatus|status|estat",
    "grade": r"calificacion|grade|qualificacio",
    "maximum": r"calificacion maxima|maximum grade|qualificacio maxima",
    "changeable": r".*(puede (ser )?cambia\w+|can be changed|pot (ser )?canvia\w+).*",
    "comment": r"(comentarios|comentaris) de (la )?retro\w+|feedback comments",
}
# How a status begins, in those languages, when Moodle holds no finished submission.
_NOT_HANDED_IN = re.compile(
    r"(no|sin|nuev[ao]|nova|new|borrador|draft|esborrany|re-?(ab|ob|op)\w+)\b"
)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_AGAIN = "Download it from the assignment's grading page in Moodle."


@dataclass(frozen=True)
class Line:
    number: int
    cells: list[str]
    columns: dict[str, int]

    def __getitem__(self, column: str) -> str:
        return self.cells[self.columns[column]].strip() if column in self.columns else ""

    def __setitem__(self, column: str, value: str) -> None:
        if column in self.columns:
            self.cells[self.columns[column]] = value

    @property
    def participant(self) -> str:
        digits = re.fullmatch(r"\D*(\d+)", self["identifier"])
        return digits[1] if digits else ""

    @property
    def is_handed_in(self) -> bool:
        return not _NOT_HANDED_IN.match(plain(self["status"]))

    @property
    def label(self) -> str:
        return f"{self['name']} ({self['identifier']})" if self["name"] else self["identifier"]

    @property
    def maximum(self) -> float:
        return float(self["maximum"].replace(",", "."))


@dataclass(frozen=True)
class Worksheet:
    header: list[str]
    lines: list[Line]

    def encode(self) -> bytes:
        for line in self.lines:
            if _NUMBER.fullmatch(line["grade"]):  # An English site would read 7,5 as 7.
                line["grade"] = line["grade"].replace(",", ".")
        text = io.StringIO()
        csv.writer(text).writerows([self.header, *(line.cells for line in self.lines)])
        return text.getvalue().encode()


def read_worksheet(path: Path) -> Worksheet:
    if not path.is_file():
        raise CourseError(f"There is no worksheet at {path}. {_AGAIN}")
    if path.stat().st_size > MAX_BYTES:
        raise CourseError(f"{path} is over {MAX_BYTES // 10**6} MB: not a worksheet. {_AGAIN}")
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup
    csv.field_size_limit(MAX_BYTES)  # Online text and old comments can be long.
    for delimiter in ",;\t|":
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
        for position, header in enumerate(rows[:20]):
            columns = _columns(header)
            if {"identifier", "grade"} <= columns.keys():
                return _worksheet(path, header, columns, rows[position + 1 :], position + 2)
    raise CourseError(
        f"{path} is not a Moodle grading worksheet in Spanish, English or Catalan, saved as CSV: "
        f"it has no Identifier and Grade columns. {_AGAIN}"
    )


def _columns(header: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for position, title in enumerate(header):
        for column, pattern in _HEADERS.items():
            if len(title) < 100 and re.fullmatch(pattern, plain(title).rstrip(".:")):
                columns.setdefault(column, position)
    return columns


def _worksheet(
    path: Path, header: list[str], columns: dict[str, int], rows: list[list[str]], first: int
) -> Worksheet:
    if "maximum" not in columns:
        raise CourseError(
            f"{path} has no Maximum grade column. Set the assignment's grade type in Moodle to "
            "points, and download the worksheet again."
        )
    while not header[-1].strip():
        header.pop()
    lines: dict[str, Line] = {}
    for number, cells in enumerate(rows, first):
        if not "".join(cells).strip() or _columns(cells) == columns:
            continue
        line = Line(number, (cells + [""] * len(header))[: len(header)], columns)
        where = f"Row {number} of {path}"
        if "".join(cells[len(header) :]).strip():
            raise CourseError(f"{where} has more cells than the header. {_AGAIN}")
        if not line.participant:
            raise CourseError(f"{where} has no participant number in its identifier. {_AGAIN}")
        if not _NUMBER.fullmatch(line["maximum"]) or line.maximum == 0:
            raise CourseError(f"{where} has '{line['maximum']}' as its maximum grade. {_AGAIN}")
        if line.participant in lines:
            raise CourseError(f"{where} repeats {line.label}. Delete one of the two rows.")
        lines[line.participant] = line
    if not lines:
        raise CourseError(f"{path} lists no student. {_AGAIN}")
    if len({line.maximum for line in lines.values()}) > 1:
        raise CourseError(f"The maximum grade differs from row to row in {path}. {_AGAIN}")
    return Worksheet(header, list(lines.values()))
