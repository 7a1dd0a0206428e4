"""Choosing a course: one that exists, a new one, next year's, or the sample class."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import platformdirs

from course.base import computer
from course.base.atomic import is_writable
from course.base.errors import CourseError
from course.base.folder import CONFIG_FILE, CourseFolder
from course.base.notes import Note
from course.demo import demo_course
from course.desk.request import Reply, Request
from course.desk.runs import Run, Runs
from course.people.names import safe_name
from course.scaffold import create_course

_SAMPLE = "Clase de muestra"


def show(request: Request) -> Reply:
    found = computer.recent_courses()
    with suppress(OSError):
        found += sorted(_documents().iterdir())
    return request.page(
        "courses.html",
        courses=[root for root in dict.fromkeys(found) if _is_course(root)],
        opened=request.desk.opened and request.desk.opened.root,
        documents=_documents(),
    )


def open_one(request: Request) -> Callable[[], Reply]:
    course = CourseFolder.at(_course_around(folder := _folder(request["carpeta"])) or folder)
    return lambda: _go_to(request, course)


def create(request: Request) -> Callable[[], Reply]:
    name, place = " ".join(request["nombre"].split()), _folder(request["donde"])
    if name != safe_name(name, 60) or name.startswith("."):
        raise CourseError(Note("odd_course_name", marks='\\ / : * ? " < > |'))
    if place.is_relative_to(_installation()):
        raise CourseError(Note("inside_the_program"))
    if outer := _course_around(place):
        raise CourseError(Note("inside_a_course", root=outer))
    if not is_writable(place):
        raise CourseError(Note("place_read_only", root=place))
    earlier = (
        CourseFolder.at(_folder(request["anterior"])) if "anterior" in request.fields else None
    )
    return lambda: _go_to(request, create_course(place / name, earlier))


def try_sample(request: Request) -> Callable[[], Reply]:
    def start() -> Reply:
        course = demo_course(_documents() / _SAMPLE)
        last = (runs := Runs(course)).last()
        if not last or (last.task == "demo" and last.state in ("cancelled", "failed")):
            runs.start(Run("", "demo"))
        return _go_to(request, course)

    return start


def _go_to(request: Request, course: CourseFolder) -> Reply:
    if request.desk.opened and course.root == request.desk.opened.root:
        return request.done(go="/")
    return request.done(go=request.desk.servers.desk(course.root))


def _folder(typed: str) -> Path:
    """A path as it is pasted: Windows's «Copy as path» puts it in quotes; Linux gives a URL."""
    text = typed.strip("\"' ")
    text = url2pathname(urlsplit(text).path) if text.startswith("file:/") else text
    path = Path(os.path.expanduser(text))  # noqa: PTH111
    if not (path.is_absolute() and os.path.exists(path)):  # noqa: PTH110 - it takes any text.
        raise CourseError(Note("no_such_folder", typed=typed[:200]))
    return path.resolve() if path.is_dir() else path.resolve().parent


def _course_around(folder: Path) -> Path | None:
    """A configuration alone may be the user's own for all of nbgrader, in their home folder."""
    return next(filter(_is_course, [folder, *folder.parents]), None)


def _is_course(folder: Path) -> bool:
    paths = folder / CONFIG_FILE, folder / "source"
    return all(map(os.path.exists, paths))


def _installation() -> Path:
    """What uninstalling deletes. The teachers' installer keeps its log beside its Python."""
    python = Path(sys.prefix).resolve()
    return python.parent if (python.parent / "registro.txt").exists() else python


def _documents() -> Path:
    documents = platformdirs.user_documents_path()
    return (documents if documents.is_dir() else Path.home()).resolve()
