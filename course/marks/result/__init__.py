"""The one function of the record that gives every result. It touches no database, file or clock."""

from collections import defaultdict
from copy import copy
from datetime import datetime
from functools import cached_property

from course.base.fingerprint import digest
from course.base.folder import RESIT
from course.base.notes import Note
from course.base.numbers import rounded
from course.marks.decisions import Override
from course.marks.facts import GradingRun, Work
from course.marks.record import Place, Record
from course.marks.result.audience import Audience, Counts
from course.marks.result.in_force import InForce
from course.marks.result.lateness import deadline
from course.marks.result.people import People, Person
from course.marks.result.resits import that_counts
from course.marks.result.unit_result import UnitResult, doubt_key
from course.marks.result.works import Works


class Results:
    """Each unit is worked out when it is first asked for."""

    def __init__(self, record: Record) -> None:
        self.record, self.people = record, People(record)
        self.in_force = InForce(record, self.people)
        self.works = Works(record, self.people, self.in_force)
        self._of_works: dict[str, dict[str, UnitResult]] = {}
        self._attempts: dict[str, dict[str, UnitResult]] = {}
        self._counting: dict[str, dict[str, UnitResult]] = {}

    def of_unit(self, unit: str) -> dict[str, UnitResult]:
        """By person, the mark that counts: their own, their team's or their resit's."""
        if unit not in self._counting:
            results = dict(self.of_sitting(unit))
            for id, resit in self.of_sitting(unit + RESIT).items():
                if results[id].status != "exempt" and resit.counts:
                    results[id] = that_counts(results[id], resit, self.record.rules)
            self._counting[unit] = results
        return self._counting[unit]

    def of_sitting(self, sitting: str) -> dict[str, UnitResult]:
        """By person: for the whole class or, in a resit, for those who sat it."""
        if sitting not in self._attempts:
            self._attempts[sitting] = self._attempts_at(sitting)
        return self._attempts[sitting]

    def of_works(self, sitting: str) -> dict[str, UnitResult]:
        """By folder, what each piece of work earned."""
        if sitting not in self._of_works:
            works = self._works_by_sitting[sitting]
            self._of_works[sitting] = {work.folder: self.works.result_of(work) for work in works}
        return self._of_works[sitting]

    def of_folder(self, sitting: str, folder: str) -> UnitResult:
        """The result that its feedback shows: its owners', if they all have the same."""
        attempts = [self.of_sitting(sitting)[id] for id in self.people.owners[sitting, folder]]
        own = [result for result in attempts if result.folder == folder and result.counts]
        if len(own) == len(attempts) and len({result.score for result in own}) == 1:
            return own[0]
        return self.of_works(sitting)[folder]

    def hand_ins(self, sitting: str) -> list[UnitResult]:
        """The results of all who have anything to show, with a team's only once."""
        found: dict[object, UnitResult] = {}
        for result in self.of_sitting(sitting).values():
            if result.counts and result.status != "missing":
                is_shared = result.team and not result.override
                found.setdefault((result.folder, result.seen) if is_shared else id(result), result)
        return list(found.values())

    def has_begun(self, unit: str) -> bool:
        """Whether anyone has handed it in."""
        return unit in self._begun or unit + RESIT in self._begun

    def audience_of(self, unit: str) -> Audience:
        return Audience(unit, self._listed[unit], self.people, self.in_force)

    def is_past_due(self, unit: str, person: str) -> bool:
        due, extension = self.in_force.due(unit, person), self.in_force.extension(unit, person)
        return bool(due and deadline(due, extension, self.record.zone) <= self.record.now)

    def changed_since_sent(self, unit: str) -> dict[str, float]:
        """Those whose mark is no longer the one exported to Moodle, with that one."""
        sent = {id: self.in_force.sent.get((unit, id)) for id in self.of_unit(unit)}
        return {
            id: one.mark
            for id, one in sent.items()
            if one and one.mark is not None and one.mark != self.of_unit(unit)[id].mark
        }

    def feedback_changed_since_sent(self, sitting: str) -> list[str]:
        """Those whose feedback no longer says what it said when it went to Moodle."""
        return [
            id
            for id, attempt in self.of_sitting(sitting).items()
            if (sent := self.in_force.sent_from(sitting, id))
            and sent.attempt == sitting
            and sent.feedback not in ("", self.feedback_version(attempt))
        ]

    def feedback_version(self, attempt: UnitResult) -> str:
        """A digest of the work and of all that the teacher has said of it, whatever its page."""
        given = self.in_force.manual_marks.get((attempt.sitting, attempt.folder), {}).values()
        said = sorted(
            (one.cell, one.score, one.extra, one.ticks, one.comment)
            for one in given
            if one.score is not None or one.extra or one.comment
        )
        why = [(note.code, repr(note.details)) for note in attempt.adjustments]
        return digest(attempt.work, said, why)[:16]

    def _attempts_at(self, sitting: str) -> dict[str, UnitResult]:
        unit, results = sitting.removesuffix(RESIT), {}
        audience = self.audience_of(unit)
        for id, person in self.people.persons.items():
            place = sitting, id
            is_absent = not (
                place in self.people.works
                or place in self.people.statuses
                or place in self.in_force.overrides
            )
            if sitting != unit and is_absent:
                continue
            result = self._own_work(sitting, person)
            self._doubt_change_of_team(result, place)
            result = self._overridden(result, place)
            if result.status == "missing" and sitting != unit:
                continue
            exemption = self.in_force.exemptions.get((unit, id))
            if exemption and exemption.is_exempt:
                result = _left_out(result, Note("exempt", reason=exemption.reason))
            elif audience.excludes(person):
                result = _left_out(result, Note("not_set", group=person.group))
            elif result.status == "missing" and self.has_begun(unit):
                result = self._missing(result, person, audience.without_work(person))
            results[id] = result
        return results

    def _own_work(self, sitting: str, person: Person) -> UnitResult:
        place, accepted = (sitting, person.id), self.in_force.accepted
        if not (works := self.people.works.get(place)):
            result = self.works.nothing(sitting, person.id, person.name)
            if (status := self.people.statuses.get(place)) and status.handed_in:
                key = doubt_key("not_in_download", sitting, status.person, status.time)
                if key not in accepted:
                    result.doubt(key, Note("not_in_download", review=True))
            return result
        earned = [self.of_works(sitting)[work.folder] for work in works]
        result = copy(max(earned, key=lambda one: -1 if one.score is None else one.score))
        result.student, result.name = person.id, person.name
        if result.team:
            result.notes = [*result.notes, Note("teams_mark", team=result.team)]
        if len(works) > 1:
            key = doubt_key("several_works", sitting, sorted(work.version for work in works))
            folders = [work.folder for work in works]
            if key not in accepted:
                note = Note("several_works", folders=folders, taken=result.folder, review=True)
                result.doubt(key, note)
        return result

    def _doubt_change_of_team(self, result: UnitResult, place: Place) -> None:
        """Moodle gives the work to whoever is in the team now, who may not have done it."""
        now = self.people.statuses.get(place)
        if not (now and (before := self.people.hand_ins.team_left(now))):
            return
        key = doubt_key("team_changed", *place, before, now.group)
        if key not in self.in_force.accepted:
            result.doubt(key, Note("team_changed", before=before, now=now.group, review=True))

    def _overridden(self, result: UnitResult, place: Place) -> UnitResult:
        override = self.in_force.overrides.get(place)
        if override is None or override.mark is None:
            return result
        if _has_seen(override, result):
            note = Note("mark_fixed", mark=rounded(override.mark), reason=override.reason)
            result.status, result.override = "graded", override
            result.score = round(override.mark / 10 * result.max_score, 6)
            result.notes, result.adjustments = [note], [note]
            unseen = [d for d in result.doubts if d.key not in override.doubts]
            result.doubts, result.to_mark, result.changed = [], [], []
            result.outdated, result.is_draft = None, False
            for doubt in unseen:
                if doubt.note.code in ("newer_in_moodle", "not_in_download"):
                    result.doubt(*doubt)
            return result
        key = doubt_key("newer_than_override", override.id, result.work, place[1])
        if key not in self.in_force.accepted:
            mark, reason = rounded(override.mark), override.reason
            result.doubt(key, Note("newer_than_override", mark=mark, reason=reason, review=True))
        return result

    def _missing(self, result: UnitResult, person: Person, counts: Counts) -> UnitResult:
        """Missing work counts 0, which is final only once it can no longer come."""
        if counts is Counts.NO:
            return _left_out(result, Note("not_set", group=person.group))
        if (result.unit, person.id) in self.in_force.given_up:
            return result
        if result.unit in self.people.sittings_with_unclaimed_work:
            result.notes = [Note("may_be_unclaimed")]
        elif counts is Counts.UNSURE:
            result.notes = [Note("may_not_be_set")]
        elif not self._is_closed(result.unit, person.id):
            result.notes = [Note("may_yet_come")]
        result.may_yet_come = bool(result.notes)
        return result

    def _is_closed(self, unit: str, id: str) -> bool:
        """Whether their time was up when the work was last looked for, or the unit went back."""
        status, extension = self.people.statuses.get((unit, id)), self.in_force.extension(unit, id)
        is_returned = (unit, id) in self.in_force.sent
        if due := self.in_force.due(unit, id):
            looked = self.record.now if is_returned else self._last_looked.get(unit)
            return bool(looked and deadline(due, extension, self.record.zone) <= looked)
        history = self.people.hand_ins.history_of(status) if status else []
        return (is_returned or any(row.is_overdue for row in history)) and not extension

    @cached_property
    def _works_by_sitting(self) -> dict[str, list[Work]]:
        works = defaultdict(list)
        for work in self.people.hand_ins.works.values():
            works[work.sitting].append(work)
        return works

    @cached_property
    def _listed(self) -> dict[str, set[str]]:
        listed = defaultdict(set)
        for sitting, id in self.people.statuses:
            listed[sitting].add(id)
        return listed

    @cached_property
    def _begun(self) -> set[str]:
        handed_in = (status for status in self.people.statuses.values() if status.handed_in)
        return {sitting for sitting, _ in self.people.owners} | {s.sitting for s in handed_in}

    @cached_property
    def _last_looked(self) -> dict[str, datetime]:
        return {run.sitting: run.time for run in self.record[GradingRun]}


def _has_seen(override: Override, result: UnitResult) -> bool:
    """Whether the work is as it was: the same files, and still a draft if it was one."""
    was_draft = any(key.startswith("only_a_draft") for key in override.doubts)
    return override.work == result.work and (result.is_draft or not was_draft)


def _left_out(result: UnitResult, why: Note) -> UnitResult:
    fresh = UnitResult(result.student, result.name, result.unit, result.auto_max, result.max_score)
    fresh.status = "exempt" if why.code == "exempt" else "not_set"
    fresh.notes, fresh.adjustments = [why], [why]
    fresh.sitting, fresh.folder, fresh.work = result.sitting, result.folder, result.work
    return fresh
