"""Notes on the files that came with a notebook. Grading uses the teacher's, never these."""

import re
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from nbformat import NotebookNode

from course.intake.files import ZIP_ERRORS, File
from course.model.notes import Note
from course.model.unit import Unit
from course.rebuild.draft import listed


def is_handed_out(file: File, unit: Unit) -> bool:
    return _is_helpers(file) or _unit_copy(file, unit) is not None


def note_other_files(
    files: list[File], unit: Unit, notebooks: Iterable[NotebookNode]
) -> list[Note]:
    code = "\n".join(c.source for nb in notebooks for c in nb.cells if c.cell_type == "code")
    imported = set(re.findall(r"^[ \t]*(?:from|import|%run) +(\w+)", code, re.M))
    stale, modules = set(), set()
    for file in files:
        if (original := _unit_copy(file, unit)) is not None:
            if _differs(file, original):
                stale.add(file.parts[-1])
        elif _is_helpers(file):
            if _differs(file, _helpers_copy(file)):
                stale.add("helpers")
        elif file.path.endswith(".py") and imported & {*file.parts, PurePosixPath(file.path).stem}:
            modules.add(file.path)
    notes = []
    if stale:
        notes.append(Note(f"Used the course's {listed(sorted(stale))}, not their different copy."))
    if modules:
        text = (
            f"The notebook imports their own {listed(sorted(modules))}, which grading leaves out."
        )
        notes.append(Note(text, needs_review=True))
    return notes


def _is_helpers(file: File) -> bool:
    return "helpers" in file.parts[:-1] or file.parts[-1] == "helpers.py"


def _unit_copy(file: File, unit: Unit) -> bytes | None:
    same = (data for path, data in unit.files.items() if f"/{file.path}".endswith(f"/{path}"))
    return next(same, None)


def _helpers_copy(file: File) -> bytes | None:
    spec = find_spec("helpers")
    if not spec or not spec.origin or "helpers" not in file.parts:
        return None
    path = Path(spec.origin).parent.joinpath(*file.parts[file.parts.index("helpers") + 1 :])
    try:
        return path.read_bytes()
    except OSError:
        return None


def _differs(file: File, original: bytes | None) -> bool:
    try:
        return original is None or file.size != len(original) or file.read() != original
    except ZIP_ERRORS:
        return True
