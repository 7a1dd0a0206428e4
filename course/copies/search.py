"""Adds up the clues of each pair, and keeps the pairs that have enough."""

from collections import defaultdict
from itertools import chain

from course.copies.handout import Handout
from course.copies.likeness import likenesses
from course.copies.matches import TEACHER, Author, Match
from course.copies.passages import passages_of
from course.copies.roundabouts import roundabouts
from course.copies.traces import markers, names_left, same_ids
from course.copies.traits import KINDS
from course.copies.twins import twins
from course.notebook.unit import Unit

_FAINT = 0.05  # A weaker clue neither counts nor is shown.


def find_copies(unit: Unit, authors: list[Author]) -> list[Match]:
    """The matches, strongest first, each with its strongest evidence first."""
    handout, authors = Handout(unit), sorted(authors, key=lambda author: author.id)
    passages = list(passages_of(handout, authors))
    found = chain(
        markers(handout, authors),
        same_ids(handout, authors),
        names_left(handout, authors),
        *(likenesses([p for p in passages if p.kind == kind], len(authors)) for kind in KINDS),
        twins(handout, passages),
        roundabouts(handout, authors, passages),
    )
    clues = defaultdict(list)
    for clue in sorted((c for c in found if c.strength >= _FAINT), key=lambda c: -c.strength):
        clues[clue.pair].append(clue)
    totals = {pair: sum(clue.strength for clue in clues[pair]) for pair in clues}
    listed = {pair for pair, total in totals.items() if total >= 1}
    # Two who each have the teacher's solution are alike for that reason.
    listed -= {pair for pair in listed if all((id, TEACHER) in listed for id in pair)}
    return [
        Match(tuple(id for id in pair if id != TEACHER), [clue.evidence() for clue in clues[pair]])
        for pair in sorted(listed, key=lambda pair: (-totals[pair], pair))
    ]
