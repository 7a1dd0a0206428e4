"""Weighs the traits that two people share by how few others have them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from math import log
from typing import NamedTuple

from course.copies.handout import Handout
from course.copies.matches import TEACHER, Author, Clue, Evidence, Pair
from course.copies.traits import Kind, Traits, traits_of
from course.model.notes import Note
from course.model.written import OwnCell

_LONGEST_CELL = 6_000  # Characters read of a cell,
_LONGEST_WORK = 30_000  # and of one person's cells in all.
_LARGEST_RING = 25  # What more students than this have in common, they were taught.
_ROUNDS = 3


class _Scale(NamedTuple):
    """How a cell's shared traits, each worth 1 if nobody else has it, become a clue's strength."""

    by_chance: float  # So many count for nothing,
    enough: float  # and so many more for a whole match,
    most: float  # but one cell gives no more than this.


_SCALES = {
    "same_prose": _Scale(4, 24, 10),
    "same_comments": _Scale(4, 24, 10),
    "same_names": _Scale(1, 12, 0.5),
    "same_wrong_code": _Scale(6, 40, 0.6),
    "same_code": _Scale(12, 100, 0.25),
}
_UNSHARED_COST = 0.15
_UNSHARED_COST_IN_RING = 0.8
_FALL = 0.7


@dataclass(eq=False)
class _Passage:
    """One kind of trait in one cell, less the handout's and those of the owner's earlier cells."""

    owner: str
    cell: OwnCell
    kind: Kind
    is_wrong: bool
    traits: Traits


_Holders = tuple[_Passage, ...]
_Overlap = tuple[_Passage, _Passage]


def likenesses(handout: Handout, authors: list[Author]) -> Iterator[Clue]:
    """The clues of the pairs that have any. `authors` are sorted by id."""
    read = cache(traits_of)  # A class shares many of its cells.
    passages = []
    for author in authors:
        wrong = {handout.answer_tested_by.get(test) for test in author.failed}
        passages += _passages(author.id, author.written.cells, wrong, handout, read)
    passages += _passages(TEACHER, handout.model, set(), handout, read)
    groups = _by_holders(passages)

    # Those who share one file make each other's traits look common. So they are found first, by
    # prose that is nearly the same, and from then on count as one voice.
    voices = {passage.owner: passage.owner for passage in passages}
    strengths = _strengths(groups, lambda holders: 1, _UNSHARED_COST_IN_RING, len(authors))
    strengths = {o: strength for o, strength in strengths.items() if o[0].kind == "prose"}
    _join(voices, strengths)

    def rarity(holders: _Holders) -> float:
        return max(1, len({voices[passage.owner] for passage in holders}) - 1) ** -_FALL

    for _ in range(_ROUNDS):
        strengths = _strengths(groups, rarity, _UNSHARED_COST, len(authors))
        if not _join(voices, strengths):
            break
    for (left, right), strength in strengths.items():
        yield Clue((left.owner, right.owner), strength, _evidence(left, right))


def _passages(
    owner: str,
    cells: list[OwnCell],
    wrong: set[str | None],
    handout: Handout,
    read: Callable[[str, bool], dict[Kind, Traits]],
) -> Iterator[_Passage]:
    seen: dict[Kind, set[str]] = defaultdict(set)
    left_to_read = _LONGEST_WORK
    for cell in sorted(cells, key=lambda cell: not cell.name):  # Answers first.
        text = cell.text[: min(_LONGEST_CELL, left_to_read)]
        left_to_read -= len(text)
        for kind, traits in read(text, cell.kind == "code").items():
            given, earlier = handout.traits[kind], seen[kind]
            if own := {t: s for t, s in traits.items() if t not in given and t not in earlier}:
                earlier.update(own)
                yield _Passage(owner, cell, kind, cell.name in wrong, own)


def _by_holders(passages: list[_Passage]) -> dict[_Holders, int]:
    """How many traits are held by just these passages."""
    holders = defaultdict(list)
    for passage in passages:
        for trait in passage.traits:
            holders[passage.kind, trait].append(passage)
    counts: dict[_Holders, int] = defaultdict(int)
    for group in holders.values():
        counts[tuple(group)] += 1
    return counts


def _overlaps(holders: _Holders) -> Iterable[_Overlap]:
    if holders[-1].owner == TEACHER:  # Students may each have it from there.
        return ((passage, holders[-1]) for passage in holders[:-1])
    return combinations(holders, 2) if len(holders) <= _LARGEST_RING else ()


def _strengths(
    groups: dict[_Holders, int],
    rarity: Callable[[_Holders], float],
    unshared_cost: float,
    students: int,
) -> dict[_Overlap, float]:
    whole: dict[_Passage, float] = defaultdict(float)
    shared: dict[_Overlap, float] = defaultdict(float)
    for holders, count in groups.items():
        weight = count * rarity(holders)
        for passage in holders:
            whole[passage] += weight
        for overlap in _overlaps(holders):
            shared[overlap] += weight
    strengths = {}
    for (left, right), weight in shared.items():
        scale = _SCALES[_what(left, right)]
        unshared = min(whole[left], whole[right]) - weight
        if (excess := weight - scale.by_chance - unshared_cost * unshared) > 0:
            # In a small class, code that nobody else wrote may still be the obvious way.
            trust = 1 if left.kind == "prose" else min(1, log(students + 1, 20))
            strengths[left, right] = trust * min(excess / scale.enough, scale.most)
    return strengths


def _join(voices: dict[str, str], strengths: dict[_Overlap, float]) -> bool:
    """Give one voice to the pairs that match. Say whether any had two."""
    totals: dict[Pair, float] = defaultdict(float)
    for (left, right), strength in strengths.items():
        totals[left.owner, right.owner] += strength
    before = dict(voices)
    for (one, other), total in totals.items():
        if total >= 1 and (kept := voices[one]) != (dropped := voices[other]):
            voices.update({owner: kept for owner, voice in voices.items() if voice == dropped})
    return voices != before


def _what(left: _Passage, right: _Passage) -> str:
    if left.kind == "prose":
        return "same_comments" if left.cell.kind == right.cell.kind == "code" else "same_prose"
    if left.kind == "names":
        return "same_names"
    return "same_wrong_code" if left.is_wrong and right.is_wrong else "same_code"


def _evidence(left: _Passage, right: _Passage) -> Evidence:
    note = Note(_what(left, right))
    if right.owner == TEACHER:
        note = Note("as_the_model", what=note)
    else:
        note = Note("as_each_other", what=note)
    shared = dict.fromkeys([*_stretches(left, right), *_stretches(right, left)])
    cell = left.cell.name or right.cell.name
    return Evidence(note, cell, left.cell.text, right.cell.text, list(shared))


def _stretches(passage: _Passage, other: _Passage) -> list[str]:
    """The parts of its text where the traits that they share stand."""
    merged: list[list[int]] = []
    for start, end in sorted(span for t, span in passage.traits.items() if t in other.traits):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(end, merged[-1][1])
        else:
            merged.append([start, end])
    return [passage.cell.text[start:end].strip() for start, end in merged]
