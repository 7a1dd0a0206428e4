"""The teacher's rules for late work, resits, weights and dates, in course.toml."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from course.base.atomic import write_file
from course.base.dates import zone_called
from course.base.errors import CourseError
from course.base.notes import Note
from course.base.numbers import read_number
from course.base.tables import text_of

RULES_FILE = "course.toml"
DEFAULTS = """\
# This course's rules. The desk's Ajustes page rewrites this file, and keeps your comments.

[late]
percent_per_day = 0  # Of the unit's maximum, for each day begun. With 0, lateness is only noted.

[resits]
counts = "best"  # Which attempt counts: "best" or "last".
cap = 10  # The most that a resit can earn, out of 10.

[dates]
# Without it, the time zone of the computer that first read a date for this course.
# timezone = "Europe/Madrid"

[weights]
# A unit that has been graded, or a column from `course marks`, weighs 1 unless it is named here.
# "01_matriz_confusion" = 2
"""
_LARGEST = {"late.percent_per_day": 100, "resits.cap": 10}
LARGEST_WEIGHT = 1000


@dataclass(frozen=True)
class Rules:
    percent_per_day: float = 0.0
    counts: str = "best"
    cap: float = 10.0
    weights: dict[str, float] = field(default_factory=dict)
    timezone: str = ""


def read_rules(root: Path) -> Rules:
    return _rules_in(_text(root))


def write_rules(root: Path, changes: Mapping[str, Mapping[str, Any]]) -> None:
    """Set these values, by section and key, if the result is sound. Weights are replaced whole."""
    document = _document(_text(root))
    for section, values in changes.items():
        table = document.setdefault(section, tomlkit.table())
        for stale in set(table) - set(values) if section == "weights" else ():
            del table[stale]
        for key, value in values.items():
            checked = _value(f"{section}.{key}", value)
            table[key] = int(checked) if checked in range(LARGEST_WEIGHT + 1) else checked
    _checked(document.unwrap())
    write_file(root / RULES_FILE, tomlkit.dumps(document).encode())


def _text(root: Path) -> str:
    return text_of(path) if (path := root / RULES_FILE).is_file() else DEFAULTS


@lru_cache(maxsize=1)
def _rules_in(text: str) -> Rules:
    return _checked(_document(text).unwrap())


def _document(text: str) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(text)
    except TOMLKitError as error:
        lines, at = text.splitlines(), getattr(error, "line", 0)
        where = lines[at - 1][:100] if 0 < at <= len(lines) else str(error)
        raise CourseError(Note("rules_unreadable", file=RULES_FILE, where=where)) from error


def _checked(sections: dict[str, Any]) -> Rules:
    rules: dict[str, Any] = {"weights": {}}
    for title, table in sections.items():
        if not isinstance(table, dict):
            raise CourseError(Note("rule_unknown", file=RULES_FILE, setting=title))
        for key, value in table.items():
            if title.lower() == "weights":
                rules["weights"][key] = _value(f"weights.{key}", value)
            else:
                rules[key.lower()] = _value(f"{title}.{key}".lower(), value)
    return Rules(**rules)


def _value(setting: str, typed: object) -> Any:
    if setting == "resits.counts":
        if (choice := str(typed).strip().lower()) in ("best", "last"):
            return choice
        raise CourseError(Note("rule_not_a_choice", file=RULES_FILE, typed=str(typed)))
    if setting == "dates.timezone":
        zone_called(name := str(typed).strip())
        return name
    largest = LARGEST_WEIGHT if setting.startswith("weights.") else _LARGEST.get(setting)
    if largest is None:
        raise CourseError(Note("rule_unknown", file=RULES_FILE, setting=setting))
    number = read_number(str(typed).rstrip("% "))
    if number is None or number > largest:
        wrong = {"setting": setting, "typed": str(typed), "largest": largest}
        raise CourseError(Note("rule_not_a_number", file=RULES_FILE, **wrong))
    return number
