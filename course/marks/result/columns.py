"""Marks from elsewhere, such as an exam's, as parts of the final mark."""

from collections import defaultdict
from dataclasses import dataclass, field

from course.base.notes import Note
from course.base.numbers import rounded
from course.marks.decisions import ColumnRemoval
from course.marks.facts import OutsideMark
from course.marks.result import Results
from course.marks.result.audience import Audience
from course.marks.result.people import Person
from course.people.names import plain


@dataclass(slots=True)
class Part:
    """What a unit or a column brings to one person's final mark."""

    mark: float | None = None  # Out of 10. None counts as 0.
    provisional: bool = False
    counts: bool = True
    notes: list[Note] = field(default_factory=list)


class Column:
    def __init__(self, results: Results, name: str, rows: list[OutsideMark]) -> None:
        self._results, self.name, self._first_import = results, name, rows[0].import_id
        self.last_import = rows[-1].import_id
        self._rows: dict[str, dict[str, OutsideMark]] = defaultdict(dict)  # By person, then by id.
        for row in rows:
            if person := results.people.get(row.person):
                self._rows[person.id][row.person] = row
        self._audience = Audience(name, self._rows, results.people, results.in_force)
        listed = [results.people[id] for id in self._rows]
        self._groups = {plain(person.first_group or person.group) for person in listed}

    def last_import_for(self, person: Person) -> int:
        """The last table that gave them a mark, or else the column's first."""
        rows = self._rows.get(person.id, {}).values()
        return max((row.import_id for row in rows), default=self._first_import)

    def has_row_for(self, person: Person) -> bool:
        return person.id in self._rows

    def part_of(self, person: Person) -> Part:
        place, in_force = (self.name, person.id), self._results.in_force
        if (exemption := in_force.exemptions.get(place)) and exemption.is_exempt:
            return Part(counts=False, notes=[Note("exempt", reason=exemption.reason)])
        if self._audience.excludes(person):
            return Part(counts=False, notes=[Note("not_set", group=person.group)])
        return self.mark_of(person)

    def mark_of(self, person: Person) -> Part:
        """Whether or not the column counts for them. An override gives way to a later table."""
        override = self._results.in_force.overrides.get((self.name, person.id))
        if override and override.mark is not None:
            note = Note("mark_fixed", mark=rounded(override.mark), reason=override.reason)
            if override.last_import >= self.last_import_for(person):
                return Part(override.mark, notes=[note])
        return self.mark_in_tables(person)

    def mark_in_tables(self, person: Person) -> Part:
        rows = list(self._rows.get(person.id, {}).values())
        marks = {row.mark for row in rows if row.mark is not None}
        part = Part(max(marks, default=None))
        if len(marks) > 1:  # Two people with a mark each were merged.
            part.notes.append(Note("several_marks", marks=[f"{m:g}" for m in sorted(marks)]))
        if any(row.is_pending for row in rows):
            part.notes.append(Note("attempt_pending"))
        if not rows and self._results.in_force.groups_set.get(self.name) is None:
            if person.group and plain(person.group) not in self._groups:
                part.notes.append(Note("column_may_not_be_set", group=person.group))
            elif person.first_import > self.last_import:
                part.notes.append(Note("enrolled_after_column"))
        part.provisional = bool(part.notes)
        return part


def columns_of(results: Results) -> dict[str, Column]:
    removed = {one.sitting: one.last_import for one in results.record[ColumnRemoval]}
    rows: dict[str, list[OutsideMark]] = defaultdict(list)
    for row in results.record[OutsideMark]:
        if row.import_id > removed.get(row.column, -1):
            rows[row.column].append(row)
    return {name: Column(results, name, rows[name]) for name in sorted(rows)}
