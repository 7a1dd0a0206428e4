"""Moodle's offline grading worksheet, as Moodle writes it or as Excel saves it again."""

import csv
import io
import re
from dataclasses import dataclass, replace
from pathlib import Path

from course.base.errors import CourseError
from course.base.notes import Note
from course.base.tables import Table, read_tables
from course.people.names import plain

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
    "time": r"(ultima|darrera|last) modifi\w+ \((entrega|envio|tramesa|submission)\)",
    "graded": r"(ultima|darrera|last) modifi\w+ \((calificacion|qualificacio|grade)\)",
    "due": r"fecha de entrega|due date|data de venciment",
    "comment": r"(comentarios|comentaris) de (la )?retro\w+|feedback comments",
}
# How a status begins, in those languages, when Moodle holds no finished submission.
_NOT_HANDED_IN = re.compile(
    r"(no|sin|nuev[ao]|nova|new|borrador|draft|esborrany|re-?(ab|ob|op)\w+)\b"
)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")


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
    file: Path = Path()

    def without(self, column: str) -> "Worksheet":
        at = _columns(self.header)[column]
        header = self.header[:at] + self.header[at + 1 :]
        columns = _columns(header)
        lines = [Line(n.number, n.cells[:at] + n.cells[at + 1 :], columns) for n in self.lines]
        return Worksheet(header, lines, self.file)

    def encode(self) -> bytes:
        lines = [replace(line, cells=list(line.cells)) for line in self.lines]
        for line in lines:
            if _NUMBER.fullmatch(line["grade"]):  # An English site would read 7,5 as 7.
                line["grade"] = line["grade"].replace(",", ".")
        text = io.StringIO()
        csv.writer(text).writerows([self.header, *(line.cells for line in lines)])
        return text.getvalue().encode()


def read_worksheet(path: Path) -> Worksheet:
    tables, _ = read_tables(path, lambda row: {"identifier", "grade"} <= _columns(row).keys())
    if not tables:
        raise _refusal(Note("not_a_worksheet", file=path))
    if len(tables) > 1:
        raise _refusal(Note("several_worksheets", file=path))
    return _worksheet(path, tables[0])


def _columns(header: list[str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for position, title in enumerate(header):
        for column, pattern in _HEADERS.items():
            if len(title) < 100 and re.fullmatch(pattern, plain(title).rstrip(".:")):
                columns.setdefault(column, position)
    return columns


def _worksheet(path: Path, table: Table) -> Worksheet:
    header, columns = table.header, _columns(table.header)
    if "maximum" not in columns:
        raise CourseError(Note("no_maximum_column", file=path))
    while not header[-1].strip():
        header.pop()
    lines: dict[str, Line] = {}
    for number, cells in table.rows.items():
        line = Line(number, (cells + [""] * len(header))[: len(header)], columns)
        where = table.place_of(number)
        if "".join(cells[len(header) :]).strip():
            raise _refusal(Note("row_too_long", where=where))
        if not line.participant:
            raise _refusal(Note("no_participant", where=where))
        if not _NUMBER.fullmatch(line["maximum"]) or line.maximum == 0:
            raise _refusal(Note("odd_maximum", where=where, maximum=line["maximum"]))
        if line.participant in lines:
            raise CourseError(Note("row_repeated", where=where, student=line.label))
        lines[line.participant] = line
    if not lines:
        raise _refusal(Note("nobody_listed", file=path))
    if len({line.maximum for line in lines.values()}) > 1:
        raise _refusal(Note("maximum_differs", file=path))
    return Worksheet(header, list(lines.values()), path)


def _refusal(cause: Note) -> CourseError:
    return CourseError(Note("download_worksheet_again", cause=cause))
