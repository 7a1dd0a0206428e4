"""Which of the master's cells each of a student's cells is, or is a copy of."""

from collections import Counter, defaultdict

from rapidfuzz import fuzz

from course.notebook.master_cells import MasterCell
from course.notebook.submitted_cells import SubmittedCell

# No one clue is trusted: metadata is copied with a cell, and outlives the text that it came with.
_TEXT, _CELL_ID, _GRADE_ID, _HEADING, _DEFINITION = 7, 4, 4, 3, 2
_ALIKE_IN_PLACE, _ALIKE_ANYWHERE = 60, 90  # Per cent.


def match(slots: list[MasterCell], pieces: list[SubmittedCell]) -> dict[SubmittedCell, MasterCell]:
    """The pieces left out are the student's own cells."""
    clues: dict[object, list[MasterCell]] = defaultdict(list)
    for slot in slots:
        keys = [("grade", slot.grade_id), ("id", slot.cell.get("id")), ("head", slot.heading)]
        for key in [*keys, *(("text", form) for form in slot.forms)]:
            if key[1]:
                clues[key].append(slot)
    found = {piece: best for piece in pieces if (best := _by_clues(piece, clues))}
    _by_shared_text(pieces, clues, found)
    _by_likeness(slots, pieces, found)
    return found


def _by_clues(piece: SubmittedCell, clues: dict[object, list[MasterCell]]) -> MasterCell | None:
    votes: Counter[MasterCell] = Counter()

    def vote(weight: int, kind: str, *values: object) -> None:
        for value in dict.fromkeys(values):
            if len(named := clues.get((kind, value), [])) == 1:
                votes[named[0]] += weight

    vote(_GRADE_ID, "grade", piece.grade_id)
    vote(_CELL_ID, "id", *piece.cell_ids)
    by_metadata = set(votes)
    vote(_TEXT, "text", piece.lines)
    vote(_HEADING, "head", *piece.labels)
    for slot in list(votes):
        if slot.is_answer and slot.kind == "code":
            if slot.asked & piece.code.binds:
                votes[slot] += _DEFINITION
            elif piece.kind != "code" and slot not in by_metadata and not piece.code.binds:
                del votes[slot]  # Prose about the exercise, under its heading.
        if slot not in by_metadata and slot.placeholder >= {line.strip() for line in slot.lines}:
            del votes[slot]  # A bare stub says nothing of which answer it is.
    return votes.most_common(1)[0][0] if votes else None


def _by_shared_text(
    pieces: list[SubmittedCell],
    clues: dict[object, list[MasterCell]],
    found: dict[SubmittedCell, MasterCell],
) -> None:
    """Where several of the master's cells read the same, go by place."""
    taken = set(found.values())
    previous = -1
    for piece in pieces:
        if piece not in found and (same := clues.get(("text", piece.lines))):
            _, following = neighbours(piece, pieces, found)
            free = [s for s in same if s not in taken and previous < s.index < following]
            if not free and not same[0].is_answer:
                free = [s for s in same if s not in taken]
            if free:
                found[piece] = free[0]
                taken.add(free[0])
        if piece in found:
            previous = found[piece].index


def _by_likeness(
    slots: list[MasterCell], pieces: list[SubmittedCell], found: dict[SubmittedCell, MasterCell]
) -> None:
    """Edited or reworded teacher's cells, and open ones, that carry no id."""
    taken = set(found.values())
    untaken = (slot for slot in slots if slot not in taken and slot.lines)
    missing = [slot for slot in untaken if slot.is_open or not slot.is_answer]
    pairs = []
    for piece in pieces if missing else ():
        if piece in found:
            continue
        before, after = neighbours(piece, pieces, found)
        for slot in missing:
            in_place = before < slot.index < after
            needed = _ALIKE_IN_PLACE if in_place else _ALIKE_ANYWHERE
            likeness = fuzz.ratio(slot.released.source, piece.text[:20_000], score_cutoff=needed)
            if in_place and set(slot.lines) <= set(piece.lines):
                likeness = max(likeness, needed)
            if likeness and (slot.kind == piece.kind or likeness >= _ALIKE_ANYWHERE):
                pairs.append((likeness, piece, slot))
    for _, piece, slot in sorted(pairs, key=lambda pair: -pair[0]):
        if piece not in found and slot not in taken:
            found[piece] = slot
            taken.add(slot)


def neighbours(
    piece: SubmittedCell, pieces: list[SubmittedCell], found: dict[SubmittedCell, MasterCell]
) -> tuple[int, float]:
    """The indices of the master's cells that the student has above and below this one."""
    above = (found[p].index for p in reversed(pieces[: piece.position]) if p in found)
    below = (found[p].index for p in pieces[piece.position + 1 :] if p in found)
    return next(above, -1), next(below, float("inf"))
