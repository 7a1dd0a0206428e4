"""One id for each person across units, and never one id for two people."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from course.base.notes import Note
from course.people.names import agree, fold, is_anonymous, safe_name
from course.people.sender import Sender


@dataclass(frozen=True)
class Known:
    """A submission that the course already has."""

    id: str
    unit: str
    sender: Sender | None

    @property
    def name(self) -> str:
        return self.sender.name if self.sender else self.id


def assign_ids(
    senders: list[Sender], unit: str, known: list[Known]
) -> tuple[dict[Sender, str], list[Note]]:
    by_name: dict[str, list[Known]] = defaultdict(list)
    by_participant: dict[str, list[Known]] = defaultdict(list)
    for earlier in known:
        by_name[fold(earlier.name)].append(earlier)
        if earlier.sender:
            by_participant[earlier.sender.participant].append(earlier)
    bearers = Counter(fold(sender.name) for sender in senders)
    ids: dict[Sender, str] = {}
    for sender in senders:
        likely = by_name[fold(sender.name)] + by_participant[sender.participant]
        same = (k.id for k in likely if _is_same_account(k, sender, unit))
        if (found := next(same, None)) and found not in ids.values():
            ids[sender] = found

    taken = {fold(id_) for id_ in [*(k.id for k in known), *ids.values()]}
    for sender in senders:
        if sender in ids:
            continue
        namesakes = by_name[fold(sender.name)]
        is_alone = bearers[fold(sender.name)] == 1
        is_only_one = len({k.id for k in namesakes}) == 1 and namesakes[0].id not in ids.values()
        if (
            is_alone
            and is_only_one
            and not _is_blind(sender)
            and not any(_is_other_account(k, sender, unit) for k in namesakes)
        ):
            ids[sender] = namesakes[0].id
        else:
            ids[sender] = _new_id(sender, taken, is_shared=not is_alone or bool(namesakes))
            taken.add(fold(ids[sender]))
    return ids, _warnings(ids, by_name)


def _is_same_account(known: Known, sender: Sender, unit: str) -> bool:
    earlier = known.sender
    if not earlier or (earlier.lms, earlier.participant) != (sender.lms, sender.participant):
        return False
    if sender.lms != "moodle":
        return fold(earlier.name) == fold(sender.name)
    # Between two downloads a name may be corrected, or blind marking lifted.
    return known.unit == unit and (
        fold(earlier.name) == fold(sender.name)
        or _is_blind(earlier)
        or _is_blind(sender)
        or agree(earlier.name, sender.name)
    )


def _is_blind(sender: Sender) -> bool:
    return sender.lms == "moodle" and is_anonymous(sender.name)


def _is_other_account(known: Known, sender: Sender, unit: str) -> bool:
    earlier = known.sender
    if not earlier or earlier.lms != sender.lms or earlier.participant == sender.participant:
        return False
    return sender.lms == "canvas" or (sender.lms == "moodle" and known.unit == unit)


def _new_id(sender: Sender, taken: set[str], *, is_shared: bool) -> str:
    base = safe_name(sender.name.lstrip(". "), 120)
    if is_shared and sender.lms != "plain":
        base = f"{base} ({sender.participant[:20]})"
    candidate, number = base, 1
    while fold(candidate) in taken:
        number += 1
        candidate = f"{base} ({number})"
    return candidate


def _warnings(ids: dict[Sender, str], by_name: dict[str, list[Known]]) -> list[Note]:
    groups: dict[str, list[Sender]] = defaultdict(list)
    for sender in ids:
        # Canvas's ids tell namesakes apart in every unit.
        if sender.lms != "canvas" and not _is_blind(sender):
            groups[fold(sender.name)].append(sender)
    warnings = []
    if any(map(_is_blind, ids)):
        warnings.append(Note("marking_is_blind"))
    for name, group in groups.items():
        everyone = sorted({*(ids[sender] for sender in group), *(k.id for k in by_name[name])})
        if len(everyone) > 1:
            warnings.append(Note("namesakes", name=group[0].name, ids=", ".join(everyone)))
    return warnings
