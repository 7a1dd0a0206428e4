"""Untrusted HTML, cut down to what runs nothing and fetches nothing."""

import re
from functools import cache

import nh3

_MATHML = """math mi mn mo mrow mfrac msqrt mroot msub msup msubsup munder mover munderover mtext
    mspace mstyle mtable mtr mtd mpadded"""
RASTER = re.compile(r"data:image/(png|jpeg|gif|webp);base64,[\w+/=\s]*")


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
        return value if RASTER.fullmatch(value) else None
    if name == "href":
        return value if re.match(r"https?://|mailto:", value) else None
    return value
