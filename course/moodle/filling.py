"""Writes a mark and its comment into a row of the worksheet."""

import html
import re

from course.base.numbers import read_number, rounded
from course.moodle.worksheet import Line

_OUR_COMMENT = re.compile(
    r"\s*Nota(?: provisional)?: [\d.]+ de [\d.]+\. .*?La corrección (?:no )?va adjunta\.", re.S
)


def fill(
    line: Line, score: float, maximum: float, is_final: bool, why: list[str], has_page: bool
) -> bool:
    """Scale the score to the row's maximum. Returns whether that replaced another grade."""
    share = min(max(score / maximum, 0), 1) if maximum else 0
    earlier, grade = line["grade"], rounded(share * line.maximum)
    line["grade"] = f"{grade:.2f}"
    kind = "Nota" if is_final else "Nota provisional"
    said = "".join(f"{html.escape(text, False)} " for text in why)  # Moodle takes it for HTML.
    page = "La corrección va adjunta." if has_page else "La corrección no va adjunta."
    ours = f"{kind}: {rounded(score):g} de {maximum:g}. {said}{page}"
    line["comment"] = f"{_OUR_COMMENT.sub('', line['comment'])} {ours}".strip()
    return bool(earlier) and read_number(earlier) != grade
