"""What to keep of a student's changes to a teacher's cell."""

from rapidfuzz import fuzz, process

from course.notebook.code import Names, Statement, join, read_code, seems_to_bind, union
from course.notebook.master_cells import MasterCell
from course.notebook.submitted_cells import SubmittedCell
from course.rebuild.draft import Draft, DraftCell

_REWORDED = 70  # Per cent alike.


def keep_edits(
    draft: Draft, entry: DraftCell, slot: MasterCell, piece: SubmittedCell
) -> list[DraftCell]:
    """The teacher's cell, with the student's part of it in cells of their own."""
    if piece.lines in slot.forms:
        return [entry]
    if piece.is_as_released:
        return [entry, *_extra(slot, still_useful(draft, piece), spare=True)]
    if slot.kind != "code":
        return [entry, *_added_prose(draft, slot, piece)]
    if not (piece.code.parses and slot.code.parses):
        return _unparsed(draft, entry, slot, piece)
    given = {*slot.code.keys, *read_code(slot.cell.source).keys}
    added = [s for s in piece.code.statements if s.key not in given]
    if not added and (piece.code.keys == slot.code.keys or not slot.is_locked):
        return [entry]
    if slot.is_test:
        return _in_test(draft, entry, slot, added)
    # Without a stamp, the teacher's fix of an unlocked cell looks just like a student's edit.
    may_be_older = piece.stamp != slot.stamp if piece.stamp else draft.is_older
    if slot.is_locked or may_be_older:
        return _additions_only(draft, entry, slot, piece, added)
    return _in_unlocked(draft, entry, slot, piece, added)


def still_useful(draft: Draft, piece: SubmittedCell) -> str:
    """What an answer may lean on in a teacher's cell that is no longer in the unit."""
    statements = piece.code.statements if piece.kind == "code" else ()
    return join(s for s in statements if not s.is_hollow and not s.binds & draft.asked)


def _extra(
    slot: MasterCell, text: str, kind: str = "code", *, spare: bool = False
) -> list[DraftCell]:
    place = f"their lines in {slot.name}"
    extra = DraftCell(
        kind, text, place=place, above=slot.index, below=slot.index + 1, is_spare=spare
    )
    return [extra] if text.strip() else []


def _added_prose(draft: Draft, slot: MasterCell, piece: SubmittedCell) -> list[DraftCell]:
    added = []
    for line in piece.lines[:1000]:
        if line in slot.lines:
            continue
        replaced = [given for given in slot.lines if given not in piece.lines]
        if start := next((given for given in replaced if line.startswith(given)), None):
            added.append(line.removeprefix(start).strip())
        elif not process.extractOne(
            line[:5000], replaced, scorer=fuzz.ratio, score_cutoff=_REWORDED
        ):
            added.append(line)
    if draft.is_older and not piece.stamp and not set(slot.lines) <= set(piece.lines):
        return []
    if slot.is_locked:
        draft.note("text_restored_with_theirs" if added else "text_restored", cell=slot.name)
    extras = _extra(slot, "\n".join(added), "markdown")
    for extra in extras:
        extra.pictures = piece.pictures
    return extras


def _unparsed(
    draft: Draft, entry: DraftCell, slot: MasterCell, piece: SubmittedCell
) -> list[DraftCell]:
    """Broken code, or a language other than Python."""
    added = "\n".join(line for line in piece.lines if line not in slot.lines)
    if not slot.is_locked and not slot.code.parses:
        entry.text = piece.code_text
        return [entry]
    if piece.kind == "code":
        # Unread, their lines might hold an answer.
        unread = bool(added) and not read_code(added).parses
        holds_work = not slot.code.parses or bool(piece.code.binds - slot.code.binds)
        draft.note("cell_restored", cell=slot.name, review=unread and holds_work)
    return [entry, *_extra(slot, added, spare=True)]


def _in_test(
    draft: Draft, entry: DraftCell, slot: MasterCell, added: list[Statement]
) -> list[DraftCell]:
    teachers = union(other.code.binds for other in draft.slots if not other.is_answer)
    imports = [s for s in added if s.is_import and not s.binds & teachers]
    rest = [s for s in added if s not in imports and (s.is_import or not s.binds & slot.code.binds)]
    draft.note("test_restored_with_imports" if imports else "test_restored", cell=slot.name)
    # An answer typed inside the test's own function or loop cannot be lifted out.
    nested = [
        line.strip() for s in added if not s.binds & draft.asked for line in s.text.split("\n")
    ]
    new = set(nested) - {line.strip() for line in slot.lines}
    if buried := sorted(seems_to_bind("\n".join(new)) & _tested(draft, slot)):
        draft.note("set_inside_test", cell=slot.name, names=buried, review=True)
    return [*_extra(slot, join(imports)), *_extra(slot, join(rest), spare=True), entry]


def _tested(draft: Draft, test: MasterCell) -> Names:
    earlier = reversed(draft.slots[: test.index])
    return next((slot.asked for slot in earlier if slot.asked), frozenset())


def _additions_only(
    draft: Draft, entry: DraftCell, slot: MasterCell, piece: SubmittedCell, added: list[Statement]
) -> list[DraftCell]:
    """Whatever the teacher's cell defines stays as the teacher has it now."""
    defined = slot.code.binds - slot.code.imports
    is_whole = set(slot.code.keys) <= set(piece.code.keys)
    kept = [s for s in added if not (s.binds | s.changes) & defined and (s.binds or is_whole)]
    overruled = union(s.binds | s.changes for s in added) & defined
    if at_stake := sorted(overruled & _marked_names(draft, slot)):
        draft.note("ran_units_value", cell=slot.name, names=at_stake, review=True)
    elif slot.is_locked:
        draft.note("code_restored_with_theirs" if kept else "code_restored", cell=slot.name)
    return _around(entry, slot, piece, kept)


def _in_unlocked(
    draft: Draft, entry: DraftCell, slot: MasterCell, piece: SubmittedCell, added: list[Statement]
) -> list[DraftCell]:
    """Their version has the last word, as it had for them. The original backs it if it fails."""
    defined = slot.code.binds - slot.code.imports
    altering = [s for s in added if (s.binds | s.changes) & defined]
    if not altering:
        return _around(entry, slot, piece, added)
    statements = piece.code.statements
    redone = statements[statements.index(altering[0]) :]
    if at_stake := sorted(_affected(altering, redone) & _marked_names(draft, slot)):
        draft.note("ran_their_value", cell=slot.name, names=at_stake, review=True)
    if not slot.code.is_repeatable(draft.modules):
        entry.text = piece.code_text
        return [entry]
    return _around(entry, slot, piece, [s for s in statements if s in added or s in redone], redone)


def _around(
    entry: DraftCell,
    slot: MasterCell,
    piece: SubmittedCell,
    kept: list[Statement],
    last: tuple[Statement, ...] = (),
) -> list[DraftCell]:
    """Keep their lines apart, so that one that fails does not stop the teacher's."""
    first = next((s.lines.start for s in piece.code.statements if s not in kept), 0)
    before = [s for s in kept if s.lines.start < first and s not in last]
    after = [s for s in kept if s not in before]
    return [*_extra(slot, join(before)), entry, *_extra(slot, join(after))]


def _affected(seeds: list[Statement], statements: tuple[Statement, ...]) -> Names:
    names = union(s.binds | s.changes for s in seeds)
    for statement in statements:
        if (statement.reads | statement.defers) & names:
            names |= statement.binds
    return names


def _marked_names(draft: Draft, slot: MasterCell) -> Names:
    """The names that, as this cell leaves them, reach an answer or a test."""
    names: Names = frozenset()
    for later in reversed(draft.slots[slot.index + 1 :]):
        if later.kind == "code":
            code = read_code(later.model)
            matters = later.is_answer or later.is_test or code.binds & names
            names -= code.binds
            if matters:
                names |= code.free
    return names
