"""What a stage of grading tells the teacher about a submission."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Note:
    text: str
    # A guess or a suspicion: the mark is not final until the teacher has looked.
    needs_review: bool = False
