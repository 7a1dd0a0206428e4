"""What a stage of grading tells the teacher about a submission."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Note:
    text: str
    # A guess or a suspicion: the mark is not final until the teacher has looked.
    needs_review: bool = False


def listed(names: list[str]) -> str:
    more = f" and {len(names) - 5} more" if len(names) > 5 else ""
    return ", ".join(names[:5]) + more
