"""Answers that were written somewhere other than their own cell."""

import re

from course.rebuild.code import Names, join, union
from course.rebuild.draft import Draft, Entry, listed
from course.rebuild.slots import Slot
from course.rebuild.text import as_code, as_prose, is_prose, label

_ESSAY = 20  # Words. Anything shorter, far from the question, is taken for a jotting.


def gather_strays(draft: Draft) -> None:
    for entry, slot in draft.answers():
        if slot.asked:
            _by_name(draft, entry, slot)
            _note_later_versions(draft, entry, slot)
    for entry, slot in draft.answers():
        if not entry.is_students and (not slot.asked or slot in draft.missing):
            _by_place(draft, entry, slot)
    for entry, slot in draft.answers():
        if not entry.is_students and slot.kind != "code":
            _note_distant_prose(draft, slot)


def _solved(entry: Entry, slot: Slot) -> Names:
    """Which of the names that the exercise asks for this cell really defines."""
    if not entry.is_students:
        return frozenset()
    if entry.kind != "code":
        code = Entry("code", as_code(entry.text or "")).code
    else:
        code = entry.code
        if not code.parses:
            return code.binds & slot.asked
    real = [s for s in code.statements if not s.is_hollow and s.key not in slot.code.keys]
    return union(s.binds for s in real) & slot.asked


def _surroundings(draft: Draft, entry: Entry) -> tuple[list[Entry], list[Entry], list[Entry]]:
    """An exercise's extra cells: above its answer, from there to its first test, and below."""
    at = draft.entries.index(entry)
    above: list[Entry] = []
    for other in reversed(draft.entries[:at]):
        if other.slot and (other.slot.is_answer or other.slot.is_test):
            break
        if not other.slot:
            above.insert(0, other)
    in_time: list[Entry] = []
    late: list[Entry] = []
    tested = False
    for other in draft.entries[at + 1 :]:
        if not other.slot:
            (late if tested or other.is_spare else in_time).append(other)
        elif other.slot.is_answer and other.kind == "code":
            break
        else:
            tested = tested or other.slot.is_test
    return above, in_time, late


def _by_name(draft: Draft, entry: Entry, slot: Slot) -> None:
    wanted = slot.asked - _solved(entry, slot)
    if not wanted:
        return
    above, in_time, late = _surroundings(draft, entry)
    near = above + in_time + late
    # A cell between two exercises that ask for the same name is the next one's if it touches it.
    near = [e for e in near if e not in late or not _leads_to_rival(draft, e, slot)]
    offers = {
        other: names
        for other in draft.entries
        if other is not entry
        and (names := _solved(other, slot) & wanted & (slot.asked if other in near else slot.own))
    }
    best = {
        name: max(
            reversed([other for other, names in offers.items() if name in names]),
            key=lambda other: (other.kind == "code", other.code.parses, not other.slot),
        )
        for name in union(offers.values())
    }
    sources = [other for other in offers if other in best.values()]
    if not sources or (entry.is_students and all(other in in_time for other in sources)):
        return
    run_in_time = all(other in above + in_time and other.kind == "code" for other in sources)
    if entry.is_students and run_in_time and not entry.code.binds & wanted:
        return
    versions = {name: {_version(e, name) for e in offers if name in offers[e]} for name in best}
    doubtful = any(len(found) > 1 for found in versions.values())
    is_guess = doubtful or any(
        other.kind != "code" or (other not in near and not offers[other] <= other.code.definitions)
        for other in sources
    )
    draft.note(
        f"{slot.name}: took {listed(sorted(best))} from {listed([e.name for e in sources])}"
        + (", the last of several versions." if doubtful else "."),
        review=is_guess,
    )
    # Earlier versions, and the steps that lead to the last, keep their order.
    steps = [
        e for e in offers if e in sources or (e in near and e.kind == "code" and not e.is_spare)
    ]
    steps = [e for e in steps if e not in sources and e not in above] + sources
    _move_in(draft, entry, [_detach(other, offers[other]) for other in steps], sources[-1], above)


def _leads_to_rival(draft: Draft, extra: Entry, slot: Slot) -> bool:
    following = draft.slots[int(extra.below)] if extra.below < len(draft.slots) else slot
    return following is not slot and bool(following.asked & extra.code.binds) and not extra.is_spare


def _version(entry: Entry, name: str) -> object:
    return tuple(s.key for s in entry.code.making(frozenset([name]))) or entry.text


def _detach(source: Entry, names: Names) -> Entry:
    """The cell itself if it can move, or else a copy of the part that is the answer."""
    if source.kind != "code":
        source.kind, source.text = "code", as_code(source.text or "")
    if (source.slot or source.is_spare) and source.code.parses:
        return Entry("code", join(source.code.making(names)), place=source.name)
    return Entry("code", source.text, place=source.name) if source.slot else source


def _move_in(
    draft: Draft, entry: Entry, parts: list[Entry], last: Entry, above: list[Entry]
) -> None:
    for part in parts:
        part.is_spare = False
    # What they had between their answer and the stub may go on from the answer.
    followers = (
        [e for e in above[above.index(last) + 1 :] if e not in parts] if last in above else []
    )
    draft.insert(parts + followers, entry, after=True)
    if not entry.is_students or all(s.is_hollow for s in entry.code.statements):
        draft.insert(parts[:-1], entry, after=False)
        entry.text = parts[-1].text
        draft.entries.remove(parts[-1])


def _note_later_versions(draft: Draft, entry: Entry, slot: Slot) -> None:
    _, in_time, late = _surroundings(draft, entry)
    graded = [entry, *in_time]
    for other in draft.entries[draft.entries.index(entry) + 1 :]:
        if other.slot or other in graded:
            continue
        # Scratch cells reuse the names of variables all the time.
        named = (
            slot.asked if other.is_spare and other in late else slot.own & other.code.definitions
        )
        for name in sorted(named & _solved(other, slot)):
            if _version(other, name) not in {_version(e, name) for e in graded}:
                draft.note(
                    f"{slot.name}: there is another version of {name} in {other.name}, "
                    "which was not the one tested.",
                    review=True,
                )


def _by_place(draft: Draft, entry: Entry, slot: Slot) -> None:
    def fits(extra: Entry) -> bool:
        if extra.is_spare:
            return False
        if slot.kind != "code":
            return extra.kind != "code" or is_prose(extra.text or "")
        code = Entry("code", as_code(extra.text or "")).code
        if extra.kind != "code":
            return slot in draft.missing and code.parses and bool(code.binds)
        return not code.parses or not all(s.is_import or s.is_hollow for s in code.statements)

    def follows_another_answer(extra: Entry) -> bool:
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
    draft.note(f"{slot.name}: took {listed([e.name for e in near])} for the answer.", review=True)


def _cites(extra: Entry, slot: Slot) -> bool:
    """Whether it opens with the number in the answer's heading, as in `1.F: because…`."""
    number = re.search(r"\d+\.\w+", slot.lines[0]) if slot.heading else None
    opening = (extra.text or "").split(maxsplit=3)[:3]
    return bool(number and any(label(word) == label(number[0]) for word in opening))


def _note_distant_prose(draft: Draft, slot: Slot) -> None:
    essays = [
        extra.name
        for extra in draft.extras()
        if extra.kind != "code" and len((extra.text or "").split(maxsplit=_ESSAY)) > _ESSAY
    ]
    if essays:
        draft.note(f"{slot.name} is blank, but the answer may be in {listed(essays)}.", review=True)
