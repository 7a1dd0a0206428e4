"""Answers that were written somewhere other than their own cell."""

import re

from course.notebook.code import Names, join, read_code, union
from course.notebook.master_cells import MasterCell
from course.notebook.text import as_code, as_prose, is_prose, label
from course.rebuild.draft import Draft, DraftCell

_ESSAY = 20  # Words. Anything shorter, far from the question, is taken for a jotting.


def gather_strays(draft: Draft) -> None:
    # An open cell may be right as it was given, so nothing else replaces one that they kept.
    answers = [
        (e, slot) for e, slot in draft.answers() if not slot.is_open or slot in draft.missing
    ]
    for entry, slot in answers:
        if slot.asked:
            _by_name(draft, entry, slot)
            _note_other_versions(draft, entry, slot)
        elif slot.altered:
            _by_alteration(draft, entry, slot)
    for entry, slot in answers:
        if not entry.is_students and (not slot.asked or slot in draft.missing):
            _by_place(draft, entry, slot)
    for entry, slot in answers:
        if not entry.is_students and slot.kind != "code":
            _note_distant_prose(draft, slot)


def _solved(entry: DraftCell, slot: MasterCell) -> Names:
    if entry.text is None:
        return frozenset()
    if entry.kind == "code":
        return slot.solved_by(entry.code)
    code = read_code(as_code(entry.text))
    return slot.solved_by(code) if code.parses else frozenset()


def _surroundings(
    draft: Draft, entry: DraftCell
) -> tuple[list[DraftCell], list[DraftCell], list[DraftCell]]:
    """An exercise's extra cells: above its answer, from there to its first test, and below."""
    at = draft.entries.index(entry)
    above: list[DraftCell] = []
    for other in reversed(draft.entries[:at]):
        if other.slot and (other.slot.is_answer or other.slot.is_test):
            break
        if not other.slot:
            above.insert(0, other)
    in_time: list[DraftCell] = []
    late: list[DraftCell] = []
    tested = False
    for other in draft.entries[at + 1 :]:
        if not other.slot:
            (late if tested or other.is_spare else in_time).append(other)
        elif other.slot.is_answer and other.kind == "code":
            break
        else:
            tested = tested or other.slot.is_test
    return above, in_time, late


def _by_name(draft: Draft, entry: DraftCell, slot: MasterCell) -> None:
    wanted = slot.asked - _solved(entry, slot)
    if not wanted:
        return
    above, in_time, late = _surroundings(draft, entry)
    # Between two exercises that ask for the same name, a cell belongs to the one that it touches.
    late = [extra for extra in late if not _leads_to_rival(draft, extra, slot)]
    near = above + in_time + late
    offers = {
        other: names
        for other in draft.entries
        if other is not entry
        and (names := _solved(other, slot) & wanted & (slot.asked if other in near else slot.own))
    }
    found = union(offers.values())
    best = [_best([e for e in offers if name in offers[e]]) for name in found]
    sources = [other for other in offers if other in best]
    run_in_time = in_time if entry.code.binds & wanted else above + in_time
    if not sources or (
        entry.is_students and all(e in run_in_time and e.kind == "code" for e in sources)
    ):
        return

    several = any(len({_version(e, n) for e in offers if n in offers[e]}) > 1 for n in found)
    is_guess = several or any(
        e.kind != "code" or (e not in near and not offers[e] <= e.code.definitions) for e in sources
    )
    code, places = "took_last_version" if several else "took_names", [e.name for e in sources]
    draft.note(code, cell=slot.name, names=sorted(found), sources=places, review=is_guess)
    for twin in [e for e in offers if e not in sources and not e.slot]:
        if any(twin.text == e.text for e in sources) and twin.code.is_repeatable(draft.modules):
            twin.is_spare = True
    steps = _steps(in_time + late, sources, slot.asked - wanted, found)
    parts = [_detach(e, offers[e]) if e in sources else e for e in draft.entries if e in steps]
    # What they had between their answer and the stub may go on from the answer.
    followers = above[above.index(sources[-1]) + 1 :] if sources[-1] in above else []
    _move_in(draft, entry, parts, followers, found)


def _best(versions: list[DraftCell]) -> DraftCell:
    """The last that can run."""
    return max(reversed(versions), key=lambda e: (e.kind == "code", e.code.parses, not e.slot))


def _steps(
    below: list[DraftCell], sources: list[DraftCell], settled: Names, found: Names
) -> list[DraftCell]:
    """An answer written over several cells moves whole: all that leads to it or builds on it."""
    usable = [e for e in below if e in sources or (e.code.statements and not e.is_spare)]
    ends = [i for i, e in enumerate(usable) if e in sources or e.code.making(found)]
    leading = usable[: ends[-1] + 1] if any(e in usable for e in sources) else []
    return sources + [e for e in leading if not e.code.binds & settled]


def _leads_to_rival(draft: Draft, extra: DraftCell, slot: MasterCell) -> bool:
    following = draft.slots[int(extra.below)] if extra.below < len(draft.slots) else slot
    return following is not slot and bool(following.asked & extra.code.binds) and not extra.is_spare


def _version(entry: DraftCell, name: str) -> object:
    return tuple(s.key for s in entry.code.making(frozenset([name]))) or entry.text


def _detach(source: DraftCell, names: Names) -> DraftCell:
    """The cell itself if it can move, or else a copy of the part that is the answer."""
    if source.kind != "code":
        source.kind, source.text = "code", as_code(source.text or "")
    if (source.slot or source.is_spare) and source.code.parses:
        return DraftCell("code", join(source.code.making(names)), place=source.name)
    return DraftCell("code", source.text, place=source.name) if source.slot else source


def _move_in(
    draft: Draft, entry: DraftCell, parts: list[DraftCell], followers: list[DraftCell], found: Names
) -> None:
    for part in parts:
        part.is_spare = False
    draft.insert(parts + followers, entry, after=True)
    if not entry.is_students or all(s.is_hollow for s in entry.code.statements):
        main = next(part for part in reversed(parts) if part.code.binds & found)
        draft.insert(parts[: parts.index(main)], entry, after=False)
        entry.text, entry.run_order = main.text, main.run_order
        draft.entries.remove(main)


def _note_other_versions(draft: Draft, entry: DraftCell, slot: MasterCell) -> None:
    """A second try, written or run after the one that gets tested."""
    _, in_time, late = _surroundings(draft, entry)
    tested = [entry, *in_time]
    at = draft.entries.index(entry)
    for position, other in enumerate(draft.entries):
        is_later = position > at or other.run_order > entry.run_order > 0
        if not other.is_students or other in tested or other.kind != "code" or not is_later:
            continue
        # Scratch cells reuse the names of variables, so those count only right below the test.
        touches = other in late and draft.slots[other.above].is_test
        suspects = slot.own & other.code.definitions
        # Or alone in a cell, as a second thought on a choice is.
        if len(other.code.statements) == len(slot.own) == 1 and not other.code.inputs:
            suspects |= slot.own
        if touches and not _leads_to_rival(draft, other, slot):
            suspects |= slot.asked - other.code.inputs
        solved = suspects & _solved(other, slot)
        if names := [
            n for n in solved if all(_version(other, n) != _version(e, n) for e in tested)
        ]:
            draft.note(
                "untested_version",
                cell=slot.name,
                names=sorted(names),
                source=other.name,
                review=True,
            )


def _by_alteration(draft: Draft, entry: DraftCell, slot: MasterCell) -> None:
    """An answer that defines no name is known by what it changes."""

    def alters(extra: DraftCell) -> bool:
        code = read_code(as_code(extra.text or ""))
        return code.parses and bool((code.writes | code.binds & code.inputs) & slot.altered)

    def belongs_to_another(extra: DraftCell) -> bool:
        """Such as a later exercise on the same table."""
        return any(
            other is not slot
            and (other.altered | other.asked) & slot.altered
            and (extra.above < other.index <= extra.below or extra.above == other.index)
            for other in draft.slots
        )

    at = draft.entries.index(entry)
    above, in_time, late = _surroundings(draft, entry)
    found = [e for e in draft.extras() if alters(e) and not belongs_to_another(e)]
    if entry.is_students:
        tested = [entry.code.keys, *(e.code.keys for e in in_time)]
        retries = [e for e in late if e in found and e.code.keys not in tested]
        if names := [e.name for e in retries if draft.slots[e.above].is_test or e.is_spare]:
            draft.note("version_below_test", cell=slot.name, sources=names, review=True)
        return
    beside = [e for e in found if e in in_time or (e in above and e.below >= slot.index)]
    near = beside or [e for e in found if e in late]
    if not near:
        if distant := [e.name for e in found if draft.entries.index(e) > at]:
            draft.note("answer_elsewhere", cell=slot.name, sources=distant, review=True)
        return
    is_guess = len(near) > 1 or near[0].kind != "code" or not beside
    draft.note("took_cells", cell=slot.name, sources=[e.name for e in near], review=is_guess)
    for extra in near:
        extra.kind, extra.text, extra.is_spare = "code", as_code(extra.text or ""), False
    # The last takes the stub's place, unless cells that lead up to it must run first.
    last = near[-1]
    leading = in_time[: in_time.index(last)] if last in in_time else []
    draft.insert(leading if beside else near[:-1], entry, after=False)
    if last in above:
        draft.insert(above[above.index(last) + 1 :], entry, after=True)
    entry.text, entry.run_order = last.text, last.run_order
    draft.entries.remove(last)


def _by_place(draft: Draft, entry: DraftCell, slot: MasterCell) -> None:
    def fits(extra: DraftCell) -> bool:
        if extra.is_spare:
            return False
        if slot.kind != "code":
            return extra.kind != "code" or is_prose(extra.text or "")
        code = read_code(as_code(extra.text or ""))
        if extra.kind != "code":
            return slot in draft.missing and code.parses and bool(code.binds)
        return not code.parses or not all(s.is_import or s.is_hollow for s in code.statements)

    def follows_another_answer(extra: DraftCell) -> bool:
        return extra.above >= 0 and draft.slots[extra.above].is_answer

    extras = [extra for extra in draft.extras() if fits(extra)]
    if slot in draft.missing:
        near = [e for e in extras if e.above < slot.index < e.below]
        near = near or [e for e in extras if e.above == slot.index - 1]
        waiting = [s for s in draft.missing if near and slot.index < s.index < near[0].below]
        if any(s.is_answer and s.kind == slot.kind for s in waiting):
            near = near[:1]
    else:
        near = [
            e
            for e in extras
            if e.above == slot.index or (e.below == slot.index and not follows_another_answer(e))
        ]
    if slot.kind != "code":
        numbered = [e for e in extras if _cites(e, slot)]
        near = [e for e in extras if e in near or e in numbered]
    if not near:
        return
    convert = as_code if slot.kind == "code" else as_prose
    entry.text = "\n\n".join(
        (e.text or "") if (e.kind == "code") == (slot.kind == "code") else convert(e.text or "")
        for e in near
    )
    for extra in near:
        entry.pictures |= extra.pictures
        draft.entries.remove(extra)
    draft.note("took_cells", cell=slot.name, sources=[e.name for e in near], review=True)


def _cites(extra: DraftCell, slot: MasterCell) -> bool:
    """Whether it opens with the number in the answer's heading, as in `1.F: because…`."""
    number = re.search(r"\d+\.\w+", slot.lines[0]) if slot.heading else None
    opening = (extra.text or "").split(maxsplit=3)[:3]
    return bool(number and any(label(word) == label(number[0]) for word in opening))


def _note_distant_prose(draft: Draft, slot: MasterCell) -> None:
    essays = [
        extra.name
        for extra in draft.extras()
        if extra.kind != "code" and len((extra.text or "").split(maxsplit=_ESSAY)) > _ESSAY
    ]
    if essays:
        draft.note("answer_elsewhere", cell=slot.name, sources=essays, review=True)
