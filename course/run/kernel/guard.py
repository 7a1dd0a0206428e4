"""Notices what would make a plain `assert` meaningless, so that the teacher can take a look.

It shares a process with the code that it watches, so it catches accidents and the usual tricks.
It undoes nothing and takes no points.
"""

import ast
import builtins
import inspect
import pkgutil
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any

from course.run.wire.messages import Briefing, Finding

_PROBE = "__probe__"


class Guard:
    def __init__(self, briefing: Briefing, find: Callable[[Finding, str], None]) -> None:
        self._answers, self._paths, self._find = briefing.answers, briefing.watched, find
        self._originals: dict[str, tuple[object, object]] | None = None
        vars(builtins)[_PROBE] = self._probe

    def arm(self) -> None:
        """Note what the tests rely on, before the first student's cell can change it."""
        if self._originals is None:
            # A module in the folder may be one that an answer is yet to write.
            unready = {path.stem for path in Path().iterdir()} - sys.modules.keys()
            paths = (path for path in self._paths if path.partition(".")[0] not in unready)
            self._originals = {path: found for path in paths if (found := _function_at(path))}

    def inspect(self, teachers_cells: Collection[str]) -> None:
        """Call this on either side of a test."""
        for path, original in (self._originals or {}).items():
            function, code = _function_at(path) or (None, None)
            is_same = function is original[0] and code is original[1]
            if not is_same and getattr(code, "co_filename", None) not in teachers_cells:
                self._find(Finding.REPLACED, path)
        if sys.gettrace():  # It can make a test jump over its assertions.
            self._find(Finding.REPLACED, "sys.settrace")

    def probing(self, test: ast.Module) -> ast.Module:
        """Rewrite a test so that each answer, and what it returns, is looked at on its way."""
        return ast.fix_missing_locations(_Probing(self._answers).visit(test))

    def _probe(self, name: str, value: Any) -> Any:
        with suppress(Exception):
            if _equals_anything(value):
                self._find(Finding.EQUALS_ANYTHING, name)
        return value


class _Probing(ast.NodeTransformer):
    def __init__(self, answers: Collection[str]) -> None:
        self._answers = answers

    def visit(self, node: ast.AST) -> Any:
        root = node
        while isinstance(root, ast.Call | ast.Attribute):
            root = root.func if isinstance(root, ast.Call) else root.value
        if not isinstance(node, ast.pattern):
            self.generic_visit(node)
        match node, root:
            case ast.Call() | ast.Name(ctx=ast.Load()), ast.Name(name) if name in self._answers:
                return ast.Call(ast.Name(_PROBE, ast.Load()), [ast.Constant(name), node], [])
        return node


def _equals_anything(value: Any) -> bool:
    if type(value) in (list, tuple, dict):
        parts = list(value.values()) if type(value) is dict else value
        return any(map(_equals_anything, parts[:20]))
    is_own = not isinstance(type(value).__eq__, type(object.__eq__))
    return is_own and not hasattr(type(value), "shape") and (value == object()) is True


def _function_at(path: str) -> tuple[object, object] | None:
    """What a dotted name leads to, with its code, if it can be called."""
    with suppress(Exception):
        found = pkgutil.resolve_name(path)
        found = getattr(found, "__func__", found)  # A method is bound anew each time.
        body = inspect.unwrap(found)
        if callable(found):
            return found, body.__code__ if isinstance(body, FunctionType) else None
    return None
