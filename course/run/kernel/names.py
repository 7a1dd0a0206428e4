"""Let the teacher's cells see the teacher's names, whatever the student has rebound.

Putting the old values back would break a student's functions, which may use their own `sum`. So
each global that a teacher's cell reads is compiled as

    __kept__["np"] if "np" in __kept__ else np

and `__kept__` holds the original of each name that the student has rebound. It is usually empty.
"""

import ast
import builtins
import re
from contextlib import suppress
from types import ModuleType
from typing import Any

import numpy as np

from course.run.kernel.authors import Authors
from course.run.kernel.checks import is_plain_data
from course.run.kernel.patches import MISSING
from course.run.report import Report
from course.run.syntax import (
    BINDERS,
    DEFINITIONS,
    IMPORTS,
    SCOPES,
    bound_by,
    globals_bound,
    is_read,
    top_level,
)

_KEPT = "__kept__"
_CHECK_NAME = re.compile("assert|close|equal|raises|approx|comprobar|ok_|eq_")
_BUILTINS = frozenset(name for name in vars(builtins) if not name.startswith("_")) | {"get_ipython"}


class _Kept(dict[str, Any]):
    def __init__(self) -> None:
        self.used: set[str] = set()

    def __getitem__(self, name: str) -> Any:
        self.used.add(name)
        return super().__getitem__(name)


class TeachersNames:
    def __init__(
        self, namespace: dict[str, Any], authors: Authors, answers: list[str] | None
    ) -> None:
        self._namespace = namespace
        self._authors = authors
        self._answers = None if answers is None else set(answers) - {"helpers"}
        self._tools: dict[str, Any] = {}  # Imported or defined by the teacher.
        self._data: dict[str, Any] = {}
        self._definitions: set[str] = set()
        self._kept = _Kept()
        self._before: dict[str, Any] = {}
        self._get_ipython = namespace["get_ipython"]
        vars(builtins)[_KEPT] = self._kept

    def is_answer(self, name: str) -> bool:
        return name in (self._answers or ())

    def before_student(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        self._kept.clear()
        # A pasted copy of the teacher's own definition changes nothing.
        return [
            ast.copy_location(ast.Pass(), node) if self._is_copy(node) else node
            for node in statements
        ]

    def after_students_statement(self, statement: ast.stmt) -> None:
        """The cell that imports what tests use counts as the student's once they have edited it."""
        for name in bound_by(statement) if isinstance(statement, IMPORTS) else []:
            value = self._namespace.get(name)
            if isinstance(value, ModuleType) and self._authors.is_installed(value):
                self._tools.setdefault(name, value)

    def before_teacher(
        self, statements: list[ast.stmt], helpers: ModuleType | None
    ) -> list[ast.stmt]:
        tree = ast.Module(statements, [])
        reusable = (n for n in statements if isinstance(n, DEFINITIONS) and n.name != "_")
        self._definitions.update(map(ast.dump, reusable))
        if helpers and "helpers" in self._namespace:
            self._tools.setdefault("helpers", helpers)
        self._bound: set[str] = set()
        self._defined: set[str] = set()
        self._keep_originals(tree)
        self._before = dict(self._namespace)
        return self.rewrite(tree).body

    def rewrite(self, tree: ast.Module) -> ast.Module:
        """A teacher's cell, or the part of it that a magic such as %%time runs."""
        self._bound |= globals_bound(tree)
        definitions = (node for node in top_level(tree) if isinstance(node, DEFINITIONS + IMPORTS))
        self._defined.update(*map(bound_by, definitions))
        for name in self._bound & self._kept.keys():
            # The cell is about to assign it, so the student's value would be lost in any case.
            self._namespace[name] = self._kept.pop(name)
        return _ReadKept(_locals_in(tree)).visit(tree)

    def after_teacher(self, report: Report, is_test: bool) -> list[Any]:
        """Returns what the cell has defined."""
        for name in sorted(self._kept.used & self._kept.keys()) if is_test else []:
            self._judge(name, report)
        defined = []
        for name in self._bound - self._namespace.keys():
            self._tools.pop(name, None)
            self._data.pop(name, None)
        for name, value in list(self._namespace.items()):
            changed = value is not self._before.get(name, MISSING)
            if not (changed or name in self._bound) or not name.strip("_i0123456789"):
                continue
            starred = "*" in self._bound and self._authors.is_installed(value)
            if name in self._defined or starred or self._authors.is_teachers(value):
                self._data.pop(name, None)
                self._tools[name] = value
                defined += [] if self.is_answer(name) else [value]
            elif name in self._bound:
                self._tools.pop(name, None)
                self._data[name] = value
            elif name in self._tools or (name in _BUILTINS and callable(value)):
                # A student's function has rebound it, while this cell was calling it.
                if not (self.is_answer(name) or self._is_innocent(name, value)):
                    report.tampered.append(name)
            elif name in self._data:
                self._data[name] = value
        self._before = {}
        return defined

    def _keep_originals(self, tree: ast.Module) -> None:
        namespace = self._namespace
        namespace.pop(_KEPT, None)
        vars(builtins)[_KEPT] = self._kept
        self._kept.clear()
        self._kept.used.clear()
        originals = {
            **{name: vars(builtins).get(name) for name in _BUILTINS & namespace.keys()},
            "get_ipython": self._get_ipython,
            **self._data,
            **self._tools,
        }
        for name, original in originals.items():
            current = namespace.get(name, MISSING)
            if current is original or self.is_answer(name):
                continue
            if self._answers is None and self._may_be_an_answer(name, tree):
                continue
            self._kept[name] = original

    def _may_be_an_answer(self, name: str, tree: ast.Module) -> bool:
        """Such as `df = df.dropna()`, or `max = 7`."""
        if name not in self._namespace:
            return False
        is_value = is_plain_data(self._namespace[name]) and not _is_called(name, tree)
        return is_value or name in self._data

    def _judge(self, name: str, report: Report) -> None:
        current = self._namespace.get(name, MISSING)
        if current is MISSING:
            return
        if name in self._data:
            if not _are_equal(current, self._data[name]):
                report.redefined.append(name)
        elif not self._is_innocent(name, current):
            (report.replaced if self._is_a_check(name) else report.redefined).append(name)

    def _is_a_check(self, name: str) -> bool:
        """A `sum` or `recall_score` of one's own is of interest only if a test then fails."""
        if self._answers is None or _CHECK_NAME.search(name):
            return True
        original = self._tools.get(name)
        return isinstance(original, ModuleType) or self._authors.is_teachers(original)

    def _is_innocent(self, name: str, value: object) -> bool:
        """A variable that happens to have the name, or another library's thing of that name."""
        if is_plain_data(value):
            return name != "helpers"
        if not self._authors.is_installed(value):
            return False
        if isinstance(value, ModuleType):
            return name != "helpers" or value.__name__ == name
        own_name = getattr(value, "__name__", None)
        aliases = (name, getattr(self._tools.get(name), "__name__", name))
        return own_name in aliases or value is vars(np).get(name) or not callable(value)

    def _is_copy(self, node: ast.stmt) -> bool:
        return (
            isinstance(node, DEFINITIONS)
            and self._namespace.get(node.name) is self._tools.get(node.name, MISSING)
            and not self.is_answer(node.name)
            and ast.dump(node) in self._definitions
        )


class _ReadKept(ast.NodeTransformer):
    def __init__(self, local_names: set[str]) -> None:
        self._untouched = local_names

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if not is_read(node) or node.id in self._untouched:
            return node
        where: dict[str, Any] = {key: getattr(node, key, 0) for key in node._attributes}
        name, kept = ast.Constant(node.id, **where), ast.Name(_KEPT, ast.Load(), **where)
        is_kept = ast.Compare(name, [ast.In()], [kept], **where)
        return ast.IfExp(is_kept, ast.Subscript(kept, name, ast.Load(), **where), node, **where)

    def visit_match_case(self, node: ast.match_case) -> ast.match_case:
        node.body = [self.visit(statement) for statement in node.body]  # Patterns need bare names.
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AnnAssign:
        node.value = node.value and self.visit(node.value)  # Dataclasses read annotations as text.
        return node


def _locals_in(tree: ast.Module) -> set[str]:
    scopes = (node for node in top_level(tree) if isinstance(node, SCOPES))
    inner = (node for scope in scopes for node in ast.walk(scope) if node is not scope)
    return {name for node in inner if isinstance(node, BINDERS) for name in bound_by(node)}


def _is_called(name: str, tree: ast.Module) -> bool:
    """Whether the cell uses the name as a function, a module or a type, rather than as a value."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            used = list(ast.walk(node.func))
            if getattr(node.func, "id", None) == "isinstance":
                used += [part for arg in node.args[1:] for part in ast.walk(arg)]
            if any(isinstance(part, ast.Name) and part.id == name for part in used):
                return True
    return False


def _are_equal(first: Any, second: Any) -> bool:
    with suppress(Exception):
        return is_plain_data(first) and np.array_equal(first, second)
    return False
