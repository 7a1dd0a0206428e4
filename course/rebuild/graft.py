"""Lay a student's cells over the master's: one for each of its cells, the rest between them."""

from collections import defaultdict

from course.model.notes import listed
from course.rebuild.code import join, read_code
from course.rebuild.draft import Draft, Entry
from course.rebuild.edited import keep_edits, still_useful
from course.rebuild.match import match, neighbours
from course.rebuild.pieces import Piece
from course.rebuild.slots import Slot
from course.rebuild.stubs import is_blank, is_stub_copy
from course.rebuild.text import as_prose


def graft(slots: list[Slot], pieces: list[Piece]) -> Draft:
    found = match(slots, pieces)
    copies: dict[Slot, list[Piece]] = defaultdict(list)
    for piece in pieces:
        if piece in found:
            copies[found[piece]].append(piece)
    chosen = {slot: _choose(slot, group) for slot, group in copies.items()}
    anchors = {piece: slot for slot, piece in chosen.items()}
    draft = Draft(slots, missing=[slot for slot in slots if slot not in chosen])
    draft.is_older = any(_is_from_earlier_release(piece, found.get(piece)) for piece in pieces)

    # gaps[i] holds the extra cells that come before the master's cell i.
    gaps: dict[int, list[Entry]] = defaultdict(list)
    for piece in pieces:
        if piece in anchors or not (piece.lines or piece.pictures):
            continue
        above, below = neighbours(piece, pieces, anchors)
        place = f"their cell {piece.position + 1}"
        extra = Entry(piece.kind, piece.text, None, piece.pictures, place, above, below)
        extra.run_order = piece.run_order
        slot = found.get(piece)
        if slot is None:
            gap = _place_own(draft, piece, extra)
        elif slot.is_answer:
            gap = _place_answer_copy(draft, slot, piece, chosen[slot])
        else:
            gap = _place_teacher_copy(draft, slot, piece, chosen[slot], extra)
        if gap is not None:
            gaps[gap].append(extra)

    for slot in slots:
        draft.entries += gaps[slot.index]
        draft.entries += _fill(draft, slot, chosen.get(slot))
    draft.entries += gaps[len(slots)]
    _note_disorder(draft, chosen)
    return draft


def _is_from_earlier_release(piece: Piece, slot: Slot | None) -> bool:
    if slot is None:
        return piece.is_as_released
    if piece.is_as_released:
        return piece.lines not in slot.forms
    is_original = slot.grade_id is not None and piece.grade_id == slot.grade_id
    return is_original and piece.stamp not in (None, slot.stamp)


def _choose(slot: Slot, copies: list[Piece]) -> Piece:
    def has_id(piece: Piece) -> bool:
        return slot.cell.get("id") in piece.cell_ids

    def as_teachers(piece: Piece) -> tuple:
        return has_id(piece), piece.lines in slot.forms or piece.is_as_released

    def as_answer(piece: Piece) -> tuple:
        if is_blank(slot, piece):
            return False, piece.lines in slot.forms, has_id(piece)
        if slot.kind != "code":
            return True, piece.kind == slot.kind, has_id(piece), -piece.position
        solved = len(slot.solved_by(piece.code))
        runs = (piece.kind == "code", piece.code.parses)
        return True, solved, runs, piece.run_order, piece.position

    return max(copies, key=as_answer if slot.is_answer else as_teachers)


def _gap(slots: list[Slot], extra: Entry) -> int:
    """An extra cell follows the cell above it, unless it leads up to an answer."""
    follows_answer = extra.above >= 0 and slots[extra.above].is_answer
    if extra.below < len(slots) and slots[int(extra.below)].is_answer and not follows_answer:
        return int(extra.below)
    return extra.above + 1


def _place_own(draft: Draft, piece: Piece, extra: Entry) -> int | None:
    if piece.is_as_released:  # Since removed by the teacher, or pasted from another unit.
        extra.text, extra.is_spare = still_useful(draft, piece), True
        return _gap(draft.slots, extra)
    for slot in draft.slots:
        if slot.is_answer and is_stub_copy(slot, piece):
            draft.note(f"Left out {extra.name}, an unanswered copy of an answer cell.")
            return None
    return _gap(draft.slots, extra)


def _place_answer_copy(draft: Draft, slot: Slot, piece: Piece, chosen: Piece) -> int | None:
    if is_blank(slot, piece) or piece.lines == chosen.lines:
        kept = "one copy" if piece.lines == chosen.lines else "the copy with work in it"
        if piece.lines == chosen.lines or not is_blank(slot, chosen):
            draft.note(f"{slot.name}: the cell was duplicated; kept {kept}.")
        return None
    rivals = not slot.asked or (
        piece.kind == "code" and slot.solved_by(piece.code) & slot.solved_by(chosen.code)
    )
    if rivals:
        draft.note(
            f"{slot.name}: there are different versions of the answer; "
            f"took their cell {chosen.position + 1}.",
            review=True,
        )
    elif piece.grade_id:
        draft.note(f"{slot.name}: the answer is spread over several cells; kept them all.")
    # A rival runs first, so that the chosen version has the last word.
    runs_first = piece.position < chosen.position or (rivals and slot.asked)
    return slot.index if runs_first else slot.index + 1


def _place_teacher_copy(
    draft: Draft, slot: Slot, piece: Piece, chosen: Piece, extra: Entry
) -> int | None:
    if piece.lines in slot.forms or piece.is_as_released:
        if (
            _is_reload(draft, slot, piece)
            and piece.position > chosen.position
            and extra.above > slot.index
        ):
            return _gap(draft.slots, extra)
        if piece.grade_id:
            draft.note(f"{slot.name}: the cell was duplicated; kept one copy.")
        return None
    own = [s for s in piece.code.statements if s.key not in slot.code.keys]
    if slot.is_test and piece.code.parses and (not own or len(own) < len(piece.code.statements)):
        # A test may delete or replace things as it goes, so it must not run twice.
        extra.kind, extra.text, extra.is_spare = "code", join(own), True
    return _gap(draft.slots, extra)


def _is_reload(draft: Draft, slot: Slot, piece: Piece) -> bool:
    """Students copy a cell of data further down, to start afresh from it."""
    data = slot.code.binds - slot.code.imports
    is_data = bool(data) and not slot.is_test and not data & draft.asked
    return is_data and piece.lines in slot.forms and slot.code.is_repeatable(draft.modules)


def _fill(draft: Draft, slot: Slot, piece: Piece | None) -> list[Entry]:
    entry = Entry(slot.kind, slot=slot)
    if piece is None:
        return [entry]
    if (piece.kind == "code") != (slot.kind == "code"):
        draft.note(f"{slot.name}: the cell's type was changed; read it as {slot.kind}.")
    if not slot.is_answer:
        return keep_edits(draft, entry, slot, piece)
    if not is_blank(slot, piece):
        entry.pictures, entry.run_order = piece.pictures, piece.run_order
        if slot.kind == "code":
            entry.text = _unmerged(draft, slot, piece)
        else:
            entry.text = as_prose(piece.text) if piece.kind == "code" else piece.text
    return [entry]


def _unmerged(draft: Draft, slot: Slot, piece: Piece) -> str:
    """Their code, less any of the teacher's prose that was merged into its cell."""
    if not piece.code.parses:
        code = piece.text
        for other in draft.missing:
            if other.kind != "code" and not other.is_answer:
                code = code.replace(other.released.source.strip(), "", 1)
        if code != piece.text and read_code(code).parses:
            draft.note(f"{slot.name}: the cell was merged with the unit's text; kept their code.")
            return code.strip("\n")
    return piece.code_text


def _note_disorder(draft: Draft, chosen: dict[Slot, Piece]) -> None:
    order = sorted(chosen, key=lambda slot: chosen[slot].position)
    jumps = [b.name for a, b in zip(order, order[1:], strict=False) if b.index < a.index]
    if jumps and not draft.is_older:
        draft.note(f"Cells were out of order at {listed(jumps)}; ran them in the unit's order.")
    retagged = [
        slot.name
        for slot in draft.slots
        if (piece := chosen.get(slot)) and _is_retagged(slot, piece, draft.is_older)
    ]
    if retagged:
        draft.note(f"Restored the lost or changed metadata of {listed(retagged)}.")


def _is_retagged(slot: Slot, piece: Piece, is_older: bool) -> bool:
    if piece.is_retagged and not slot.cell.metadata.get("tags"):
        return True
    if slot.grade_id is None or is_older:
        return False
    # nbgrader's checksum covers a cell's type, role and points as well as its text.
    same_cell = piece.text == slot.released.source and piece.kind == slot.kind
    return piece.grade_id != slot.grade_id or bool(
        same_cell and piece.stamp and not piece.is_as_released
    )
