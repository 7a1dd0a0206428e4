"""What the teacher is told, as a code and its details. The files in wordings/ word each one."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

Language = Literal["en", "es"]
_LISTED = 5


@dataclass(init=False, slots=True)
class Note:
    """A detail is a text, a number, another note, or a list of those."""

    code: str
    details: dict[str, Any]
    needs_review: bool  # A guess or a doubt: the mark is not final until the teacher has looked.

    def __init__(self, code: str, /, *, review: Any = False, **details: Any) -> None:
        self.code, self.needs_review = code, bool(review)
        self.details = {
            k: sorted(v) if isinstance(v, set | frozenset) else v for k, v in details.items()
        }

    def __str__(self) -> str:
        return self.worded("en")

    def worded(self, language: Language, labels: Mapping[str, str] = {}) -> str:
        """`labels` gives what to show in place of a detail that is an id."""
        details = {key: _worded(detail, language, labels) for key, detail in self.details.items()}
        if isinstance(people := self.details.get("people"), list):  # Each needs seeing to.
            details["people"] = "; ".join(labels.get(id, id) for id in people)
        return wordings()[self.code][language == "es"].format(**details)


Phrase = str | Note


def listed(
    names: Sequence[Phrase], language: Language = "en", labels: Mapping[str, str] = {}
) -> str:
    parts = [str(_worded(name, language, labels)) for name in names[:_LISTED]]
    separator = "; " if any(", " in part for part in parts) else ", "
    are_sentences = all(isinstance(name, Note) for name in names) and all(
        p.endswith(".") for p in parts
    )
    some = (" " if are_sentences else separator).join(parts)
    more = Note("more", some=some, count=len(names) - _LISTED)
    return more.worded(language) if len(names) > _LISTED else some


def stored_note(stored: Any) -> Any:
    """Read back what `dataclasses.asdict` made of a note, or of a detail."""
    if isinstance(stored, list):
        return list(map(stored_note, stored))
    if not isinstance(stored, dict):
        return stored
    if "text" in stored:  # Format 1 kept the English sentence.
        return Note("as_written", text=stored["text"], review=stored["needs_review"])
    details = {name: stored_note(detail) for name, detail in stored["details"].items()}
    return Note(stored["code"], review=stored["needs_review"], **details)


@cache
def wordings() -> dict[str, list[str]]:
    """English and Spanish, by code."""
    files = sorted(Path(__file__).with_name("wordings").glob("*.toml"))
    return tomllib.loads("\n".join(path.read_text("utf-8") for path in files))


class _WithComma(float):
    def __format__(self, spec: str) -> str:
        return super().__format__(spec).replace(".", ",")


def _worded(detail: Any, language: Language, labels: Mapping[str, str]) -> Any:
    match detail:
        case list():
            return listed(detail, language, labels)
        case Note():
            return detail.worded(language, labels)
        case str():
            return labels.get(detail, detail)
        case float() if language == "es":
            return _WithComma(detail)
    return detail
