"""Whose each file in a download is: Moodle's and Canvas's names, or a folder or file a student."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection

from course.intake.files import File
from course.intake.notebooks import is_named_as_notebook
from course.intake.records import NOT_SUBMITTED, RECORD, TIMESTAMP, Sender
from course.unit import Unit

_MOODLE = re.compile(
    r"(?P<prefix>(?P<name>.*?)_(?P<id>\d+)_assignsubmission_)[a-z]+(?:_(?P<file>.*))?", re.S
)
_CANVAS = re.compile(
    r"(?P<prefix>(?P<name>[^\sA-Z]+?)(?:_LATE|_late)?_(?P<id>\d+|(?<=^anon_)[a-zA-Z0-9]+))"
    r"_(?:\d+_(?P<file>.+)|(?:text|link)\.html)"
)
_SUFFIXES = re.compile(r"(\.(ipynb|json|txt|zip|html?|pdf|py|rar|7z|tar|gz|docx))+$", re.I)
_COPY = re.compile(r"copia de|copy of|-checkpoint|copy|copia|[\W\d_]", re.I)

Submissions = dict[Sender, list[File]]


def split(
    files: list[File], unit: Unit, other_units: Collection[str], title: str
) -> tuple[Submissions, list[str]]:
    """Each student's files, by their paths within the submission, and what is nobody's."""
    files = [file for file in files if not file.parts[0].startswith(".")]
    while _is_wrapped(files, unit, title):
        files = [file.at(*file.parts[1:]) for file in files if not file.parts[1].startswith(".")]
    loose = [file for file in files if len(file.parts) == 1]
    is_canvas = 2 * sum(bool(_CANVAS.fullmatch(file.path)) for file in loose) > len(loose)

    found: Submissions = defaultdict(list)
    ignored = []
    for file in files:
        top, *rest = file.parts
        if named := _MOODLE.fullmatch(top):
            # Online text comes under a prefix of its own, but is the same submission.
            sender = Sender(_nfc(named["name"]), "moodle", named["id"], f"{named['prefix']}file")
            found[sender].append(file.at(*(rest or [named["file"] or top])))
        elif is_canvas and not rest and (named := _CANVAS.fullmatch(top)):
            sender = Sender(_nfc(named["name"]), "canvas", named["id"], named["prefix"])
            sender = next((s for s in found if _same_canvas_user(s, sender)), sender)
            found[sender].append(file.at(named["file"] or top))
        elif rest:
            found[Sender(_nfc(top), "plain", top)].append(file.at(*rest))
        elif _may_be_work(file, unit):
            found[_owner(top, unit, found)].append(file)
        else:
            ignored.append(top)
    submissions = {
        sender: kept
        for sender, own in found.items()
        if (kept := _this_unit(own, unit, other_units) if sender.lms == "plain" else own)
    }
    return submissions, ignored


def _same_canvas_user(one: Sender, other: Sender) -> bool:
    return (one.lms, one.name, one.participant) == (other.lms, other.name, other.participant)


def _is_wrapped(files: list[File], unit: Unit, title: str) -> bool:
    """Whether everything lies in one folder that is the class's, rather than one student's."""
    tops = {file.parts[0] for file in files}
    if len(tops) != 1 or any(len(file.parts) == 1 for file in files):
        return False
    top = tops.pop()
    if _MOODLE.fullmatch(top):
        return False
    inside = [file.parts[1:] for file in files]
    if any(_MOODLE.fullmatch(parts[0]) or _CANVAS.fullmatch(parts[0]) for parts in inside):
        return True
    work = [
        parts
        for parts in inside
        if (is_named_as_notebook(parts[-1]) or parts[-1].lower().endswith(".zip"))
        and not any(part.startswith(".") for part in parts)
    ]
    owners = {parts[0] for parts in work}
    if unit.name in owners or all(len(p) == 1 and _is_units_name(p[0], unit) for p in work):
        # nbgrader's <student>/<unit>/, unless the class is inside the unit's folder.
        below = [p[1:] for p in work if p[0] == unit.name]
        return len(owners) == 1 and len({p[0] for p in below if not _is_units_name(p[0], unit)}) > 1
    return (
        len(owners) > 1
        or top in (unit.name, title, "submitted")
        or all(len(parts) > 2 and parts[1] == unit.name for parts in work)
    )


def _is_units_name(filename: str, unit: Unit) -> bool:
    return not _COPY.sub("", _without_titles(_SUFFIXES.sub("", filename), unit)[0])


def _without_titles(stem: str, unit: Unit) -> tuple[str, str]:
    """`ana_problem1` is ("ana", "problem1")."""
    for title in sorted([*(m.name for m in unit.masters), unit.name], key=len, reverse=True):
        rest, count = re.subn(rf"(?<![^\W_]){re.escape(title)}(?![^\W_])", "", stem, flags=re.I)
        if count:
            return rest.strip(" _-."), title
    return stem, ""


def _owner(filename: str, unit: Unit, found: Submissions) -> Sender:
    stem = _nfc(_SUFFIXES.sub("", filename))
    name, title = _without_titles(stem, unit)
    if not re.search(r"\w", re.sub(r"(?i)copia de|copy of|\(\d+\)", "", name)):
        return Sender(stem, "plain", filename)
    # Two loose files are one student's only as different notebooks of the unit.
    for sender, files in found.items() if title else ():
        if sender.name == name and sender.lms == "plain" and sender.participant == files[0].path:
            titles = {_without_titles(_SUFFIXES.sub("", f.path), unit)[1] for f in files}
            if title not in titles and "" not in titles:
                return sender
    return Sender(name, "plain", filename)


def _may_be_work(file: File, unit: Unit) -> bool:
    if file.path in unit.files or file.path in NOT_SUBMITTED:
        return False
    if file.path.lower().endswith((".txt", ".json")) or "." not in file.path:
        return is_named_as_notebook(file.path) or b'"cell' in file.read(4096)
    return bool(_SUFFIXES.search(file.path))


def _this_unit(files: list[File], unit: Unit, other_units: Collection[str]) -> list[File]:
    """From a student's folder in nbgrader's layout, this unit's part."""
    collected = {f.parts[0] for f in files if f.parts[1:] in ((TIMESTAMP,), (RECORD,))}
    kept = []
    for file in files:
        top, *rest = file.parts
        if rest and top == unit.name:
            kept.append(file.at(*rest))
        elif not (rest and (top in other_units or top in collected)):
            kept.append(file)
    return [file for file in kept if file.path != RECORD]


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip()
