"""How to know one person in a text, a table's row or a file."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from bs4 import UnicodeDammit

from course.base.folder import CourseFolder
from course.marks.result.people import People, Person
from course.people.names import parts_of

ERASED = "[…]"
_LARGEST_READ = 50_000_000
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")


class Mentions:
    def __init__(self, people: People, person: Person) -> None:
        self.ids, self.emails = set(person.ids), set(person.emails)
        teams = people.hand_ins.teams
        self.works = [work for work in person.works if (work.sitting, work.folder) not in teams]
        own = {(work.sitting, work.folder) for work in self.works}
        # A namesake's work can be in a folder that bears their id.
        self.others_work = {place for place in people.owners if place[1] in self.ids} - own
        self.numbers = {s.participant for (_, id), s in people.statuses.items() if id == person.id}
        self.numbers |= {work.sender.participant for work in self.works if work.sender}
        self._names = [set(parts_of(name)) for name in person.names]
        others = (other for other in people.persons.values() if other is not person)
        self._others = [set(parts_of(name)) for other in others for name in other.names]
        self._words = set().union(*self._names)
        self.has_namesake = any(name in self._others for name in self._names)
        exact = [*self.emails, *(id for id in self.ids if len(id) > 3 and not id.isdecimal())]
        either = "|".join(map(re.escape, sorted(exact, key=len, reverse=True))) or "(?!)"
        self._exact = re.compile(rf"(?<![\w.])(?:{either})(?![\w@]| \(\w+\))", re.I)

    def erased_from(self, text: str) -> str:
        """Without their emails and ids, or two words of their name that are not another's too."""
        text = self._exact.sub(ERASED, text)
        for start, end in reversed(list(self._names_in(text))):
            text = text[:start] + ERASED + text[end:]
        return text

    def are_in(self, text: str) -> bool:
        if self.has_namesake:
            return any(email in text.casefold() for email in self.emails)
        return bool(self._exact.search(text) or next(self._names_in(text), None))

    def is_their_row(self, cells: Iterable[object]) -> bool:
        """In one of our tables: by their email, or by their id in a column that has ids."""
        texts = [str(cell).removeprefix("'") for cell in cells if cell is not None]
        return not self.emails.isdisjoint(map(str.casefold, texts)) or not self.ids.isdisjoint(
            texts[:1]
        )

    def _names_in(self, text: str) -> Iterator[tuple[int, int]]:
        words = (("".join(parts_of(found[0])), found) for found in _WORD.finditer(text))
        for is_theirs, run in groupby(words, key=lambda word: word[0] in self._words):
            found = list(run) if is_theirs else []
            said = {word for word, _ in found}
            is_whole = any(name <= said for name in self._names)
            if len(said) > 1 and (is_whole or not any(said <= name for name in self._others)):
                yield found[0][1].start(), found[-1][1].end()


def files_that_mention(course: CourseFolder, mentions: Mentions) -> list[Path]:
    skipped = [course.source, course.release, course.handouts]
    return [
        path
        for path in _files(course.root, [folder for folder in skipped if folder.exists()])
        if path.suffix != ".db"
        and any(map(mentions.are_in, [str(path.relative_to(course.root)), *_texts_in(path)]))
    ]


def _texts_in(path: Path) -> Iterator[str]:
    """Its own, or the names and texts of its entries: workbooks are ZIPs too."""
    with suppress(OSError, RuntimeError, zipfile.BadZipFile):
        if not zipfile.is_zipfile(path):
            yield _text_of(path.read_bytes()) if path.stat().st_size < _LARGEST_READ else ""
            return
        with zipfile.ZipFile(path) as archive:
            for entry in archive.infolist():
                yield entry.filename
                if entry.filename.endswith((".xml", ".html")) and entry.file_size < _LARGEST_READ:
                    yield re.sub("<[^>]*>", " ", _text_of(archive.read(entry)))


def _text_of(content: bytes) -> str:
    """Less its pictures, and other long runs of characters that are no words."""
    text = (
        UnicodeDammit(content, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""
    )
    return re.sub(r"[\w+/=]{200,}", " ", text)


def _files(folder: Path, skipping: list[Path]) -> Iterator[Path]:
    """Less those of a virtual environment or of git, which hold no course data that we wrote."""
    for path in sorted(folder.iterdir()):
        if path.is_symlink() or path.name == ".git" or (path / "pyvenv.cfg").exists():
            continue
        if not path.is_dir():
            yield path
        elif not any(map(path.samefile, skipping)):
            yield from _files(path, skipping)
