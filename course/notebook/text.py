"""Comparing and tidying the text of cells."""

import re
import textwrap
import unicodedata
from functools import lru_cache

from course.notebook.code import read_code

_FENCED = re.compile(r"^[ \t]*```[\w ]*\n(.*?)^[ \t]*```", re.M | re.S)


def lines_of(text: str) -> tuple[str, ...]:
    """The lines that say something, without the spacing that editors change."""
    lines = unicodedata.normalize("NFC", text).split("\n")
    return tuple(line.rstrip() for line in lines if line.strip())


@lru_cache(maxsize=4096)
def label(line: str) -> str:
    """A heading's letters and digits, so that `## respuesta 1B` is `# Respuesta 1.B`."""
    plain = unicodedata.normalize("NFKD", line[:200].casefold())
    return re.sub(r"(?<=\d)\W+(?=\d)", "_", re.sub(r"[^\w.]|(?<!\d)\.|\.(?!\d)", "", plain))


def as_code(markdown: str) -> str:
    blocks = _FENCED.findall(markdown[:200_000])
    return "\n".join(textwrap.dedent(block) for block in blocks) if blocks else markdown


def as_prose(code: str) -> str:
    """Text typed in a code cell, without the comment signs or quotes that it needed there."""
    if not is_prose(code):
        return f"```python\n{code}\n```"
    return re.sub(r"^[ \t]*# ?|\"{3}|'{3}", "", code, flags=re.M).strip()


def is_prose(code: str) -> bool:
    parsed = read_code(code)
    if parsed.parses:
        return all(s.is_hollow and not s.binds for s in parsed.statements)
    return not re.search(r"^(def|class|import|from|for) .*[:(]", code, re.M)
