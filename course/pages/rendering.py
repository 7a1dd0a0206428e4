"""The Jinja environment that the Spanish pages share."""

import re
from functools import cache, lru_cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from course.base.numbers import rounded
from course.pages import safe_html
from course.pages.markdown import render_statement
from course.pages.questions import without_points


def render(template: str, **values: object) -> str:
    return environment_of_pages().get_template(template).render(values)


@cache
def environment_of_pages() -> Environment:
    environment = Environment(
        loader=PackageLoader("course.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    lexer, formatter = PythonLexer(), HtmlFormatter(nowrap=True)
    environment.filters.update(
        markdown=_markdown,
        lesson=lambda source, pictures=None: Markup(
            _with_anchors(render_statement(source, pictures))
        ),
        anchor=_anchor,
        clean=lambda markup: Markup(safe_html.clean(markup)),
        python=lru_cache(512)(lambda code: Markup(highlight(code, lexer, formatter))),
        number=lambda value: f"{rounded(value):g}",
        without_points=without_points,
    )
    return environment


def _anchor(heading: str) -> str:
    return "-".join(re.findall(r"\w+", Markup(heading).striptags().lower()))


def _with_anchors(markup: str) -> str:
    return re.sub("<h2>(.*?)</h2>", lambda h: f'<h2 id="{_anchor(h[1])}">{h[1]}</h2>', markup)


@lru_cache(maxsize=256)  # A whole class shares its statements.
def _markdown(source: str) -> Markup:
    return Markup(render_statement(source))
