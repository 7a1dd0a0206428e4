"""Lay a student's cells over the master's: one for each of its cells, the rest between them."""

from collections import defaultdict

from course.base.notes import Note
from course.notebook.code import join, read_code
from course.notebook.master_cells import MasterCell
from course.notebook.submitted_cells import SubmittedCell
from course.notebook.text import as_prose
from course.rebuild.draft import Draft, DraftCell
from course.rebuild.edited import keep_edits, still_useful
from course.rebuild.match import match, neighbours
from course.rebuild.stubs import is_blank, is_stub_copy


def graft(slots: list[MasterCell], pieces: list[SubmittedCell]) -> Draft:
    found = match(slots, pieces)
    copies: dict[MasterCell, list[SubmittedCell]] = defaultdict(list)
    for piece in pieces:
        if piece in found:
            copies[found[piece]].append(piece)
    chosen = {slot: _choose(slot, group) for slot, group in copies.items()}
    anchors = {piece: slot for slot, piece in chosen.items()}
    draft = Draft(slots, missing=[slot for slot in slots if slot not in chosen])
    draft.is_older = any(_is_from_earlier_release(piece, found.get(piece)) for piece in pieces)

    # gaps[i] holds the extra cells that come before the master's cell i.
    gaps: dict[int, list[DraftCell]] = defaultdict(list)
    for piece in pieces:
        if piece in anchors or not (piece.lines or piece.pictures):
            continue
        above, below = neighbours(piece, pieces, anchors)
        place = Note("their_cell", number=piece.position + 1)
        extra = DraftCell(piece.kind, piece.text, None, piece.pictures, place, above, below)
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


def _is_from_earlier_release(piece: SubmittedCell, slot: MasterCell | None) -> bool:
    if slot is None:
        return piece.is_as_released
    if piece.is_as_released:
        return piece.lines not in slot.forms
    is_original = slot.grade_id is not None and piece.grade_id == slot.grade_id
    return is_original and piece.stamp not in (None, slot.stamp)


def _choose(slot: MasterCell, copies: list[SubmittedCell]) -> SubmittedCell:
    def has_id(piece: SubmittedCell) -> bool:
        return slot.cell.get("id") in piece.cell_ids

    def as_teachers(piece: SubmittedCell) -> tuple:
        return has_id(piece), piece.lines in slot.forms or piece.is_as_released

    def as_answer(piece: SubmittedCell) -> tuple:
        if is_blank(slot, piece):
            return False, piece.lines in slot.forms, has_id(piece)
        if slot.kind != "code":
            return True, piece.kind == slot.kind, has_id(piece), -piece.position
        solved = len(slot.solved_by(piece.code))
        runs = (piece.kind == "code", piece.code.parses)
        return True, solved, runs, piece.run_order, piece.position

    return max(copies, key=as_answer if slot.is_answer else as_teachers)


def _gap(slots: list[MasterCell], extra: DraftCell) -> int:
    """An extra cell follows the cell above it, unless it leads up to an answer."""
    follows_answer = extra.above >= 0 and slots[extra.above].is_answer
    if extra.below < len(slots) and slots[int(extra.below)].is_answer and not follows_answer:
        return int(extra.below)
    return extra.above + 1


def _place_own(draft: Draft, piece: SubmittedCell, extra: DraftCell) -> int | None:
    if piece.is_as_released:  # Since removed by the teacher, or pasted from another unit.
        extra.text, extra.is_spare = still_useful(draft, piece), True
        return _gap(draft.slots, extra)
    for slot in draft.slots:
        if slot.is_answer and is_stub_copy(slot, piece):
            draft.note("stub_copy_left_out", cell=extra.name)
            return None
    return _gap(draft.slots, extra)


def _place_answer_copy(
    draft: Draft, slot: MasterCell, piece: SubmittedCell, chosen: SubmittedCell
) -> int | None:
    if is_blank(slot, piece) or piece.lines == chosen.lines:
        code = "duplicated" if piece.lines == chosen.lines else "duplicated_blank"
        if piece.lines == chosen.lines or not is_blank(slot, chosen):
            draft.note(code, cell=slot.name)
        return None
    rivals = not slot.asked or (
        piece.kind == "code" and slot.solved_by(piece.code) & slot.solved_by(chosen.code)
    )
    if rivals:
        draft.note("versions", cell=slot.name, number=chosen.position + 1, review=True)
    elif piece.grade_id:
        draft.note("spread", cell=slot.name)
    # A rival runs first, so that the chosen version has the last word.
    runs_first = piece.position < chosen.position or (rivals and slot.asked)
    return slot.index if runs_first else slot.index + 1


def _place_teacher_copy(
    draft: Draft, slot: MasterCell, piece: SubmittedCell, chosen: SubmittedCell, extra: DraftCell
) -> int | None:
    if piece.lines in slot.forms or piece.is_as_released:
        if (
            _is_reload(draft, slot, piece)
            and piece.position > chosen.position
            and extra.above > slot.index
        ):
            return _gap(draft.slots, extra)
        if piece.grade_id:
            draft.note("duplicated", cell=slot.name)
        return None
    own = [s for s in piece.code.statements if s.key not in slot.code.keys]
    if slot.is_test and piece.code.parses and (not own or len(own) < len(piece.code.statements)):
        # A test may delete or replace things as it goes, so it must not run twice.
        extra.kind, extra.text, extra.is_spare = "code", join(own), True
    return _gap(draft.slots, extra)


def _is_reload(draft: Draft, slot: MasterCell, piece: SubmittedCell) -> bool:
    """Students copy a cell of data further down, to start afresh from it."""
    data = slot.code.binds - slot.code.imports
    is_data = bool(data) and not slot.is_test and not data & draft.asked
    return is_data and piece.lines in slot.forms and slot.code.is_repeatable(draft.modules)


def _fill(draft: Draft, slot: MasterCell, piece: SubmittedCell | None) -> list[DraftCell]:
    entry = DraftCell(slot.kind, slot=slot)
    if piece is None:
        return [entry]
    if (piece.kind == "code") != (slot.kind == "code"):
        draft.note("retyped", cell=slot.name, kind=slot.kind)
    if not slot.is_answer:
        entry.passed_for_them = slot.is_test and piece.ran_clean and piece.lines == slot.lines
        return keep_edits(draft, entry, slot, piece)
    if not is_blank(slot, piece):
        entry.pictures, entry.run_order = piece.pictures, piece.run_order
        if slot.kind == "code":
            entry.text = _unmerged(draft, slot, piece)
        else:
            entry.text = as_prose(piece.text) if piece.kind == "code" else piece.text
    return [entry]


def _unmerged(draft: Draft, slot: MasterCell, piece: SubmittedCell) -> str:
    """Their code, less any of the teacher's prose that was merged into its cell."""
    if not piece.code.parses:
        code = piece.text
        for other in draft.missing:
            if other.kind != "code" and not other.is_answer:
                code = code.replace(other.released.source.strip(), "", 1)
        if code != piece.text and read_code(code).parses:
            draft.note("merged", cell=slot.name)
            return code.strip("\n")
    return piece.code_text


def _note_disorder(draft: Draft, chosen: dict[MasterCell, SubmittedCell]) -> None:
    order = sorted(chosen, key=lambda slot: chosen[slot].position)
    jumps = [b.name for a, b in zip(order, order[1:], strict=False) if b.index < a.index]
    if jumps and not draft.is_older:
        draft.note("reordered", cells=jumps)
    retagged = [
        slot.name
        for slot in draft.slots
        if (piece := chosen.get(slot)) and _is_retagged(slot, piece, draft.is_older)
    ]
    if retagged:
        draft.note("retagged", cells=retagged)


def _is_retagged(slot: MasterCell, piece: SubmittedCell, is_older: bool) -> bool:
    if piece.is_retagged and not slot.cell.metadata.get("tags"):
        return True
    if slot.grade_id is None or is_older:
        return False
    # nbgrader's checksum covers a cell's type, role and points as well as its text.
    same_cell = piece.text == slot.released.source and piece.kind == slot.kind
    return piece.grade_id != slot.grade_id or bool(
        same_cell and piece.stamp and not piece.is_as_released
    )
