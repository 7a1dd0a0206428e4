"""The files that came with a notebook: which of them its code gets, and which are set aside."""

import re
import sys
from collections.abc import Iterable
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from nbformat import NotebookNode

from course.base.notes import Note
from course.intake import limits
from course.intake.files import ZIP_ERRORS, File
from course.notebook.unit import Unit, is_ignored
from course.people.names import fold, safe_name

_IMPORTABLE = (".py", ".pyw", ".pyc", ".so", ".pyd")


def is_handed_out(file: File, unit: Unit) -> bool:
    return _is_helpers(file) or _unit_copy(file, unit) is not None


def own_files(
    files: list[File], beside: list[File], unit: Unit, notebooks: Iterable[NotebookNode]
) -> tuple[dict[str, bytes], list[Note]]:
    """What lies beside these notebooks, less all that would shadow the unit or a library."""
    given = [name for name in unit.files if name not in unit.students_files]
    modules = {"helpers", *map(_module, given)}
    space, shadowing, left_out = _Space(given), set(), []
    for name, file in sorted(_seen_from(beside, files).items(), key=lambda pair: pair[1].size):
        module = _module(name)
        if name in unit.students_files:
            left_out += [] if space.add(name, file) else [name]
        elif is_ignored(name, unit.ignored) or name in given or _is_helpers(file):
            continue
        elif module and (module in modules or _is_library(module)):
            shadowing.add(module)
        elif not space.add(name, file):
            left_out.append(name)

    notes = []
    if stale := sorted(_differing(files, unit)):
        notes.append(Note("used_courses_files", files=stale))
    code = "\n".join(c.source for nb in notebooks for c in nb.cells if c.cell_type == "code")
    if imported := shadowing.intersection(re.findall(r"^[ \t]*(?:from|import) +(\w+)", code, re.M)):
        notes.append(Note("module_left_out", modules=imported, review=True))
    if left_out:
        notes.append(Note("files_left_out", files=left_out))
    return space.files, notes


class _Space:
    """A folder as any system would hold it: one thing to a name, and only so much."""

    def __init__(self, given: list[str]) -> None:
        self.files: dict[str, bytes] = {}
        self._names = set(map(fold, given))
        self._folders = {folder for name in given for folder in _folders_of(name)}
        self._room = limits.OWN_FILES_BYTES

    def add(self, name: str, file: File) -> bool:
        folders = _folders_of(name)
        clashes = fold(name) in self._names or fold(name) in self._folders or folders & self._names
        if clashes or file.size > self._room or len(self.files) == limits.OWN_FILES:
            return False
        try:
            self.files[name] = file.read()
        except ZIP_ERRORS:
            return False
        self._room -= file.size
        self._names.add(fold(name))
        self._folders |= folders
        return True


def _folders_of(name: str) -> set[str]:
    return {fold(name[: slash.start()]) for slash in re.finditer("/", name)}


def _seen_from(notebooks: list[File], files: list[File]) -> dict[str, File]:
    """By path from a notebook's folder. Files sent apart from its folder count as beside it."""
    seen = {}
    for home in [(), *(notebook.parts[:-1] for notebook in notebooks)]:
        for file in files:
            if file.parts[: len(home)] == home and (home or _is_loose(file, notebooks)):
                seen["/".join(map(safe_name, file.parts[len(home) :]))] = file
    return seen


def _is_loose(file: File, notebooks: list[File]) -> bool:
    return len(file.parts) == 1 or any(len(notebook.parts) == 1 for notebook in notebooks)


def _module(name: str) -> str | None:
    """The top-level name under which a file could be imported."""
    return re.split(r"[./]", name)[0] if name.endswith(_IMPORTABLE) else None


@cache
def _is_library(module: str) -> bool:
    # nbgrader puts the course folder on the path, but kernels do not have it.
    path = [entry for entry in sys.path if not Path(entry, "nbgrader_config.py").exists()]
    return module in sys.stdlib_module_names or bool(PathFinder.find_spec(module, path))


def _differing(files: list[File], unit: Unit) -> set[str]:
    stale = set()
    for file in files:
        if file.parts[-1] in {name.rpartition("/")[2] for name in unit.students_files}:
            continue
        if (original := _unit_copy(file, unit)) is not None:
            if _differs(file, original):
                stale.add(file.parts[-1])
        elif _is_helpers(file) and _differs(file, _helpers_copy(file)):
            stale.add("helpers")
    return stale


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
