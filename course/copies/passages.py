"""Reads each person's cells into the traits that are their own."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from course.base.notes import Note
from course.copies.handout import Handout
from course.copies.matches import TEACHER, Author, Evidence
from course.copies.traits import Kind, Traits, traits_of
from course.notebook.student_cells import OwnCell, StudentCells

LARGEST_RING = 12
_MOST_ADDED = 30  # Cells.
LONGEST_CELL = 5_000  # Characters read of a cell,
_MOST_READ = 1_000_000  # and of the whole class.


@dataclass(eq=False)
class Passage:
    """One kind of trait in one cell, less the handout's and those of the owner's earlier cells."""

    owner: str
    cell: OwnCell
    text: str  # As much of the cell as is read.
    kind: Kind
    is_wrong: bool
    traits: Traits


def passages_of(handout: Handout, authors: list[Author]) -> Iterator[Passage]:
    """In the authors' order, and the teacher's last."""
    read = cache(traits_of)  # A class shares many of its cells.
    longest = _longest_read([len(cell.text) for author in authors for cell in cells_read(author)])
    for author in [*authors, Author(TEACHER, "", StudentCells(handout.model))]:
        wrong = {handout.answer_tested_by.get(test) for test in author.failed}
        seen: dict[Kind, set[str]] = defaultdict(set)
        for cell in cells_read(author):
            text = cell.text[:longest]
            if cell.kind == "code" and text != cell.text:  # Whole lines may still parse.
                text = text.rsplit("\n", 1)[0]
            for kind, traits in read(text, cell.kind == "code").items():
                given, earlier = handout.traits[kind], seen[kind]
                if own := {t: s for t, s in traits.items() if t not in given and t not in earlier}:
                    earlier.update(own)
                    yield Passage(author.id, cell, text, kind, cell.name in wrong, own)


def cells_read(author: Author) -> list[OwnCell]:
    """The answers, then the first of the cells that they added."""
    cells = author.written.cells
    return [c for c in cells if c.name] + [c for c in cells if not c.name][:_MOST_ADDED]


def _longest_read(lengths: list[int]) -> int:
    """The length to which cells are cut, so that the class's fit in what is read."""

    def read_at(cut: int) -> int:
        return sum(min(length, cut) for length in lengths)

    return bisect(range(LONGEST_CELL), _MOST_READ, key=read_at)


def likely_sources(alike: list[Passage]) -> list[Passage]:
    """The teacher's, if it is there. Of a crowd, just the first, which stands for all of them."""
    if alike[-1].owner == TEACHER:
        return alike[-1:]
    return alike[:1] if len(alike) > LARGEST_RING else alike


def paired(one: Passage, other: Passage) -> tuple[Passage, Passage]:
    is_in_order = (one.owner == TEACHER, one.owner) < (other.owner == TEACHER, other.owner)
    return (one, other) if is_in_order else (other, one)


def side_by_side(what: str, left: Passage, right: Passage) -> Evidence:
    note = Note("as_the_model" if right.owner == TEACHER else "as_each_other", what=Note(what))
    shared = list(dict.fromkeys([*_stretches(left, right), *_stretches(right, left)]))
    return Evidence(
        note, left.cell.name or right.cell.name, left.cell.text, right.cell.text, shared
    )


def _stretches(passage: Passage, other: Passage) -> list[str]:
    """The parts of its text where the traits that they share stand."""
    merged: list[list[int]] = []
    for start, end in sorted(span for t, span in passage.traits.items() if t in other.traits):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(end, merged[-1][1])
        else:
            merged.append([start, end])
    return [passage.text[start:end] for start, end in merged]
