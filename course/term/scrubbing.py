"""Takes one person out of an export or a download: a CSV, JSON, Excel or ZIP file."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from openpyxl import load_workbook
from openpyxl.cell import MergedCell

from course.base.atomic import write_file
from course.base.tables import MAX_BYTES, text_of
from course.export.tables import write_json
from course.people.names import plain, words
from course.people.sender import Sender


@dataclass(frozen=True)
class Person:
    id: str
    names: set[str]
    email: str
    senders: set[Sender]
    has_namesake: bool

    def is_in(self, row: Iterable[object]) -> bool:
        """By email; by id or name, whole or in two cells, unless the row has another's email."""
        cells = [plain(str(cell)).lstrip("'") for cell in row if cell and len(str(cell)) < 300]
        if self.email and (emails := [cell for cell in cells if re.fullmatch(r"\S+@\S+", cell)]):
            return plain(self.email) in emails
        if self.has_namesake:
            return cells[:1] == [plain(self.id)]
        joined = [*cells, *map(" ".join, zip(cells, cells[1:], strict=False))]
        return plain(self.id) in cells[:4] or not {*map(words, self.names)}.isdisjoint(
            map(words, joined)
        )

    def sent(self, entry: str) -> bool:
        """Whether a ZIP's entry is theirs."""
        prefixes = tuple(f"{s.prefix.removesuffix('_file')}_" for s in self.senders if s.prefix)
        own = {self.id, *(s.participant for s in self.senders if s.lms == "plain")}
        return any(
            part in own or part.startswith(prefixes) or self.is_in([part.partition("_")[0]])
            for part in entry.split("/")
        )


def scrub(path: Path, person: Person) -> None:
    """A file that is not what its ending says is left alone."""
    scrubbers = {".csv": _csv, ".json": _json, ".xlsx": _xlsx, ".zip": _zip}
    is_too_large = path.suffix.lower() != ".zip" and path.stat().st_size > MAX_BYTES
    if (scrubber := scrubbers.get(path.suffix.lower())) and not is_too_large:
        with suppress(ValueError, KeyError, RuntimeError, csv.Error, zipfile.BadZipFile):
            if (content := scrubber(path, person)) is not None:
                write_file(path, content)


def _csv(path: Path, person: Person) -> bytes | None:
    text = text_of(path)
    for delimiter in sorted(",;\t|", key=text.count, reverse=True):
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
        kept = [row for row in rows if len(row) < 2 or not person.is_in(row)]
        if len(kept) < len(rows):
            csv.writer(written := io.StringIO(), delimiter=delimiter).writerows(kept)
            return written.getvalue().encode("utf-8-sig")
    return None


def _json(path: Path, person: Person) -> bytes | None:
    rows = json.loads(path.read_bytes())
    if not isinstance(rows, list):
        return None
    kept = [
        row
        for row in rows
        if not (
            isinstance(row, dict)
            and (person.is_in(row.values()) or person.id in row.get("students", []))
        )
    ]
    return write_json(kept) if len(kept) < len(rows) else None


def _xlsx(path: Path, person: Person) -> bytes | None:
    """Their rows are emptied, as deleting them would break the formulas below."""
    book = load_workbook(io.BytesIO(path.read_bytes()))
    rows = [row for sheet in book for row in sheet.rows if person.is_in(c.value for c in row)]
    for cell in (cell for row in rows for cell in row if not isinstance(cell, MergedCell)):
        cell.value = cell.comment = None
    book.save(buffer := io.BytesIO())
    return buffer.getvalue() if rows else None


def _zip(path: Path, person: Person) -> bytes | None:
    with zipfile.ZipFile(path) as archive:
        kept = [entry for entry in archive.infolist() if not person.sent(entry.filename)]
        if len(kept) == len(archive.infolist()):
            return None
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as smaller:
            for entry in kept:
                smaller.writestr(entry, archive.read(entry))
    return buffer.getvalue()
