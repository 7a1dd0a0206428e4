"""Cuts a cell into small traits that outlive renaming, reformatting and light rewording."""

import ast
import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from typing import Literal, get_args

from course.notebook.code import parse, seems_to_bind
from course.people.names import plain

Kind = Literal["prose", "names", "code"]
KINDS = get_args(Kind)
Span = tuple[int, int]
Traits = dict[str, Span]  # Each with a place where it stands in the text.
_Token = tuple[str, int, int]  # What it is taken for, its start and its end.

_STEM = 5  # Letters. Enough to tell words apart, and few enough to ignore their endings.
_SHORTEST_MEANINGFUL = 4  # Letters. Shorter words are mostly articles and prepositions.
_CODE_RUN = 6  # Tokens.
_WORD = re.compile(r"[^\W\d_]+")  # Not numbers: right answers agree on them.
# Brackets, commas and semicolons are left out, as formatters add and remove them.
_TOKEN = re.compile(
    r"""(?P<remark>\#.*|\"{3}[\s\S]*?\"{3}|'{3}[\s\S]*?'{3})
    |[rbfRBF]{0,2}(?P<string>"[^"\n]*"|'[^'\n]*')
    |\.?\w+|[-+*/%<>=!&|~^@:]""",
    re.X,
)


def traits_of(text: str, is_code: bool) -> dict[Kind, Traits]:
    """Comments and strings are a code cell's prose."""
    if not is_code:
        return {"prose": _phrases(text, 0, len(text))}
    prose: Traits = {}
    for found in _TOKEN.finditer(text):
        if found.lastgroup:
            start, end = found.span(found.lastgroup)
            prose |= _phrases(text, start, end)
    tokens = _tokens(text)
    names = {
        stem: (start, end)
        for token, start, end in tokens
        if token == "_"
        for stem in vocabulary(text[start:end])
    }
    return {"prose": prose, "names": names, "code": _runs(tokens, _CODE_RUN)}


def ingredients(code: str) -> Counter[str]:
    """Its tokens, in whatever order and under whatever names."""
    return Counter(token for token, _, _ in _tokens(code))


def vocabulary(text: str) -> set[str]:
    return {_stem(word) for word in _WORD.findall(text) if len(word) >= _SHORTEST_MEANINGFUL}


def _phrases(text: str, start: int, end: int) -> Traits:
    words = [(_stem(word[0]), *word.span()) for word in _WORD.finditer(text, start, end)]
    meaningful = (word for word in words if len(word[0]) >= _SHORTEST_MEANINGFUL)
    neighbours = {
        f"{one}+{other}" if one < other else f"{other}+{one}": (first, last)
        for (one, first, _), (other, _, last) in pairwise(meaningful)
    }
    return _runs(words, 2) | _runs(words, 3) | neighbours


def _runs(tokens: list[_Token], length: int) -> Traits:
    texts, starts, ends = zip(*tokens, strict=True) if tokens else ((), (), ())
    runs = map(" ".join, zip(*(texts[n:] for n in range(length)), strict=False))
    return dict(zip(runs, zip(starts, ends[length - 1 :], strict=False), strict=True))


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return plain(word)[:_STEM]


@lru_cache(maxsize=4096)
def _tokens(code: str) -> list[_Token]:
    """Without comments, and with every string and every variable made alike."""
    aliases = _aliases(code)
    return [
        ('"' if found["string"] else aliases.get(found[0], found[0]), *found.span())
        for found in _TOKEN.finditer(code)
        if not found["remark"]
    ]


def _aliases(code: str) -> dict[str, str]:
    """What stands for each name that the cell makes up: for a parameter, its position."""
    if (tree := parse(code)) is None:
        return dict.fromkeys(seems_to_bind(code), "_")
    variables: dict[str, str] = {}
    parameters: dict[str, str] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            variables[node.id] = "_"
        elif isinstance(node, ast.FunctionDef):
            variables[node.name] = "_"
        elif isinstance(node, ast.arg):
            parameters.setdefault(node.arg, f"_{len(parameters)}")
    return variables | parameters
