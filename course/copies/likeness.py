"""Weighs the traits that two passages share by how few other people have them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from math import fsum, log
from typing import NamedTuple

from course.copies.matches import TEACHER, Clue
from course.copies.passages import LARGEST_RING, Passage, likely_sources, paired, side_by_side


class _Scale(NamedTuple):
    """How shared traits, each worth 1 if nobody else has it, become a clue's strength."""

    by_chance: float  # So many count for nothing,
    enough: float  # and so many more for a whole match,
    most: float  # but one cell gives no more than this.


_SCALES = {
    "same_prose": _Scale(4, 13, 10),
    "same_comments": _Scale(4, 18, 10),
    "same_names": _Scale(0, 5, 1),
    "same_wrong_code": _Scale(4, 45, 1),
    "same_code": _Scale(12, 50, 0.5),
}
_UNSHARED_COST = 0.15  # Long answers have more in common by chance.
_MODEL_DISCOUNT = 0.57  # The lesson leads honest students towards the model answer's words.
_RARITY_FALL = 0.6  # What n others have too is worth n to the minus this.
_ECHO = 24  # Shared traits beyond the unshared: about ten words in a row.
_LEAST_SHARE = 0.05  # Of a passage's traits, for another to be worth weighing against it.
_TRUSTED_CLASS = 20  # In a smaller one, code that nobody else wrote may still be the obvious way.


def likenesses(passages: list[Passage], students: int) -> Iterator[Clue]:
    """The passages are all of one kind."""
    holders = defaultdict(list)
    for passage in passages:
        for trait in passage.traits:
            holders[trait].append(passage)
    overlaps = {(a, b): a.traits.keys() & b.traits.keys() for a, b in _closest(passages, holders)}

    # Those who pass one text around make it look common, so its echoes are not counted.
    echoes = {
        left if right.owner == TEACHER else right
        for (left, right), common in overlaps.items()
        if left.kind == "prose"
        and 2 * len(common) - min(len(left.traits), len(right.traits)) >= _ECHO
    }
    voices = Counter(chain.from_iterable(p.traits for p in passages if p not in echoes))
    worth = [max(1, count - 1) ** -_RARITY_FALL for count in range(len(passages) + 1)]

    def weight(traits: Iterable[str]) -> float:
        return fsum([worth[voices.get(trait, 0)] for trait in traits])

    whole = {passage: weight(passage.traits) for passage in passages}
    for (left, right), common in overlaps.items():
        scale, shared = _SCALES[what := _what(left, right)], weight(common)
        unshared = min(whole[left], whole[right]) - shared
        if (excess := shared - scale.by_chance - _UNSHARED_COST * unshared) > 0:
            if right.owner == TEACHER and what == "same_prose":
                excess *= _MODEL_DISCOUNT
            trust = 1 if left.kind == "prose" else min(1, log(students + 1, _TRUSTED_CLASS))
            # Squared, so that many faint likenesses do not add up to a match.
            strength = trust * min((excess / scale.enough) ** 2, scale.most)
            evidence = partial(side_by_side, what, left, right)
            yield Clue((left.owner, right.owner), strength, evidence)


def _closest(
    passages: list[Passage], holders: dict[str, list[Passage]]
) -> Iterator[tuple[Passage, Passage]]:
    """Each passage with the few that share most with it: all the pairs would take too long."""
    sources = {trait: likely_sources(alike) for trait, alike in holders.items()}
    for passage in passages:
        counts = Counter(chain.from_iterable(map(sources.__getitem__, passage.traits)))
        for other, count in counts.most_common(LARGEST_RING):
            if other is not passage and count > len(passage.traits) * _LEAST_SHARE:
                yield paired(passage, other)


def _what(left: Passage, right: Passage) -> str:
    if left.kind == "prose":
        return "same_comments" if left.cell.kind == right.cell.kind == "code" else "same_prose"
    if left.kind == "names":
        return "same_names"
    return "same_wrong_code" if left.is_wrong and right.is_wrong else "same_code"
