"""What is done before and after each cell, so that a test's verdict means what it says."""

import ast
import importlib
import mmap
import numbers
import struct
import sys
import threading
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec
from typing import Any

import numpy as np

from course.run import libraries
from course.run.kernel.authors import Authors
from course.run.kernel.checks import Checks
from course.run.kernel.files import UnitFiles
from course.run.kernel.names import TeachersNames
from course.run.kernel.obstacles import Obstacles, is_out_of_memory
from course.run.report import Report
from course.run.scratch import Scratch
from course.run.syntax import DEFINITIONS


class Guard:
    def __init__(self, folder: Scratch, briefing: dict[str, Any]) -> None:
        self.role = "teacher"  # Or "student", or "test".
        self._briefing = briefing
        self._files = UnitFiles(folder.work, briefing["files"])
        self.authors = Authors(folder.root, self._files.paths)
        self.obstacles = Obstacles(self.authors)
        self._armed = False
        # Shared memory, so that it can be read after a crash.
        with folder.progress.open("r+b") as file:
            self._progress = mmap.mmap(file.fileno(), 0)
        if "helpers" in self._files.modules:
            _forget_our_helpers(str(folder.work))
        else:
            sys.meta_path.insert(0, _OurHelpers(sys.modules["helpers"].__spec__))

    def attach(self, shell: Any) -> None:
        self._shell = shell
        self._names = TeachersNames(shell.user_ns, self.authors, self._briefing["answers"])
        self._streams = sys.stdout, sys.stderr
        self._definitions: list[object] = []
        self._threads = threading.active_count()

    def begin(self, role: str, number: int, statements: int | None) -> Report:
        self.role, self._number, self._limit = role, number, statements
        self._report = self.obstacles.report = Report()
        self._set_progress(0)
        figures = self._briefing["figures"] if role == "teacher" else None
        self._shell.display_formatter.known = figures
        if role != "student":
            self._files.return_to_directory()
        return self._report

    def prepare(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        statements = statements[: self._limit]
        if self.role != "student":
            return self._names.before_teacher(statements, sys.modules.get("helpers"))
        if not self._armed:
            self._arm()
        self._statements = self._names.before_student(statements)
        return self._statements

    def prepare_magic(self, tree: ast.Module) -> ast.Module:
        return tree if self.role == "student" else self._names.rewrite(tree)

    def carry_on(self, statement: ast.stmt, error: BaseException | None) -> bool:
        """Take note of how a statement ended, and say whether the next should run."""
        if error is None:
            if self.role == "student":
                self._names.after_students_statement(statement)
        elif is_out_of_memory(error):
            self._report.out_of_memory = True
            return False
        elif self.role != "student":
            self._report.ename = type(error).__name__
            self.obstacles.look_into(error)
            return False
        elif not self.obstacles.step_over(statement, error):
            if not (isinstance(error, NameError) and self._precedes_an_answer()):
                return False
            self.obstacles.skip_trial()
        self._set_progress(self._finished + 1)
        return True

    def _precedes_an_answer(self) -> bool:
        """A trial call above its function worked for the student, from the second run on."""
        rest = self._statements[self._finished + 1 :]
        return any(isinstance(s, DEFINITIONS) and self._names.is_answer(s.name) for s in rest)

    def finish(self, failed: bool, result: object) -> None:
        report = self._report
        try:
            if self._armed:
                report.tampered += self._checks.sweep(self.role)
            self._tidy()
            if self.role != "student":
                self._definitions += self._names.after_teacher(report, self.role == "test")
                self._watch_definitions()
            if self.role == "test":
                report.result = _as_mark(result)
        except Exception as error:
            report.tampered.append(f"the kernel's own state ({type(error).__name__})")
        else:
            report.passed = not failed

    def _arm(self) -> None:
        """Just before the first student code: the teacher's set-up may have had to come first."""
        briefing = self._briefing
        libraries.import_those_there(briefing["imports"])
        if "keras" in sys.modules and "helpers" not in self._files.modules:
            libraries.import_checks()  # Those that had to wait for it.
        self._checks = Checks(self._shell, self.authors, briefing["mentions"], briefing["patches"])
        self._checks.watch_modules(briefing["imports"], self._files.modules)
        self._armed = True
        self._watch_definitions()

    def _watch_definitions(self) -> None:
        while self._armed and self._definitions:
            self._checks.watch_definition(self._definitions.pop())

    def _tidy(self) -> None:
        if self.role == "teacher":
            self._files.accept()
        else:
            self._report.restored = self._files.restore()
        if self.role == "student":
            sys.stdout, sys.stderr = self._streams
        else:
            self._streams = sys.stdout, sys.stderr
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000))
        self._report.left_threads = threading.active_count() > self._threads

    def _set_progress(self, finished: int) -> None:
        self._finished = finished
        self._progress[:] = struct.pack("II", self._number, finished)


class _OurHelpers:
    """Finds them for a reload: confinement may hide the folder that holds the package."""

    def __init__(self, spec: ModuleSpec | None) -> None:
        self._spec = spec

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return self._spec if name == "helpers" else None


def _forget_our_helpers(work: str) -> None:
    """The unit brings its own, which wins even as a folder with no __init__.py."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "helpers"]:
        del sys.modules[name]
    importlib.invalidate_caches()
    found = PathFinder.find_spec("helpers", [work])
    if found and not found.origin:
        spec = ModuleSpec("helpers", None, is_package=True)
        spec.submodule_search_locations = [f"{work}/helpers"]
        sys.modules["helpers"] = module_from_spec(spec)


def _as_mark(result: object) -> float | bool | None:
    if isinstance(result, bool | np.bool_):
        return bool(result)
    return float(result) if isinstance(result, numbers.Real) else None
