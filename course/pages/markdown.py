"""Markdown as HTML that runs nothing, fetches nothing and loses nothing that was typed."""

import base64
import html
import mimetypes
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any
from urllib.parse import unquote

import nh3
from latex2mathml.converter import convert as latex_to_mathml
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from course.pages.safe_html import RASTER, clean

Pictures = Mapping[str, Mapping[str, str]]  # As a cell's attachments: by name, then by type.

# Past this many characters, text is shown as typed. It bounds the time that any parser can take.
LONGEST = 20_000
_PICTURE_BYTES = 10_000_000
_EMBEDDED = re.compile(r"(?<=\]\()data:(image/\w+);base64,([\w+/=]+)", re.ASCII)
_TAG = re.compile(r"""</?(\w+)(\s+[\w-]+\s*=\s*("[^"]*"|'[^']*'|[^\s"'>]+))*\s*/?>""")


def render_answer(source: str, pictures: Pictures | None = None) -> str:
    """An answer. HTML in it is text; where Markdown used up characters, they follow, folded."""
    source, pictures = _without_embedded(source, pictures or {})
    markup = _render(source, pictures, is_answer=True)
    shown = html.unescape(nh3.clean(markup, tags=set()))
    if "".join(shown.split()) == "".join(source.split()):
        return markup
    return f"{markup}<details><summary>Tal como se escribió</summary>{_as_typed(source)}</details>"


def render_statement(source: str, pictures: Pictures | None = None) -> str:
    """A teacher's statement, which may hold harmless HTML, as it may in Jupyter."""
    return _render(*_without_embedded(source, pictures or {}), is_answer=False)


def pictures_named_in(source: str, files: Mapping[str, bytes]) -> dict[str, dict[str, str]]:
    text, pictures = unquote(source), {}
    for path, content in files.items():
        name, kind = path.rpartition("/")[2], mimetypes.guess_type(path)[0]
        if RASTER.match(f"data:{kind};base64,") and name in text and len(content) < _PICTURE_BYTES:
            key = path if path in text else name
            pictures[key] = {str(kind): base64.b64encode(content).decode()}
    return pictures


def _without_embedded(source: str, pictures: Pictures) -> tuple[str, Pictures]:
    """Colab writes a pasted picture into the text itself."""
    found = dict(pictures)

    def attach(picture: re.Match[str]) -> str:
        found[name := f"imagen-{len(found) + 1}"] = {picture[1]: picture[2]}
        return name

    return _EMBEDDED.sub(attach, source), found


def _render(source: str, pictures: Pictures, is_answer: bool) -> str:
    if len(source) > LONGEST:
        return _as_typed(source)
    return clean(_parser(is_answer).render(source, {"pictures": pictures}))


def _as_typed(source: str) -> str:
    return f"<pre><code>{html.escape(source)}</code></pre>"


@cache
def _parser(is_answer: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": not is_answer, "breaks": is_answer})
    parser.enable(["table", "strikethrough"])
    if is_answer:
        parser.disable("reference")
    # Formulas become MathML, which browsers draw with no script and no network.
    parser.use(dollarmath_plugin, allow_digits=False, allow_labels=False, double_inline=True,
               renderer=lambda latex, options: _mathml(latex, options["display_mode"]))  # fmt: skip
    parser.use(amsmath_plugin, renderer=lambda latex: _mathml(latex, True))
    parser.add_render_rule("image", _image)
    parser.core.ruler.push("arithmetic", _keep_arithmetic)
    return parser


def _keep_arithmetic(state: StateCore) -> None:
    """`2*a + 3*b` is no emphasis, and `FP<FN o FP>FN` holds no tag."""
    for tokens in (block.children for block in state.tokens if block.children):
        is_product = []
        for before, token in zip([None, *tokens], tokens, strict=False):
            if token.type in ("em_open", "strong_open"):
                is_product.append(bool(before and re.match(r"[\w)\]]", before.content[-1:])))
            if token.tag in ("em", "strong"):
                if is_product[-1] if token.nesting > 0 else is_product.pop():
                    token.type, token.content = "text", token.markup
            elif token.type == "html_inline" and not _is_tag(token.content):
                token.type = "text"


def _is_tag(text: str) -> bool:
    tag = _TAG.fullmatch(text)
    return text.startswith("<!--") or bool(tag and tag[1].lower() in {*nh3.ALLOWED_TAGS, "font"})


def _image(_: Any, tokens: Sequence[Token], index: int, __: Any, env: dict[str, Any]) -> str:
    address, words = unquote(str(tokens[index].attrs["src"])), html.escape(tokens[index].content)
    path = address.removeprefix("attachment:").removeprefix("./")
    picture = env["pictures"].get(path) or env["pictures"].get(re.split(r"[/\\]", path)[-1], {})
    for kind, data in picture.items():
        if RASTER.fullmatch(source := f"data:{kind};base64,{''.join(data)}"):
            return f'<img src="{source}" alt="{words}">'
    return f"[{words}: no tenemos la imagen {html.escape(address)}]"


def _mathml(latex: str, is_block: bool) -> str:
    # latex2mathml copies text into its XML unescaped.
    escaped = latex.replace("<", r"\lt ").replace(">", r"\gt ")
    try:
        return latex_to_mathml(escaped, display="block" if is_block else "inline")
    except Exception:  # latex2mathml's errors share no base class.
        return f"<code>{html.escape(latex)}</code>"
