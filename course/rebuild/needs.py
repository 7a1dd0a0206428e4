"""Bring forward what an answer uses but the notebook defines further down.

It worked for the student, who ran the cells in another order.
"""

import builtins

from course.base.notes import Note
from course.notebook.code import Statement, join, read_code, union
from course.notebook.master_cells import MasterCell
from course.rebuild.draft import Draft, DraftCell

_BUILT_IN = frozenset(dir(builtins)) | {"display", "get_ipython"}
_LONGEST_CHAIN = 200  # Cells that one answer leans on.


def meet_needs(draft: Draft) -> None:
    for answer, slot in draft.answers():
        if not answer.is_students:
            continue
        _restore_given(draft, answer, slot)
        waiting = [answer, *_continuation(draft, answer)]
        seen: set[DraftCell] = set()
        while waiting and len(seen) < _LONGEST_CHAIN:
            entry = waiting.pop(0)
            if entry not in seen:
                seen.add(entry)
                waiting += _meet(draft, entry, answer)


def _restore_given(draft: Draft, answer: DraftCell, slot: MasterCell) -> None:
    """The working code in a stub, where the answer was written without it."""
    gaps = [
        n
        for n, line in enumerate(slot.released.source.split("\n"))
        if line.strip() in slot.placeholder
    ]
    given = [s for s in slot.code.statements if s.binds and not any(n in s.lines for n in gaps)]
    if not given or not answer.code.parses:
        return
    in_time = [e for e in draft.entries[: _deadline(draft, answer)] if not e.is_spare]
    bound = answer.code.binds | union(e.code.imports if e.slot else e.code.binds for e in in_time)
    lacking = [s for s in given if not s.binds & bound]
    later = (
        read_code(other.cell.source)
        for other in draft.slots[slot.index + 1 :]
        if other.kind == "code"
    )
    if not lacking or not union(s.binds for s in lacking) & union(
        c.uses for c in [answer.code, *later]
    ):
        return
    first = [s for s in lacking if not gaps or s.lines.start < gaps[0] or s.is_definition]
    last = [s for s in lacking if s not in first]
    end = [answer, *_continuation(draft, answer)][-1]
    for statements, beside, after in ((first, answer, False), (last, end, True)):
        if statements:
            draft.insert(
                [DraftCell("code", join(statements), place=slot.name)], beside, after=after
            )
    draft.note("given_code_put_back", cell=slot.name)


def _continuation(draft: Draft, answer: DraftCell) -> list[DraftCell]:
    """The extra cells, before its test, that define part of the answer."""
    asked = answer.slot.asked if answer.slot else frozenset()
    following = draft.entries[draft.entries.index(answer) : _deadline(draft, answer)]
    return [e for e in following if not e.slot and not e.is_spare and e.code.binds & asked]


def _deadline(draft: Draft, answer: DraftCell) -> int:
    later = range(draft.entries.index(answer), len(draft.entries))
    tests = (i for i in later if (slot := draft.entries[i].slot) and slot.is_test)
    return next(tests, len(draft.entries))


def _meet(draft: Draft, entry: DraftCell, answer: DraftCell) -> list[DraftCell]:
    """Returns the extra cells that this one leans on, whose own needs come next."""
    code = entry.code
    inputs = code.inputs
    leaned_on = []
    for name in sorted(code.free - _BUILT_IN):
        due = draft.entries.index(entry) if name in inputs else _deadline(draft, answer)
        makers = [e for e in draft.entries[:due] if name in e.code.binds and not e.is_spare]
        if makers:
            leaned_on += [e for e in makers[-1:] if not e.slot]
        elif brought := _bring(draft, name, entry, answer) or _bring_star(draft, entry, answer):
            leaned_on.append(brought)
    return leaned_on


def _bring_star(draft: Draft, entry: DraftCell, answer: DraftCell) -> DraftCell | None:
    earlier = draft.entries[: draft.entries.index(entry) + 1]
    if any("*" in e.code.binds and not e.is_spare for e in earlier):
        return None
    return _bring(draft, "*", entry, answer)


def _bring(draft: Draft, name: str, entry: DraftCell, answer: DraftCell) -> DraftCell | None:
    offers = {
        other: statements
        for other in draft.entries
        if other is not entry and name in other.code.binds and (statements := _offer(other, name))
    }
    if not offers:
        return None
    source, statements = next(iter(offers.items()))
    is_guess = len({tuple(s.key for s in offer) for offer in offers.values()}) > 1 or bool(
        source.slot and not all(s.is_definition or s.is_import for s in statements)
    )
    brought = DraftCell("code", join(statements), place=source.name)
    builds_on_entry = union(s.reads for s in statements) & entry.code.binds
    draft.insert([brought], entry, after=bool(builds_on_entry) and name not in entry.code.inputs)
    what = Note("the_imports") if name == "*" else name
    draft.note("brought_forward", cell=answer.name, name=what, source=source.name, review=is_guess)
    return brought


def _offer(entry: DraftCell, name: str) -> list[Statement]:
    statements = entry.code.making(frozenset([name]))
    imports = [s for s in statements if s.is_import]
    if entry.is_students:
        return imports or statements
    # Later parts of the lesson may give the answer away, so only their imports are lent.
    return imports if entry.slot and not entry.slot.is_test else []
