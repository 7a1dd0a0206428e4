"""Whom a unit or a column of marks counts for."""

from collections.abc import Collection
from enum import Enum

from course.marks.result.in_force import InForce
from course.marks.result.people import People, Person
from course.people.names import plain


class Counts(Enum):
    YES = "yes"
    NO = "no"
    UNSURE = "unsure"  # It counts, and is provisional until the teacher says.


class Audience:
    """The groups that the teacher named; else those whom its lists or its due dates are for."""

    def __init__(
        self, part: str, listed: Collection[str], people: People, in_force: InForce
    ) -> None:
        named = in_force.groups_set.get(part)
        self._named = None if named is None else set(map(plain, named))
        self._listed, self._dated = listed, in_force.due_dates[part].keys()
        # Not their groups of today, or moving one student would change their classmates' marks.
        self._groups = {plain(people[id].first_group) for id in listed}

    def excludes(self, person: Person) -> bool:
        """Whether the teacher has left their group out, so that not even their work counts."""
        return bool(self._named and person.group and plain(person.group) not in self._named)

    def without_work(self, person: Person) -> Counts:
        """Whether it counts for someone who has neither work nor a mark in it."""
        group = plain(person.group)
        if self._named is not None:
            if self.excludes(person):
                return Counts.NO
            return Counts.YES if group or not self._named else Counts.UNSURE
        if person.id in self._listed:
            return Counts.YES
        if self._listed:
            is_of_another_group = group and not self._groups & {group, ""}
            return Counts.NO if is_of_another_group and group not in self._dated else Counts.UNSURE
        if group and group in self._dated:
            return Counts.YES
        if self._dated and "" not in self._dated:
            return Counts.NO if group else Counts.UNSURE
        return Counts.YES
