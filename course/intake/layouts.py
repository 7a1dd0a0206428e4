"""Whose each file in a download is: by an LMS's names, or a folder or file a student."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from datetime import UTC, datetime
from os.path import commonprefix

from course.base.dates import read_date
from course.base.notes import Note
from course.intake.files import File, Refused
from course.intake.notebooks import is_named_as_notebook
from course.moodle.archives import ENTRY as MOODLE_ENTRY
from course.notebook.unit import Unit
from course.people.sender import RECORD, TIMESTAMP, Sender

_BLACKBOARD = re.compile(
    r"(?P<head>.+?_.+?)_[a-zA-Z]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)", re.S
)
_CANVAS = re.compile(
    r"(?P<prefix>(?:LATE_)?(?P<name>[^\sA-Z]+?)(?:_LATE|_late)?_"
    r"(?P<id>[1-9]\d*|(?<=anon_)[a-zA-Z0-9]+))"
    r"_(?:[1-9]\d*_(?P<file>.+)|(?:text|link)\.html)"
)
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) - (?P<time>[^/]*\d{4}[^/]*?)(?: - (?P<file>.+))?"
)
_SUFFIXES = re.compile(r"(\.(ipynb|json|txt|zip|html?|pdf|py|rar|7z|tar|gz|docx))+$", re.I)
_COPY = re.compile(r"copia de|copy of|copy\d*|copia|\(\d+\)|[\W_]", re.I)
_CLASS_FOLDERS = ("submitted", "submissions", "entregas", "abgaben")

Submissions = dict[Sender, list[File]]


def split(
    files: list[File], unit: Unit, other_units: Collection[str], title: str
) -> tuple[Submissions, list[Note]]:
    """Each student's files, by their paths within the submission, and warnings."""
    files, ignored = _unwrap([_from_moodle_prefix(file) for file in files], unit, title)
    files = _from_blackboard(files)
    loose = [file.path for file in files if len(file.parts) == 1]
    is_canvas = 2 * sum(bool(_CANVAS.fullmatch(name)) for name in loose) >= len(loose)

    attempts = filter(None, (_BRIGHTSPACE.fullmatch(file.parts[0]) for file in files))
    last_sent = dict(sorted((named["id"], _sent_at(named)) for named in attempts))
    if last_sent:  # Brightspace adds a page that lists the submissions.
        files = [file for file in files if file.path != "index.html"]

    found: Submissions = defaultdict(list)
    # Notebooks first, so that a PDF of the same name finds its owner.
    for file in sorted(files, key=lambda file: not _is_work(file.parts[-1])):
        top, *rest = file.parts
        if named := MOODLE_ENTRY.fullmatch(top):
            # Online text comes under a prefix of its own, but is the same submission.
            sender = Sender(
                _nfc(named["name"]), "moodle", named["id"] or "", f"{named['prefix']}file"
            )
            found[sender].append(file.at(*(rest or [named["file"] or top])))
        elif is_canvas and not rest and (named := _CANVAS.fullmatch(top)):
            sender = Sender(_nfc(named["name"]), "canvas", named["id"], named["prefix"])
            sender = next((s for s in found if _same_canvas_user(s, sender)), sender)
            found[sender].append(file.at(named["file"] or top))
        elif named := _BRIGHTSPACE.fullmatch(top):
            sender = Sender(_nfc(named["name"]), "brightspace", named["id"])
            if _sent_at(named) == last_sent[named["id"]]:
                found[sender].append(file.at(*(rest or [named["file"] or top])))
        elif top == "helpers" or file.path in unit.files:
            ignored.append(top)
        elif rest:
            found[Sender(_nfc(top), "plain", top)].append(file.at(*rest))
        else:
            found[_owner(top, unit, found)].append(file)
    submissions = {
        sender: kept
        for sender, own in found.items()
        if (kept := _this_unit(own, unit, other_units) if sender.lms == "plain" else own)
    }
    return submissions, _warnings(submissions, sorted(set(ignored)), unit)


def _sent_at(attempt: re.Match[str]) -> datetime:
    """Brightspace keeps every attempt, and writes 9:30 as 930."""
    text = re.sub(r"(\d{4},? \d\d?)(\d\d)\b", r"\1:\2", attempt["time"])
    if (time := read_date(text, UTC)) is None:
        raise Refused("undated_attempt", file=attempt[0])
    return time


def _from_moodle_prefix(file: File) -> File:
    """Moodle's names say whose a file is, whatever folders they were sorted into."""
    starts = (at for at, part in enumerate(file.parts) if MOODLE_ENTRY.fullmatch(part))
    return file.at(*file.parts[next(starts, 0) :])


def _from_blackboard(files: list[File]) -> list[File]:
    """Turn `<task>_<user>_attempt_<time>_<file>` into `<user>/<time>/<file>`."""
    named = {file: match for file in files if (match := _BLACKBOARD.fullmatch(file.path))}
    heads = {match["head"] for match in named.values()}
    task = commonprefix(list(heads)).rpartition("_")[0] + "_"
    # Task and user may both hold underscores. Each attempt's receipt begins with "Name (user)".
    for receipt, match in named.items():
        user = not match["file"] and re.match(rb".*\((\S+)\)\s*\n", receipt.read(500))
        if user and match["head"].endswith(own := user[1].decode(errors="replace")):
            task = match["head"].removesuffix(own)
            break
    return [
        file.at(match["head"].removeprefix(task), match["time"], match["file"] or "receipt.txt")
        if (match := named.get(file))
        else file
        for file in files
    ]


def _unwrap(files: list[File], unit: Unit, title: str) -> tuple[list[File], list[str]]:
    """Go down to the level of the students, setting aside class lists and the like."""
    ignored: list[str] = []
    while True:
        files = [file for file in files if not _is_hidden(file.parts[0])]
        strays = {file for file in files if len(file.parts) == 1 and not _may_be_work(file)}
        ignored += [file.path for file in strays]
        files = [file for file in files if file not in strays]
        if not _is_wrapped(files, unit, title):
            return files, ignored
        files = [file.at(*file.parts[1:]) for file in files]


def _warnings(submissions: Submissions, ignored: list[str], unit: Unit) -> list[Note]:
    warnings = []
    plain = {sender: files for sender, files in submissions.items() if sender.lms == "plain"}
    if ignored:
        warnings.append(Note("nobodys_files", files=ignored))
    if nameless := [s.participant for s in plain if is_units_name(s.participant, unit)]:
        warnings.append(Note("nameless_files", files=nameless))
    for sender, files in plain.items() if len(submissions) == 1 else ():
        if len(_work_in(files)) > len(unit.masters) or sender.participant.lower().endswith(".zip"):
            warnings.append(Note("taken_as_one_student", name=sender.participant))
    return warnings


def _same_canvas_user(one: Sender, other: Sender) -> bool:
    return (one.lms, one.name, one.participant) == (other.lms, other.name, other.participant)


def _is_wrapped(files: list[File], unit: Unit, title: str) -> bool:
    """Whether everything lies in one folder that is the class's, rather than one student's."""
    tops = {file.parts[0] for file in files}
    if len(tops) != 1 or any(len(file.parts) == 1 for file in files):
        return False
    top = tops.pop()
    if MOODLE_ENTRY.fullmatch(top) or _BRIGHTSPACE.fullmatch(top):
        return False
    if any(
        names.fullmatch(f.parts[1]) for f in files for names in (_CANVAS, _BLACKBOARD, _BRIGHTSPACE)
    ):
        return True
    work = [parts[1:] for parts in _work_in(files)]
    if any(len(parts) > 2 and parts[1] == unit.name for parts in work):
        return True  # <top>/<student>/<unit>/
    if any(parts[0] == unit.name for parts in work):  # <student>/<unit>/ or <top>/<unit>/<student>
        return _is_a_class([parts[1:] for parts in work if parts[0] == unit.name], unit)
    if top == unit.name or top.casefold() in _CLASS_FOLDERS:
        return True
    if work and all(len(parts) > 2 for parts in work):  # ILIAS: <task>/Abgaben/<student>/
        inside = [file.at(*file.parts[1:]) for file in files if len(file.parts) > 2]
        if _is_wrapped(inside, unit, title):
            return True
    is_named = all(len(parts) == 1 and is_units_name(parts[0], unit) for parts in work)
    return _is_a_class(work, unit) or (top == title and not is_named)


def _is_a_class(work: list[tuple[str, ...]], unit: Unit) -> bool:
    """A student's folder has a notebook under its given name, and a draft or two at most."""
    owners = {parts[0] for parts in work}
    has_given_name = any(is_units_name(owner, unit) for owner in owners)
    named = [owner for owner in owners if not is_units_name(owner, unit)]
    return len(named) > 1 or (has_given_name and len(owners) > len(unit.masters) + 2)


def _work_in(files: list[File]) -> list[tuple[str, ...]]:
    visible = (f.parts for f in files if not any(map(_is_hidden, f.parts)))
    return [parts for parts in visible if _is_work(parts[-1])]


def _is_hidden(name: str) -> bool:
    """Moodle makes people give a first name, so those who have none give a full stop."""
    return name.startswith(".") and not (name.startswith(". ") or MOODLE_ENTRY.fullmatch(name))


def _is_work(filename: str) -> bool:
    return is_named_as_notebook(filename) or filename.lower().endswith(".zip")


def is_units_name(filename: str, unit: Unit) -> bool:
    rest, title = _without_titles(_SUFFIXES.sub("", filename), unit)
    return bool(title) and not _COPY.sub("", rest)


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
    if is_units_name(filename, unit):
        name = stem
    # Loose files are one student's only as an export, or as different notebooks of the unit.
    for sender, files in found.items():
        if (sender.name, sender.lms, sender.participant) == (name, "plain", files[0].path):
            titles = {_without_titles(_SUFFIXES.sub("", f.path), unit)[1] for f in files}
            is_export = filename.lower().endswith((".pdf", ".html", ".py"))
            if is_export or (title and title not in titles and "" not in titles):
                return sender
    return Sender(name, "plain", filename)


def _may_be_work(file: File) -> bool:
    if any(names.fullmatch(file.path) for names in (MOODLE_ENTRY, _CANVAS, _BLACKBOARD)):
        return True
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
