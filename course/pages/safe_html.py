"""Students' markdown and HTML, made into HTML that runs nothing and fetches nothing."""

import html
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import nh3
from latex2mathml.converter import convert as latex_to_mathml
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

_MATHML = """math mi mn mo mrow mfrac msqrt mroot msub msup msubsup munder mover munderover mtext
    mspace mstyle mtable mtr mtd mpadded"""
_RASTER = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[\w+/=\s]*")


class _Renderer(IPythonRenderer):
    """Formulas become MathML, which browsers draw with no script and no network."""

    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return _mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return _mathml(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")

    def image(self, text: str, url: str, title: str | None = None) -> str:
        if (
            url.startswith("attachment:")
            and url.removeprefix("attachment:") not in self.attachments
        ):
            return text
        return super().image(text, url, title)


def from_markdown(source: str, attachments: Mapping[str, Any] | None = None) -> str:
    renderer = _Renderer(
        escape=False, attachments=dict(attachments or {}), exclude_anchor_links=True
    )
    try:
        return clean(MarkdownWithMath(renderer=renderer).render(source))
    except Exception:  # One student's malformed text must not stop the class.
        return f"<pre>{html.escape(source)}</pre>"


def clean(markup: str) -> str:
    return _cleaner().clean(markup)


@cache
def _cleaner() -> nh3.Cleaner:
    mathml = set(_MATHML.split())
    layout = {"display", "mathvariant", "stretchy", "accent", "linethickness", "width"}
    return nh3.Cleaner(
        tags=nh3.ALLOWED_TAGS | mathml,
        attributes=nh3.ALLOWED_ATTRIBUTES | dict.fromkeys(mathml, layout),
        url_schemes={"http", "https", "mailto", "data"},
        url_relative="deny",
        attribute_filter=_keep_attribute,
    )


def _keep_attribute(tag: str, name: str, value: str) -> str | None:
    if name == "src":
        return value if _RASTER.fullmatch(value) else None
    if name == "href":
        return value if re.match(r"https?://|mailto:", value) else None
    return value


def _mathml(latex: str, display: str) -> str:
    try:
        return latex_to_mathml(latex, display=display)
    except Exception:  # latex2mathml's errors share no base class.
        return f"<code>{html.escape(latex)}</code>"
