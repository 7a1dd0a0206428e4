"""A mark on an assignment's own scale, and the comment that goes with it, beside the teacher's."""

import html
import re

from course.base.numbers import rounded

_OURS = re.compile(
    r"Nota(?: provisional)?: [\d.,]+ de [\d.,]+\. .*?La corrección (?:no )?va adjunta\.", re.S
)


def scaled(mark: float, maximum: float) -> float:
    """A mark out of 10, as a grade out of that maximum."""
    return rounded(min(max(mark, 0), 10) / 10 * maximum)


def our_comment(
    grade: tuple[float, float],
    points: tuple[float, float],
    is_final: bool,
    why: list[str],
    has_page: bool,
) -> str:
    """As HTML. `grade` is Moodle's and `points` the notebook's, each with its maximum."""
    said = [f"{'Nota' if is_final else 'Nota provisional'}: {_out_of(*grade)}."]
    if grade[1] != points[1] and (why or has_page):
        said.append(f"En puntos del cuaderno, {_out_of(*points)}.")
    said += [*why, "La corrección va adjunta." if has_page else "La corrección no va adjunta."]
    return html.escape(" ".join(said), quote=False)


def our_part(comment: str) -> str:
    """What begins and ends as our comment does. Somebody may have edited what is between."""
    return found[0] if (found := _OURS.search(comment)) else ""


def with_ours(comment: str, ours: str, is_html: bool) -> str:
    """In place of our earlier one, or else after whatever is there."""
    if earlier := our_part(comment):
        return comment.replace(earlier, ours)
    return f"{comment}<p>{ours}</p>" if is_html else f"{comment}\n\n{ours}"


def _out_of(value: float, maximum: float) -> str:
    return f"{rounded(value):g} de {maximum:g}".replace(".", ",")
