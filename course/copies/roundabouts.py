"""Answers that go the same long way round, where the class and the model answer take a short one.

Short right code is alike whoever wrote it, so one cell of it is never a match. A detour is chosen
step by step, and two people do not choose the same one.
"""

import ast
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import chain, combinations
from statistics import median

from course.copies.handout import Handout
from course.copies.matches import TEACHER, Author, Clue
from course.copies.passages import LONGEST_CELL, Passage, cells_read, paired, side_by_side
from course.notebook.code import parse

_SHORTEST = 14  # Statements. A loop with four counters, which anyone may write, has 12.
_TIMES_THE_USUAL = 2
_LEAST_SHARED = 30  # Traits. Fewer, in so many statements, is one line repeated.
_LEAST_SHARE = 2 / 3  # Of either answer's traits.
_MOST_HOLDERS = 4  # What more people have is a convention.


def roundabouts(handout: Handout, authors: list[Author], passages: list[Passage]) -> Iterator[Clue]:
    steps = cache(_steps)
    lengths = defaultdict(list)
    for cell in chain.from_iterable(map(cells_read, authors)):
        if cell.kind == "code" and (stub := handout.stub_of(cell)):
            lengths[stub].append(steps(cell.text[:LONGEST_CELL], stub.text))
    answers = defaultdict(list)
    for passage in passages:
        if passage.kind == "code" and (stub := handout.stub_of(passage.cell)):
            answers[stub].append(passage)

    for stub, written in answers.items():
        model = [steps(p.text, stub.text) for p in written if p.owner == TEACHER]
        least = max(_SHORTEST, _TIMES_THE_USUAL * max([_usual(lengths[stub]), *model]))
        holders = Counter(chain.from_iterable(passage.traits for passage in written))
        long = [passage for passage in written if steps(passage.text, stub.text) >= least]
        for one, other in combinations(long, 2):
            if one.owner != other.owner and _is_same_way(one, other, holders):
                left, right = paired(one, other)
                evidence = partial(side_by_side, "same_roundabout", left, right)
                yield Clue((left.owner, right.owner), 1, evidence)


def _steps(code: str, stub: str) -> int:
    """How many of its statements the stub did not give."""
    if (tree := parse(code)) is None:
        return 0
    lines, given = code.split("\n"), {line.strip() for line in stub.split("\n")}
    statements = (node for node in ast.walk(tree) if isinstance(node, ast.stmt))
    return sum("".join(lines[s.lineno - 1 : s.lineno]).strip() not in given for s in statements)


def _usual(lengths: list[int]) -> int:
    """The upper quartile, without the two longest: they may be the pair in question."""
    others = sorted(lengths)[:-2]
    return others[3 * len(others) // 4] if others else 0


def _is_same_way(one: Passage, other: Passage, holders: Counter[str]) -> bool:
    shared = one.traits.keys() & other.traits.keys()
    needed = max(_LEAST_SHARED, _LEAST_SHARE * max(len(one.traits), len(other.traits)))
    return len(shared) >= needed and median(holders[trait] for trait in shared) <= _MOST_HOLDERS
