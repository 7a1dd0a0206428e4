"""Adds up the clues of each pair, and keeps the pairs that have enough."""

from collections import defaultdict

from course.copies.handout import Handout
from course.copies.likeness import likenesses
from course.copies.matches import TEACHER, Author, Match
from course.copies.traces import markers, names_left, same_ids
from course.model.unit import Unit


def find_copies(unit: Unit, authors: list[Author]) -> list[Match]:
    """The matches, strongest first, each with its strongest evidence first."""
    handout, authors = Handout(unit), sorted(authors, key=lambda author: author.id)
    clues = defaultdict(list)
    for search in (markers, same_ids, names_left, likenesses):
        for clue in search(handout, authors):
            clues[clue.pair].append(clue)
    totals = {pair: sum(clue.strength for clue in found) for pair, found in clues.items()}
    listed = {pair for pair, total in totals.items() if total >= 1}
    # Two who each have the teacher's solution are alike for that reason.
    listed -= {pair for pair in listed if all((id, TEACHER) in listed for id in pair)}
    return [
        Match(
            tuple(id for id in pair if id != TEACHER),
            [clue.evidence for clue in sorted(clues[pair], key=lambda clue: -clue.strength)],
        )
        for pair in sorted(listed, key=lambda pair: (-totals[pair], pair))
    ]
