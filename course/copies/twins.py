"""Answers whose code is the same throughout. One is chance; many uncommon ones are not."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import product
from math import log

from course.copies.handout import Handout
from course.copies.matches import Clue
from course.copies.passages import Passage, likely_sources, paired, side_by_side
from course.copies.traits import ingredients

_ODDS = 150  # Against any two in the class agreeing so much by chance.


def twins(handout: Handout, passages: list[Passage]) -> Iterator[Clue]:
    count = cache(ingredients)
    answers = [p for p in passages if p.kind == "code" and p.cell.name in handout.stubs]
    words: dict[tuple[str, str], set[str]] = defaultdict(set)
    for passage in (passage for passage in passages if passage.kind != "code"):
        words[passage.owner, passage.cell.name].update(passage.traits)

    same_code, same_words_too = defaultdict(list), defaultdict(list)
    for answer in answers:
        name = answer.cell.name
        code = frozenset((count(answer.text) - count(handout.stubs[name])).items())
        same_code[name, code].append(answer)
        same_words_too[name, code, frozenset(words[answer.owner, name])].append(answer)

    # The smaller groups come later, and so prevail.
    groups = [*same_code.values(), *same_words_too.values()]
    sizes = {
        paired(one, other): len(group)
        for group in groups
        for one, other in product(group, likely_sources(group))
        if one.owner != other.owner
    }
    answered = Counter(answer.cell.name for answer in answers)
    people = len({answer.owner for answer in answers})
    for (left, right), size in sizes.items():
        # Halved, as a pair has a chance to agree in each cell.
        if (surprise := log(answered[left.cell.name] / size / 2)) > 0:
            strength = surprise / log(_ODDS * people**2)
            evidence = partial(side_by_side, "same_answer", left, right)
            yield Clue((left.owner, right.owner), strength, evidence)
