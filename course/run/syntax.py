"""What a cell's code imports, binds and mentions, read without running it."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
_NAMED = (*DEFINITIONS, ast.ExceptHandler, ast.MatchAs, ast.MatchStar)
BINDERS = (ast.Name, ast.arg, *IMPORTS, *_NAMED)
SCOPES = (*DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True)
class Vocabulary:
    imports: frozenset[str]  # Dotted names, of which some are modules.
    mentions: frozenset[str]  # Every identifier.
    patches: frozenset[str]  # Attributes that the code itself assigns or mocks.


def vocabulary(sources: Iterable[str]) -> Vocabulary:
    each = [_vocabulary(source) for source in sources]
    return Vocabulary(
        frozenset(name for words in each for name in words.imports),
        frozenset(name for words in each for name in words.mentions),
        frozenset(name for words in each for name in words.patches),
    )


def top_level(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all beneath it, short of the inside of functions, classes and comprehensions."""
    yield node
    if not isinstance(node, SCOPES):
        for child in ast.iter_child_nodes(node):
            yield from top_level(child)


def bound_by(node: ast.AST) -> list[str]:
    """The names that this one node binds or deletes."""
    if isinstance(node, ast.Name):
        return [] if is_read(node) else [node.id]
    if isinstance(node, IMPORTS):
        return [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    if isinstance(node, ast.arg):
        return [node.arg]
    if isinstance(node, _NAMED):
        return [node.name] if node.name else []
    return []


def globals_bound(tree: ast.AST) -> set[str]:
    return {name for node in top_level(tree) for name in bound_by(node)}


def is_read(node: ast.Name | ast.Attribute | ast.Subscript) -> bool:
    return isinstance(node.ctx, ast.Load)


@lru_cache(maxsize=2048)
def _vocabulary(source: str) -> Vocabulary:
    imports: set[str] = set()
    mentions: set[str] = set()
    patches: set[str] = set()
    for node in ast.walk(parse(source)):
        if isinstance(node, ast.Import):
            imports.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            imports.update([node.module], (f"{node.module}.{alias.name}" for alias in node.names))
        elif isinstance(node, ast.Name):
            mentions.add(node.id)
        elif isinstance(node, ast.Attribute):
            (mentions if is_read(node) else patches).add(node.attr)
        elif isinstance(node, ast.Call):
            called = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            if called in ("setattr", "delattr", "patch", "object"):
                texts = (str(arg.value) for arg in node.args if isinstance(arg, ast.Constant))
                patches.update(text.rpartition(".")[2] for text in texts)
    mentions.update(part for name in imports for part in name.split("."))
    return Vocabulary(frozenset(imports), frozenset(mentions), frozenset(patches))


def parse(source: str) -> ast.Module:
    from IPython.core.inputtransformer2 import TransformerManager

    if source.startswith(("%%time", "%%capture")):
        source = source.partition("\n")[2]
    try:
        return ast.parse(TransformerManager().transform_cell(source))
    except (SyntaxError, ValueError):
        return ast.Module([], [])
