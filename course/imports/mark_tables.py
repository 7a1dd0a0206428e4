"""Reads the marks in a table: a quiz's results, an export of Moodle's gradebook, or a list."""

import re
from dataclasses import dataclass
from pathlib import Path

from course.base.errors import CourseError
from course.base.notes import Note
from course.base.numbers import read_number
from course.base.tables import Table, read_tables
from course.imports.people_tables import Who, names_people, people_in, title_of, who_columns
from course.people.names import plain

# In Spanish, English and Catalan, after `plain`.
_WORD = r"(nota|calificacion|qualificacio|puntuacion?|puntos|grade|mark|score)"
_MAXIMUM = re.compile(rf"{_WORD} maxim[oa]s?|max(imum|\.)? {_WORD}")
_MARK = re.compile(rf"{_WORD}s?\b.*|.*\b{_WORD}|.*\((real|porcentaje|percentage|percentatge)\)")
_STATED = re.compile(r"(?:/|sobre|out of) ?([\d.,]+)\)?$")
_STATE = re.compile(r"estado|state|status|estat")
_IN_PROGRESS = re.compile(r"en curs|in progress|en progres|atrasado|overdue|vencut")
_NOT_YET = re.compile(r"(sin|not yet|no|encara no|requiere|requires|cal) .*(calific|grad|qualific)")
_ABSENT = {
    "np",
    "n.p.",
    "n.p",
    "no presentado",
    "no presentada",
    "no presentat",
    "ausente",
    "absent",
}


class SeveralColumns(CourseError):
    """The teacher must say which column holds the marks."""

    def __init__(self, path: Path, titles: list[str]) -> None:
        super().__init__(Note("several_mark_columns", file=path, columns="; ".join(titles)))
        self.titles = titles


@dataclass(frozen=True)
class Entry:
    who: Who
    mark: float | None  # Out of 10.
    is_pending: bool = False
    is_absent: bool = False  # The table says so, as an empty cell does not.


@dataclass(frozen=True)
class MarkTable:
    entries: list[Entry]
    title: str
    maximum: float | None  # None where each row has its own.
    has_attempts: bool  # A quiz's, where one student may have several rows.
    unread_sheets: list[str]
    is_maximum_assumed: bool  # Neither the table nor the teacher gave one.


def read_marks(path: Path, name: str, column: str = "", out_of: float | None = None) -> MarkTable:
    """`name` is what to call them; `column`, the title that they are under, or a part of it."""
    tables, unread = read_tables(
        path, lambda row: names_people(row) and len([*filter(str.strip, row)]) > 1
    )
    chosen = [(table, _column_of_marks(table, name, column)) for table in tables]
    unread += [table.sheet for table, at in chosen if at is None]
    entries, titles, maxima, has_attempts = [], [], set[float | None](), False
    is_assumed = False
    for table, at in chosen:
        if at is None:
            continue
        stated = _STATED.search(title_of(table.header[at]))
        maximum = out_of or (read_number(stated[1]) if stated else None)
        if maximum is None and not _columns(table, _MAXIMUM):
            if title_of(table.header[at]).endswith("(real)"):  # Moodle's own default is 100.
                raise CourseError(Note("maximum_not_exported"))
            maximum, is_assumed = 10.0, True
        entries += [_entry(table, who, at, maximum, bool(stated)) for who in people_in(table)]
        has_attempts |= bool(stated and who_columns(table.header)["email"])
        titles.append(table.header[at])
        maxima.add(maximum)
    if not titles:
        raise CourseError(
            Note("no_such_column", file=path, typed=column)
            if column and tables
            else Note("not_a_table_of_marks", file=path)
        )
    if not entries:
        raise CourseError(Note("nobody_listed", file=path))
    shared_maximum = maxima.pop() if len(maxima) == 1 else None
    return MarkTable(entries, titles[0], shared_maximum, has_attempts, unread, is_assumed)


def _columns(table: Table, pattern: re.Pattern[str]) -> list[int]:
    return [at for at, title in enumerate(table.header) if pattern.fullmatch(title_of(title))]


def _column_of_marks(table: Table, name: str, wanted: str) -> int | None:
    taken = {at for ats in who_columns(table.header).values() for at in ats}
    titles = {at: title_of(t) for at, t in enumerate(table.header) if t.strip() and at not in taken}
    if wanted:
        fits = [at for at, title in titles.items() if title == title_of(wanted)]
        fits = fits or [at for at, title in titles.items() if title_of(wanted) in title]
    else:
        numeric = [
            at for at in titles if at not in _columns(table, _MAXIMUM) and _has_numbers(table, at)
        ]
        fits = [
            at for at in _columns(table, _MARK) if at in titles and not _is_about_marks(titles[at])
        ]
        fits = fits or [at for at, title in titles.items() if title == plain(name)]
        if numeric and not fits:
            raise SeveralColumns(table.file, [table.header[at] for at in numeric])
    if len(fits) > 1:
        raise SeveralColumns(table.file, [table.header[at] for at in fits])
    return fits[0] if fits else None


def _is_about_marks(title: str) -> bool:
    return bool(_MAXIMUM.fullmatch(title) or re.search(r"modifi|cambia|canvia|changed", title))


def _has_numbers(table: Table, at: int) -> bool:
    return any(
        read_number(row[at].rstrip("% ")) is not None
        for row in table.rows.values()
        if len(row) > at
    )


def _entry(table: Table, who: Who, at: int, maximum: float | None, is_quiz: bool) -> Entry:
    typed = who.cells[at].strip()
    text, states = plain(typed), (plain(who.cells[n]) for n in _columns(table, _STATE))
    if _NOT_YET.match(text) or _IN_PROGRESS.match(text) or any(map(_IN_PROGRESS.match, states)):
        return Entry(who, None, is_pending=True)
    if text in ("", "-", *_ABSENT):
        return Entry(who, None, is_absent=text in _ABSENT)
    if typed.startswith("="):
        raise CourseError(Note("formula_without_result", where=who.place, typed=typed[:40]))

    points, slash, scale = typed.partition("/")
    if typed.endswith("%"):
        points, maximum = typed.removesuffix("%"), 100.0
    elif slash:
        maximum = read_number(scale)
    elif maximum is None:
        maximum = read_number(who.cells[_columns(table, _MAXIMUM)[0]])
    mark = read_number(points)
    if is_quiz and mark is None and read_number(points.removeprefix("-")):
        mark = 0.0  # A quiz that takes points off for wrong answers can end below 0.
    if mark is None or not maximum or mark > maximum:
        raise CourseError(
            Note("odd_mark", where=who.place, typed=typed[:40], maximum=maximum or 10.0)
        )
    return Entry(who, round(10 * mark / maximum, 6))
