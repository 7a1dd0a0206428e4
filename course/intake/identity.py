"""One id for each person across units, and never one id for two people."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass

from course.intake.records import Sender

_UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.I)


@dataclass(frozen=True)
class Known:
    """A submission that the course already has."""

    id: str
    unit: str
    sender: Sender | None

    @property
    def name(self) -> str:
        return self.sender.name if self.sender else self.id


def safe_name(name: str, longest: int = 200) -> str:
    """A file name that every system accepts. `longest` is in bytes."""
    name = _UNSAFE.sub("_", name).rstrip(" .") or "_"
    if len(encoded := name.encode()) > longest:
        name = (encoded[: longest - 20] + encoded[-20:]).decode(errors="ignore")
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name


def fold(name: str) -> str:
    """Equal for names that are one file on macOS or Windows."""
    return unicodedata.normalize("NFC", name).casefold()


def assign_ids(
    senders: list[Sender], unit: str, known: list[Known]
) -> tuple[dict[Sender, str], list[str]]:
    by_name: dict[str, list[Known]] = defaultdict(list)
    for earlier in known:
        by_name[fold(earlier.name)].append(earlier)
    bearers = Counter(fold(sender.name) for sender in senders)
    ids: dict[Sender, str] = {}
    for sender in senders:
        same = (k.id for k in by_name[fold(sender.name)] if _is_same_account(k, sender, unit))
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
    return sender.lms != "moodle" or known.unit == unit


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


def _warnings(ids: dict[Sender, str], by_name: dict[str, list[Known]]) -> list[str]:
    groups: dict[str, list[Sender]] = defaultdict(list)
    for sender in ids:
        if sender.lms != "canvas":  # Its ids tell namesakes apart in every unit.
            groups[fold(sender.name)].append(sender)
    warnings = []
    for name, group in groups.items():
        everyone = sorted({*(ids[sender] for sender in group), *(k.id for k in by_name[name])})
        if len(everyone) > 1:
            warnings.append(
                f"More than one student may be called {group[0].name}, and the download cannot "
                f"tell who is who from one unit to the next. Kept apart as: {', '.join(everyone)}."
            )
    return warnings
