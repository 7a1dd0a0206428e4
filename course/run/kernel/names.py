"""Lets the teacher's cells see the teacher's names, whatever the student has rebound.

Putting the old values back would break a student's functions, which may use their own `sum`. So
each global that a teacher's cell reads is compiled as

    __kept__["np"] if "np" in __kept__ else np

and `__kept__` holds the original of each name that the student has rebound. It is usually empty.
"""

import ast
import builtins
from collections.abc import Collection
from typing import Any

KEPT = "__kept__"
_MISSING = object()
_BUILTINS = {name: value for name, value in vars(builtins).items() if not name.startswith("_")}


class TeachersNames:
    def __init__(self, namespace: dict[str, Any], answers: Collection[str]) -> None:
        self._namespace, self._answers = namespace, answers
        self.given: dict[str, Any] = {}
        self.kept: dict[str, Any] = {}
        vars(builtins)[KEPT] = self.kept

    def seen(self, names: Collection[str]) -> dict[str, Any]:
        """Those that are defined, each as a teacher's cell would find it."""
        values = self._namespace | self._set_aside()
        return {name: values[name] for name in names if name in values}

    def begin(self, binds: Collection[str]) -> None:
        """Call this before a teacher's cell, and `end` after it."""
        self._namespace.pop(KEPT, None)
        self._namespace["__builtins__"] = builtins
        self.kept.update(self._set_aside())
        for name in self.kept.keys() & binds:
            # The cell is about to assign it, so the student's value would be lost in any case.
            self._namespace[name] = self.kept.pop(name)
        self._before = dict(self._namespace)

    def end(self, binds: Collection[str]) -> set[str]:
        """Take what the cell left as the teacher's, and return the names that it changed."""
        changed = {n for n, v in self._namespace.items() if v is not self._before.get(n, _MISSING)}
        changed = {name for name in changed if name.strip("_i0123456789")}.union(binds)
        for name in changed | (self._before.keys() - self._namespace.keys()):
            self.given.pop(name, None)
        self.given |= {name: self._namespace[name] for name in changed & self._namespace.keys()}
        self.kept.clear()
        self._before = {}
        return changed

    def _set_aside(self) -> dict[str, Any]:
        originals = {n: _BUILTINS[n] for n in _BUILTINS.keys() & self._namespace} | self.given
        return {
            name: original
            for name, original in originals.items()
            if self._namespace.get(name, _MISSING) is not original and name not in self._answers
        }


class ReadKept(ast.NodeTransformer):
    """Rewrites a teacher's cell, leaving alone the names that are local somewhere in it."""

    def __init__(self, inner: Collection[str]) -> None:
        self._inner = inner

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if not isinstance(node.ctx, ast.Load) or node.id in self._inner or node.id == "super":
            return node
        where: dict[str, Any] = {key: getattr(node, key, 0) for key in node._attributes}
        name, kept = ast.Constant(node.id, **where), ast.Name(KEPT, ast.Load(), **where)
        is_kept = ast.Compare(name, [ast.In()], [kept], **where)
        return ast.IfExp(is_kept, ast.Subscript(kept, name, ast.Load(), **where), node, **where)

    def visit_match_case(self, node: ast.match_case) -> ast.match_case:
        node.body = [self.visit(statement) for statement in node.body]  # Patterns need bare names.
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AnnAssign:
        node.value = node.value and self.visit(node.value)  # Dataclasses read annotations as text.
        return node
