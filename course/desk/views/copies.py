"""Likely copies, side by side."""

import re

from markupsafe import Markup, escape

from course.base.errors import Stale
from course.base.notes import Note
from course.desk.request import Reply, Request
from course.grading.submission import cells_by_folder
from course.marks.deciding import judge_copy
from course.marks.decisions import Verdict
from course.pages.copies import read_copies
from course.pages.questions import labels_of, without_heading

_SHOWN = 4000  # Characters of each side.
_VERDICTS: dict[str, Verdict] = {"confirmar": "confirmed", "descartar": "cleared"}


def show(request: Request) -> Reply:
    course, results, is_cleared = request.course, request.read(), bool(request["descartadas"])
    units = [unit for unit in request.sittings(results) if request["unidad"] in ("", unit.name)]
    found = [
        (unit, labels_of(unit), copy)
        for unit in units
        if cells_by_folder(course, results, unit)
        for copy in read_copies(course, results, unit)
        if (copy.verdict == "cleared") == is_cleared
    ]
    return request.page("copies.html", found=found, is_cleared=is_cleared, marked=_marked)


def judge(request: Request, name: str) -> Reply:
    unit, folders = request.unit(name), request.fields.get("carpeta", [])
    with request.changing(unit) as change:
        shown = tuple(folders), request["version"]
        if all(
            (c.folders, c.works) != shown for c in read_copies(request.course, change.results, unit)
        ):
            raise Stale(Note("changed_elsewhere"))
        note = judge_copy(
            change, name, folders, request["version"], _VERDICTS.get(request["juicio"], "")
        )
    return request.done(note)


def _marked(text: str, shared: list[str]) -> Markup:
    text, shared = without_heading(text), [line for part in shared for line in part.splitlines()]
    pattern = "|".join(map(re.escape, sorted(filter(None, shared), key=len, reverse=True)))
    parts = re.split(f"({pattern})", text[:_SHOWN]) if pattern else [text[:_SHOWN]]
    return Markup("").join(
        Markup("<mark>{}</mark>").format(p) if n % 2 else escape(p) for n, p in enumerate(parts)
    )
