"""What a view works with: the course, one request's fields and gradebook, and the templates."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader
from nbgrader.api import Gradebook
from tornado.web import HTTPError

from course.base.dates import local_time
from course.base.folder import RESIT, CourseFolder
from course.base.notes import Note
from course.base.records import create_tables
from course.desk.runs import Runs
from course.desk.temp_files import TempFiles
from course.gradebook.backups import back_up, check_gradebook
from course.gradebook.standing import sittings_of
from course.intake.store import heal
from course.notebook.unit import Unit, read_unit
from course.pages.questions import Question, labels_of, questions_of, title_of
from course.pages.rendering import environment_of_pages
from course.people.roster import student_names

_SECONDS_BETWEEN_BACKUPS = 900  # One for each mark would soon push out the older ones.


@dataclass(frozen=True)
class File:
    content: bytes
    name: str = ""  # With one, it is downloaded; without, shown.
    kind: str = "application/octet-stream"


Reply = str | dict[str, Any] | File  # A page; or JSON, for a form or a script.


class Desk:
    """What lasts from one request to the next."""

    def __init__(self, course: CourseFolder) -> None:
        self.course, self.backed_up = course, 0.0
        self.temp_files, self.runs = TempFiles(course.state / "desk" / "files"), Runs(course)
        self._units: dict[str, tuple[list[tuple[Path, int]], Unit]] = {}

    def unit(self, name: str) -> Unit:
        """A unit or its resit, read again only when its files have changed."""
        first = name.removesuffix(RESIT)
        if first not in self.course.unit_names():
            raise HTTPError(404)
        stamp = [
            (path, path.stat().st_mtime_ns) for path in (self.course.source / first).rglob("*")
        ]
        if first not in self._units or self._units[first][0] != stamp:
            self._units[first] = stamp, read_unit(self.course, first)
        return self._units[first][1] if name == first else self._units[first][1].resit

    def titles(self) -> dict[str, str]:
        """Of the units that have been read, and their resits, by name."""
        titles = {name: title_of(unit) for name, (_, unit) in self._units.items()}
        return titles | {name + RESIT: f"{title} (recuperación)" for name, title in titles.items()}

    def worded(self, note: Note, unit: str = "") -> str:
        """In Spanish, with people's names for units and for that unit's cells."""
        known = self._units.get(unit.removesuffix(RESIT))
        units = {name: f"«{title}»" for name, title in self.titles().items()}
        return note.worded("es", units | (labels_of(known[1]) if known else {}))


class Request(ExitStack):
    """One request. Its gradebook is closed after it, so that the commands can replace the file."""

    def __init__(self, desk: Desk, fields: dict[str, list[str]]) -> None:
        super().__init__()
        self.desk, self.course, self.fields = desk, desk.course, fields

    def __getitem__(self, field: str) -> str:
        return self.fields.get(field, [""])[-1]

    @cached_property
    def gradebook(self) -> Gradebook:
        check_gradebook(self.course)
        if time.time() - self.desk.backed_up > _SECONDS_BETWEEN_BACKUPS:
            back_up(self.course)
            self.desk.backed_up = time.time()
        layout = self.course.layout
        gradebook = self.enter_context(Gradebook(layout.db_url, layout.course_id))
        create_tables(gradebook)
        return gradebook

    @contextmanager
    def locked(self) -> Iterator[Gradebook]:
        """For changes that a grading run must not meet."""
        with self.course.locked():
            heal(self.course.submitted)
            yield self.gradebook

    @cached_property
    def names(self) -> dict[str, str]:
        """By student id. Namesakes keep their id, which tells them apart."""
        names = student_names(self.gradebook)
        bearers = Counter(names.values())
        return {id: name if bearers[name] == 1 else id for id, name in names.items()}

    def units(self) -> list[Unit]:
        return [self.desk.unit(name) for name in self.course.unit_names()]

    def sittings(self) -> list[Unit]:
        return [sitting for unit in self.units() for sitting in sittings_of(self.gradebook, unit)]

    def student(self) -> str:
        if self["id"] not in self.names:
            raise HTTPError(404)
        return self["id"]

    def question(self, unit: Unit, number: str) -> Question:
        numbered = {str(n): question for n, question in enumerate(questions_of(unit), 1)}
        if number not in numbered:
            raise HTTPError(404)
        return numbered[number]

    def upload(self, field: str) -> Path | None:
        return self.desk.temp_files.file(self[field]) if self[field] else None

    def page(self, template: str, **values: object) -> str:
        shared = {"titles": self.desk.titles(), "worded": self.desk.worded, "names": self.names}
        return render(template, **shared, course=self.course.root.name, **values)

    def done(self, *notes: Note, unit: str = "", go: str = "") -> Reply:
        """Have the browser load the page again, or another, and say this."""
        return {"said": [self.desk.worded(note, unit) for note in notes], "go": go}


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = environment_of_pages().overlay(loader=PackageLoader("course.desk"))
    environment.filters = environment.filters | {
        "number": lambda value, digits=2: (
            "–" if value is None else f"{round(value, digits):g}".replace(".", ",")
        ),
        "when": lambda time: f"{local_time(time):%d/%m/%Y %H:%M}",
        "counted": lambda count, one, many: f"{count} {one if count == 1 else many}",
        "part": lambda text: quote(text, safe=""),
    }
    return environment
