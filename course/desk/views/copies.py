"""Likely copies, side by side."""

import re

from markupsafe import Markup, escape

from course.base.notes import Note
from course.desk.request import Reply, Request
from course.gradebook.matches import dismiss, read_matches
from course.grading.submission import written_by_all
from course.pages.questions import labels_of, without_heading

_SHOWN = 4000  # Characters of each side.


def show(request: Request) -> Reply:
    course, gradebook, is_dismissed = (
        request.course,
        request.gradebook,
        bool(request["descartadas"]),
    )
    units = [unit for unit in request.sittings() if request["unidad"] in ("", unit.name)]
    found = [
        (unit, labels_of(unit), match)
        for unit in units
        if written_by_all(course, gradebook, unit)
        for match in read_matches(course, gradebook, unit, is_dismissed)
    ]
    return request.page("copies.html", found=found, is_dismissed=is_dismissed, marked=_marked)


def set_aside(request: Request, name: str) -> Reply:
    students, undo = (
        [id for id in request.fields.get("id", []) if id in request.names],
        bool(request["deshacer"]),
    )
    dismiss(request.gradebook, request.desk.unit(name).name, students, undo)
    return request.done(Note("match_restored" if undo else "match_dismissed"))


def _marked(text: str, shared: list[str]) -> Markup:
    text, shared = without_heading(text), [line for part in shared for line in part.splitlines()]
    pattern = "|".join(map(re.escape, sorted(filter(None, shared), key=len, reverse=True)))
    parts = re.split(f"({pattern})", text[:_SHOWN]) if pattern else [text[:_SHOWN]]
    return Markup("").join(
        Markup("<mark>{}</mark>").format(p) if n % 2 else escape(p) for n, p in enumerate(parts)
    )
