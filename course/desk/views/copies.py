"""Likely copies, side by side."""

import re

from markupsafe import Markup, escape

from course.desk.visit import Reply, Visit
from course.gradebook.matches import dismiss, read_matches
from course.grading.submission import written_by_all
from course.model.notes import Note
from course.pages.questions import labels_of, without_heading

_SHOWN = 4000  # Characters of each side.


def show(visit: Visit) -> Reply:
    course, gradebook, is_dismissed = visit.course, visit.gradebook, bool(visit["descartadas"])
    units = [unit for unit in visit.sittings() if visit["unidad"] in ("", unit.name)]
    found = [
        (unit, labels_of(unit), match)
        for unit in units
        if written_by_all(course, gradebook, unit)
        for match in read_matches(course, gradebook, unit, is_dismissed)
    ]
    return visit.page("copies.html", found=found, is_dismissed=is_dismissed, marked=_marked)


def set_aside(visit: Visit, name: str) -> Reply:
    students, undo = (
        [id for id in visit.fields.get("id", []) if id in visit.names],
        bool(visit["deshacer"]),
    )
    dismiss(visit.gradebook, visit.desk.unit(name).name, students, undo)
    return visit.done(Note("match_restored" if undo else "match_dismissed"))


def _marked(text: str, shared: list[str]) -> Markup:
    text, shared = without_heading(text), [line for part in shared for line in part.splitlines()]
    pattern = "|".join(map(re.escape, sorted(filter(None, shared), key=len, reverse=True)))
    parts = re.split(f"({pattern})", text[:_SHOWN]) if pattern else [text[:_SHOWN]]
    return Markup("").join(
        Markup("<mark>{}</mark>").format(p) if n % 2 else escape(p) for n, p in enumerate(parts)
    )
