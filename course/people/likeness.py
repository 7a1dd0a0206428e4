"""Whether two names and emails are near enough to ask if they are one person's."""

from collections.abc import Collection
from dataclasses import dataclass

from rapidfuzz.distance import DamerauLevenshtein

from course.people.names import parts_of, spellings

_SHORTEST_MISTYPED = 4  # Letters. Shorter words differ by one too often.


@dataclass(frozen=True)
class Identity:
    names: Collection[str]
    emails: Collection[str]  # In lower case.
    is_from_lms: bool  # Then nobody typed it.


def are_near(one: Identity, other: Identity) -> bool:
    if any(_login(a) == _login(b) for a in one.emails for b in other.emails):
        return True
    if not (one.names and other.names):
        return any(DamerauLevenshtein.distance(a, b) <= 2 for a in one.emails for b in other.emails)
    have_emails = bool(one.emails and other.emails)
    may_be_mistyped = not (have_emails or (one.is_from_lms and other.is_from_lms))
    for name in one.names:
        for rival in other.names:
            shorter, longer = sorted([set(parts_of(name)), set(parts_of(rival))], key=len)
            is_part = shorter <= longer and len(shorter) >= (2 if have_emails else 1)
            if is_part or spellings(name) & spellings(rival):
                return True
            if may_be_mistyped and _is_mistyped(shorter, longer):
                return True
    return False


def _login(email: str) -> str:
    return email.partition("@")[0]


def _is_mistyped(shorter: set[str], longer: set[str]) -> bool:
    """Whether all the words of one are in the other, but for a slip in one of them."""
    if len(odd := shorter - longer) != 1:
        return False
    (word,) = odd
    if len(word) < _SHORTEST_MISTYPED or not word.isalpha():
        return False
    slips = 1 if len(word) < 8 else 2
    return any(DamerauLevenshtein.distance(word, rival) <= slips for rival in longer - shorter)
