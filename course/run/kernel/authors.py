"""Who wrote a piece of code that is in the kernel: a library, the teacher or the student."""

import sys
from pathlib import Path
from types import FunctionType, MethodType, ModuleType

# Their objects do whatever they were built to do, so they vouch for nothing.
_STAND_INS = ("__main__", "unittest.mock", "functools", "types", "operator")


class Authors:
    def __init__(self, scratch: Path, unit_files: list[Path]) -> None:
        self._scratch = str(scratch)
        self._unit_files = set(map(str, unit_files))
        self._cells: dict[str, str] = {}

    def claim(self, cell_name: str, role: str) -> None:
        self._cells[cell_name] = role

    def is_student_cell(self, filename: str) -> bool:
        return self._cells.get(filename) == "student"

    def is_teachers(self, value: object) -> bool:
        return self._cells.get(_file_of(value) or "", "student") != "student"

    def is_installed(self, value: object) -> bool:
        """Whether it comes from a library, or from a module among the unit's files."""
        file = _file_of(value)
        if file is None or file in self._cells:
            return False
        if file in self._unit_files or file.startswith("<frozen "):
            return True
        return not file.startswith((self._scratch, "<"))


def _file_of(value: object) -> str | None:
    if type(value) is MethodType:
        value = value.__func__
    if type(value) is FunctionType:
        return value.__code__.co_filename
    if not issubclass(type(value), ModuleType):
        owner = value if issubclass(type(value), type) else type(value)
        name = getattr(owner, "__module__", "__main__")
        if name in _STAND_INS or name not in sys.modules:
            return None
        value = sys.modules[name]
    spec = vars(value).get("__spec__")
    return getattr(spec, "origin", None)
