"""Cuts a cell into small traits that outlive renaming, reformatting and light rewording."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from course.model.code import parse, seems_to_bind
from course.people.names import plain

Kind = Literal["prose", "names", "code"]
Span = tuple[int, int]
Traits = dict[str, Span]  # Each with a place where it stands in the text.

_STEM = 5  # Letters. Enough to tell words apart, and few enough to ignore their endings.
_SHORTEST_MEANINGFUL = 4  # Letters. Shorter words are mostly articles and prepositions.
_CODE_RUN = 6  # Tokens.
_WORD = re.compile(r"[^\W\d_]+")  # Not numbers: right answers agree on them.
# Brackets, commas and semicolons are left out, as formatters add and remove them.
_TOKEN = re.compile(
    r"""(?P<comment>\#.*)
    |[rbfRBF]{0,2}(?P<string>\"{3}[\s\S]*?\"{3}|'{3}[\s\S]*?'{3}|"[^"\n]*"|'[^'\n]*')
    |(?P<keyword>(?<=[(,])\s*\w+(?=\s*=[^=]))|\.?\w+|[-+*/%<>=!&|~^@:]""",
    re.X,
)


class _Token(NamedTuple):
    text: str
    start: int
    end: int


def traits_of(text: str, is_code: bool) -> dict[Kind, Traits]:
    """Comments and strings are a code cell's prose."""
    if not is_code:
        return {"prose": _phrases(text, 0, len(text))}
    aliases = _aliases(text)
    prose: Traits = {}
    names: Traits = {}
    tokens = []
    for found in _TOKEN.finditer(text):
        token = found[0].strip()
        if found.lastgroup in ("comment", "string"):
            prose |= _phrases(text, *found.span(found.lastgroup))
            if found.lastgroup == "comment" or token.endswith(('"""', "'''")):
                continue
            token = '"'
        elif token in aliases and not (found["keyword"] and _is_in_call(text, found.start())):
            # A name counts once more for each of its words that the handout lacks.
            for name in (token.lower(), *map(_stem, _WORD.findall(token))):
                if len(name) >= _SHORTEST_MEANINGFUL:
                    names.setdefault(name, (found.end() - len(token), found.end()))
            token = aliases[token]
        tokens.append(_Token(token, *found.span()))
    return {"prose": prose, "names": names, "code": dict(_runs(tokens, _CODE_RUN))}


def vocabulary(text: str) -> set[str]:
    """The traits that a name would have if it were taken from this text."""
    return {*re.findall(r"\w+", text.lower()), *map(_stem, _WORD.findall(text))}


def _phrases(text: str, start: int, end: int) -> Traits:
    found = list(_WORD.finditer(text, start, end))
    words = [_Token(_stem(word[0]), *word.span()) for word in found]
    meaningful = [word for word in words if len(word.text) >= _SHORTEST_MEANINGFUL]
    neighbours = {
        "+".join(sorted((one.text, other.text))): (one.start, other.end)
        for one, other in zip(meaningful, meaningful[1:], strict=False)
    }
    return dict([*_runs(words, 2), *_runs(words, 3)]) | neighbours


def _runs(tokens: list[_Token], length: int) -> Iterator[tuple[str, Span]]:
    texts = [token.text for token in tokens]
    for first, last in enumerate(range(length - 1, len(tokens))):
        yield " ".join(texts[first : last + 1]), (tokens[first].start, tokens[last].end)


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return plain(word)[:_STEM]


def _is_in_call(text: str, position: int) -> bool:
    return text.count("(", 0, position) > text.count(")", 0, position)


def _aliases(code: str) -> dict[str, str]:
    """What stands for each name that the cell makes up: for a parameter, its position."""
    if (tree := parse(code)) is None:
        return dict.fromkeys(seems_to_bind(code), "_")
    variables: dict[str, str] = {}
    parameters: dict[str, str] = {}
    for node in ast.walk(tree):
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name):
                variables[name] = "_"
            case ast.arg(name):
                parameters.setdefault(name, f"_{len(parameters)}")
    return variables | parameters
