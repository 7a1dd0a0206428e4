"""What a cell's code defines and uses, one top-level statement at a time. Nothing is run."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

Names = frozenset[str]

_LONGEST_PARSED = 200_000  # Characters. A longer cell is pasted data.
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_MUTATORS = {"append", "clear", "extend", "insert", "pop", "remove", "reverse", "sort", "update"}
_TIMED = re.compile(r"^([ \t]*)%time +", re.M)
_MAGIC = re.compile(r"^([ \t]*(?:\w+ *= *)?)(%{1,2}[a-zA-Z].*|![^=\n].*|\?.*|[\w.]+\?\??)$", re.M)
_LOOKS_BOUND = re.compile(r"^(?:(?:def|class) +(\w+)|(\w+(?: *, *\w+)*) *=(?!=))", re.M)


@dataclass(frozen=True)
class Statement:
    text: str
    key: int  # Equal for statements that differ only in layout and comments.
    lines: range
    binds: Names
    changes: Names  # Altered in place, as by `x[0] = 1` or `x.append(1)`.
    writes: Names  # Those of them that surely are: `x.head()` changes nothing.
    reads: Names  # As it runs.
    defers: Names  # When a function that it defines is called.
    inner: Names  # Bound inside its functions, classes and comprehensions.
    shares: Names  # Those that its functions declare `global`.
    is_import: bool
    is_definition: bool
    is_hollow: bool  # Does nothing, or defines a function that does nothing but raise.


@dataclass(frozen=True)
class Code:
    statements: tuple[Statement, ...]
    parses: bool
    binds: Names
    is_plain_python: bool = False  # With no magic in it.

    @property
    def keys(self) -> list[int]:
        return [statement.key for statement in self.statements]

    @property
    def definitions(self) -> Names:
        return union(s.binds for s in self.statements if s.is_definition)

    @cached_property
    def uses(self) -> Names:
        return union(s.reads | s.defers for s in self.statements)

    @cached_property
    def defers(self) -> Names:
        return union(s.defers for s in self.statements)

    @property
    def free(self) -> Names:
        """The names that it takes from other cells, now or when its functions are called."""
        return self.inputs | (self.uses - self.binds)

    @cached_property
    def inputs(self) -> Names:
        """The names that must exist before the cell runs."""
        bound: dict[str, Names] = {}
        needed: set[str] = set()
        for statement in self.statements:
            needed |= reach(statement.reads, bound) - bound.keys()
            bound |= dict.fromkeys(statement.binds, statement.defers)
        return frozenset(needed)

    @property
    def imports(self) -> Names:
        return union(s.binds for s in self.statements if s.is_import)

    @property
    def writes(self) -> Names:
        return union(s.writes for s in self.statements)

    def is_repeatable(self, modules: Names) -> bool:
        """Whether running it twice is the same as running it once."""
        return not self.inputs & union(s.binds | s.changes for s in self.statements) - modules

    def making(self, names: Names) -> list[Statement]:
        return [s for s in self.statements if (s.binds | s.changes) & names]


def union(sets: Iterable[Names]) -> Names:
    return frozenset().union(*sets)


def reach(names: Names, needs: Mapping[str, Names]) -> Names:
    """These names, the names that they need, and so on."""
    while more := union(needs.get(name, frozenset()) for name in names) - names:
        names |= more
    return names


def join(statements: Iterable[Statement]) -> str:
    return "\n".join(statement.text for statement in statements)


def parse(text: str) -> ast.Module | None:
    """Parse a cell as IPython would, but with every line staying where it is."""
    if len(text) > _LONGEST_PARSED:
        return None
    with warnings.catch_warnings(action="ignore"):
        return _parse(text) or _parse(
            _MAGIC.sub(lambda m: f"{m[1]}str({m[2]!r})", _TIMED.sub(r"\1", textwrap.dedent(text)))
        )


def _parse(text: str) -> ast.Module | None:
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def read_code(text: str) -> Code:
    return _read_cached(text) if len(text) <= _LONGEST_PARSED else _unparsed(text)


@lru_cache(maxsize=1024)  # A class shares most of its cells.
def _read_cached(text: str) -> Code:
    tree = parse(text)
    if tree is None:
        return _unparsed(text)
    groups: list[list[ast.stmt]] = []
    for node in tree.body:
        if groups and groups[-1][-1].end_lineno == node.lineno:  # `a = 1; b = 2`
            groups[-1].append(node)
        else:
            groups.append([node])
    lines = text.split("\n")
    try:
        statements = tuple(_statement(group, lines) for group in groups)
    except (RecursionError, ValueError):
        return _unparsed(text)
    return Code(statements, True, union(s.binds for s in statements), not _MAGIC.search(text))


def _unparsed(text: str) -> Code:
    return Code((), False, seems_to_bind(text))


def seems_to_bind(text: str) -> Names:
    """A rough reading, for text that does not parse."""
    targets = " ".join(name for match in _LOOKS_BOUND.findall(text) for name in match)
    return frozenset(re.findall(r"\w+", targets))


def quoted(text: str) -> Names:
    """The words that stand alone between quotes."""
    return frozenset(re.findall(r"""["'](\w+)["']""", text))


def _statement(nodes: list[ast.stmt], lines: list[str]) -> Statement:
    start = min(node.lineno for node in [nodes[0], *getattr(nodes[0], "decorator_list", [])])
    span = range(start - 1, nodes[-1].end_lineno or start)
    scope = _Scope()
    for node in nodes:
        scope.visit(node)
    return Statement(
        text=textwrap.dedent("\n".join(lines[span.start : span.stop])),
        key=hash(tuple(ast.dump(node) for node in nodes)),
        lines=span,
        binds=frozenset(scope.binds - {"_"}),
        changes=frozenset(scope.changes),
        writes=frozenset(scope.writes),
        reads=frozenset(scope.reads),
        defers=frozenset(scope.defers),
        inner=frozenset(scope.inner),
        shares=frozenset(scope.shares),
        is_import=all(isinstance(node, ast.Import | ast.ImportFrom) for node in nodes),
        is_definition=isinstance(nodes[0], (*_FUNCTIONS, ast.ClassDef)),
        is_hollow=all(_is_hollow(node) for node in nodes),
    )


def _is_hollow(node: ast.stmt) -> bool:
    if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
        return all(_is_hollow(inner) for inner in node.body)
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    return isinstance(node, ast.Pass | ast.Raise)


def _is_in_place(call: ast.expr) -> bool:
    match call:
        case ast.Call(ast.Attribute(attr=method), keywords=keywords):
            return method in _MUTATORS or any(word.arg == "inplace" for word in keywords)
    return False


@dataclass
class _Scope(ast.NodeVisitor):
    binds: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    writes: set[str] = field(default_factory=set)
    reads: set[str] = field(default_factory=set)
    defers: set[str] = field(default_factory=set)
    inner: set[str] = field(default_factory=set)
    shares: set[str] = field(default_factory=set)

    def visit(self, node: ast.AST) -> None:
        match node:
            case ast.Name(name, ast.Store()):
                self.binds.add(name)
            case ast.Name(name):
                self._read({name})
            case ast.Import(aliases) | ast.ImportFrom(names=aliases):
                self.binds |= {(alias.asname or alias.name).split(".")[0] for alias in aliases}
            case ast.Global(names):
                self.shares.update(names)
            case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
                self.binds.add(name)
                self.generic_visit(node)
            case ast.Assign(targets, value):
                self._visit_all([value, *targets])
            case ast.AugAssign(ast.Name(name) as target, _, value):
                self._read({name})
                self._visit_all([value, target])
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda():
                self._function(node)
            case ast.ClassDef():
                self._nested([*node.decorator_list, *node.bases, *node.body])
                self.binds.add(node.name)
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                self._nested([*node.generators, node.elt])
            case ast.DictComp():
                self._nested([*node.generators, node.key, node.value])
            case ast.comprehension():
                self._visit_all([node.iter, node.target, *node.ifs])
            case (
                ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
                | ast.Attribute(ast.Name(name), _, ast.Store())
                | ast.Subscript(ast.Name(name), _, ast.Store())
            ):
                self.changes.add(name)
                if not isinstance(node, ast.Expr) or _is_in_place(node.value):
                    self.writes.add(name)
                self.generic_visit(node)
            case ast.Subscript(ast.Attribute(ast.Name(name)), _, ast.Store()):  # `df.loc[0] = 1`
                self.changes.add(name)
                self.writes.add(name)
                self.generic_visit(node)
            case _:
                self.generic_visit(node)

    def _read(self, names: set[str]) -> None:
        self.reads |= names - self.binds

    def _visit_all(self, nodes: Iterable[ast.AST]) -> "_Scope":
        for node in nodes:
            self.visit(node)
        return self

    def _nested(self, nodes: Iterable[ast.AST]) -> None:
        inner = _Scope()._visit_all(nodes)
        self._read(inner.reads)
        self.defers |= inner.defers
        self.inner |= inner.binds | inner.inner
        self.shares |= inner.shares

    def _function(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> None:
        self._visit_all([node.args, *getattr(node, "decorator_list", [])])
        inner = _Scope()._visit_all([node.body] if isinstance(node, ast.Lambda) else node.body)
        parameters = {arg.arg for arg in ast.walk(node.args) if isinstance(arg, ast.arg)}
        self.defers |= (inner.reads | inner.defers) - inner.binds - parameters | inner.shares
        self.inner |= inner.binds | inner.inner | parameters
        self.shares |= inner.shares
        if not isinstance(node, ast.Lambda):
            self.binds.add(node.name)
