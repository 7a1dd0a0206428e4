"""What a cell's code takes from libraries, by dotted name. Nothing is run."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from course.notebook.code import Names, parse


@dataclass(frozen=True)
class References:
    imports: Names  # Such as "sklearn.metrics" and "sklearn.metrics.f1_score".
    aliases: dict[str, str]  # Such as {"np": "numpy"}.
    paths: Names  # Such as "pd.Series.equals", for `pd.Series(x).equals`.
    effects: Names  # The paths that are assigned to, or called with the result thrown away.
    checks: list[tuple[str, ...]]  # The texts given to each `@helpers.comprobar(...)`.


@lru_cache(maxsize=1024)
def read_references(text: str) -> References:
    imports, aliases, paths, effects, checks = set(), {}, set(), set(), []
    for node in ast.walk(parse(text) or ast.Pass()):
        match node:
            case ast.Import() | ast.ImportFrom(level=0):
                for name, target, imported in _imported(node):
                    aliases[name] = target
                    imports |= imported
            case ast.FunctionDef(decorator_list=[ast.Call(maker, arguments)]):
                if _path(maker).rpartition(".")[2] == "comprobar":
                    checks.append(tuple(str(a.value) for a in arguments if type(a) is ast.Constant))
            case ast.Expr(ast.Call() as call):
                effects.add(_path(call))
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                effects.add(_path(node))
            case ast.Attribute() | ast.Name():
                paths.add(_path(node))
    return References(frozenset(imports), aliases, frozenset(paths), frozenset(effects), checks)


def absolute(paths: Names, aliases: dict[str, str]) -> Names:
    """Those that start with an imported name, spelt from their library's root."""
    parts = (path.partition(".") for path in paths)
    return frozenset(aliases[root] + dot + rest for root, dot, rest in parts if root in aliases)


def _imported(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str, set[str]]]:
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            target = f"{node.module}.{alias.name}"
            yield alias.asname or alias.name, target, {str(node.module), target}
        else:
            root = alias.name.partition(".")[0]
            yield alias.asname or root, alias.name if alias.asname else root, {alias.name}


def _path(node: ast.expr) -> str:
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(owner, name):
            return f"{_path(owner)}.{name}"
        case ast.Call(owner) | ast.Subscript(owner):
            return _path(owner)
    return ""
