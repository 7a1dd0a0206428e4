"""Logs each change to a mark by comparing with what was last seen, so formgrader's count too."""

from dataclasses import asdict
from typing import Any

from nbgrader.api import Gradebook

from course.base.facts import Facts
from course.base.log import Entry, read_entries, write_entry
from course.base.notes import Note
from course.base.records import Record, read_records
from course.base.rules import Rules
from course.gradebook.marks import Marks, read_marks, total_of
from course.people.listing import read_teams

Seen = dict[str, Any]


def log_changes(
    gradebook: Gradebook, unit: str, student: str | None = None, because: Note | None = None
) -> None:
    """`because` heads each entry and, with a student, is logged even if nothing has changed.

    The caller commits.
    """
    marks, records = read_marks(gradebook, unit, student), read_records(gradebook, unit, student)
    facts = Facts(gradebook, "seen", unit)
    seen = {student: facts.get(student)} if student else facts.by_student()
    for who in sorted(marks.keys() | records.keys() | seen.keys()):
        before, now = seen.get(who) or _seen({}, None), _seen(marks.get(who, {}), records.get(who))
        why = _differences(before, now) if before != now else []
        if why or (because and student):
            why = [because, *why] if because else why
            write_entry(gradebook, unit, who, *why, before=before["score"], after=now["score"])
        if now != before:
            facts.set(now, who)


def log_of(gradebook: Gradebook, student: str) -> list[Entry]:
    """Their own entries, their teams', and those that concern everyone."""
    teams = {unit: team for (unit, who), team in read_teams(gradebook).items() if who == student}
    entries = read_entries(gradebook, ["", student, *teams.values()])
    return [entry for entry in entries if entry.student in ("", student, teams.get(entry.unit))]


def log_rules(gradebook: Gradebook, rules: Rules) -> None:
    """Log each setting that differs from when it was last seen. The caller commits."""
    facts = Facts(gradebook, "seen")
    before, now = facts.get() or _flat(Rules()), _flat(rules)
    for key in sorted(k for k in before.keys() | now.keys() if before.get(k, 1) != now.get(k, 1)):
        kind, _, part = key.partition(":")
        name = Note("weight_of", part=part) if part else Note(kind)
        old, new = (shown(values.get(key, 1.0)) for values in (before, now))
        write_entry(gradebook, "", "", Note("rule_changed", rule=name, before=old, now=new))
    if before != now:
        facts.set(now)


def _flat(rules: Rules) -> dict[str, Any]:
    weights = {f"weight:{part}": weight for part, weight in rules.weights.items()}
    own = {"percent_per_day": rules.percent_per_day, "counts": rules.counts, "cap": rules.cap}
    return own | weights


def shown(value: float | str | None) -> Note:
    """A mark, the lack of one, or a setting's value, as a detail of another note."""
    if isinstance(value, str):
        return Note(value)
    return Note("no_mark") if value is None else Note("number", value=value)


def _seen(marks: Marks, record: Record | None) -> Seen:
    return {
        "score": total_of(marks) if marks else None,
        "inputs": asdict(record.inputs) if record else {},
        "unreadable": bool(record and record.unreadable),
        "penalty": sum(notebook.penalty for notebook in marks.values()),
        "cells": {
            f"{name}/{cell}": [mark.auto, mark.manual, mark.extra, mark.left_out]
            for name, notebook in marks.items()
            for cell, mark in notebook.grades.items()
        },
    }


def _differences(before: Seen, now: Seen) -> list[Note]:
    is_new = {key: now["inputs"].get(key) != before["inputs"].get(key) for key in now["inputs"]}
    if now["unreadable"]:
        return [Note("found_unreadable")] * (is_new["submission"] or not before["unreadable"])
    if before["score"] is None:
        return [Note("first_graded")] * (now["score"] is not None)
    why, automatic = [], []
    for key in dict.fromkeys([*before["cells"], *now["cells"]]):
        old, new = (seen["cells"].get(key, [None, None, 0, ""]) for seen in (before, now))
        if old == new:
            continue
        changes = [
            {"before": shown(a), "now": shown(b)} for a, b in zip(old[:3], new, strict=False)
        ]
        cell = key.partition("/")[2]
        automatic += [Note("went", cell=cell, **changes[0])] * (old[0] != new[0])
        why += [Note("marked_by_hand", cell=cell, **changes[1])] * (old[1] != new[1])
        why += [Note("extra_credit", cell=cell, **changes[2])] * (old[2] != new[2])
        why += [Note(new[3] or "counts_again", cell=cell)] * (old[3] != new[3])
    causes = [Note("new_work")] * is_new.get("submission", False)
    if automatic:
        causes = causes or [Note("unit_edited" if is_new.get("unit") else "regraded")]
    if before["penalty"] != now["penalty"]:
        why.append(Note("penalty_changed", before=before["penalty"], now=now["penalty"]))
    return causes + automatic + why
