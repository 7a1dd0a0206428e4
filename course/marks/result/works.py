"""What one piece of work earns, less its lateness, and what is in doubt about it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from course.base.dates import spelt
from course.base.folder import RESIT
from course.base.notes import Note
from course.marks.decisions import ManualMark
from course.marks.facts import Arrival, Doubt, Grading, Import, Work
from course.marks.record import CellPoints, Place, Record, Submission
from course.marks.result.dating import Dating, date_work, is_superseded
from course.marks.result.in_force import InForce
from course.marks.result.lateness import DAY, lateness_of, seconds_after
from course.marks.result.people import People
from course.marks.result.unit_result import AWAITS_MARKING, OpenDoubt, UnitResult, doubt_key
from course.people.names import is_anonymous

UNMARKED = CellPoints(None, None, 0.0, True)


class _Counted(NamedTuple):
    """A scored cell that has not been annulled."""

    key: str
    notebook: str
    points: float
    is_test: bool


class Works:
    def __init__(self, record: Record, people: People, in_force: InForce) -> None:
        self._record, self._people, self._in_force = record, people, in_force
        self.gradings = {(row.sitting, row.folder): row for row in record[Grading]}
        self._imports = {row.id: row for row in record[Import]}
        self._arrivals: dict[Place, list[Arrival]] = defaultdict(list)
        for arrival in record[Arrival]:
            self._arrivals[arrival.sitting, arrival.folder].append(arrival)
        self._doubts: dict[tuple[str, str, str], list[Doubt]] = defaultdict(list)
        for doubt in record[Doubt]:
            self._doubts[doubt.sitting, doubt.folder, doubt.work].append(doubt)
        self._counted = {unit: self._counted_in(unit) for unit in record.units}
        self._maxima = {
            unit: (_total(c.points for c in cells if c.is_test), _total(c.points for c in cells))
            for unit, cells in self._counted.items()
        }

    def nothing(self, sitting: str, student: str, name: str) -> UnitResult:
        """The result of someone with no work."""
        auto_max, max_score = self._maxima[sitting.removesuffix(RESIT)]
        return UnitResult(student, name, sitting, auto_max, max_score, sitting=sitting)

    def result_of(self, work: Work) -> UnitResult:
        """Under the name of its folder, before any decision about one of its owners."""
        place = work.sitting, work.folder
        result = self.nothing(*place, self._people.name_of_work(*place))
        result.folder, result.work = work.folder, work.version
        result.team = result.name if place in self._people.hand_ins.teams else ""
        grading, submission = self.gradings.get(place), self._record.submissions.get(place)
        dating = self._dating_of(work)
        if grading and grading.unreadable and grading.work == work.version:
            result.status, result.notes = "unreadable", [grading.unreadable]
        elif submission and self._is_graded(work, grading, submission):
            earned = self._add_points(result, work, grading, submission)
            self._add_lateness(result, work, dating, earned)
        else:
            result.status, result.outdated = "needs_review", Note("not_graded")
            result.notes = [result.outdated]
        doubts = [*self._doubts_about(work, dating), *self._doubts_about_groups(result)]
        if dating and dating.latest.is_due_hidden and any(result.penalties.values()):
            note = Note("due_hidden", review=True)
            doubts.append(OpenDoubt(doubt_key(note.code, *place, work.version), note))
        for doubt in doubts:
            if doubt.key not in self._in_force.accepted:
                result.doubt(*doubt)
                result.is_draft |= doubt.note.code == "only_a_draft"
        return result

    def _counted_in(self, name: str) -> list[_Counted]:
        unit, left_out = self._record.units[name], self._in_force.left_out[name]
        return [
            _Counted(key, key.partition("/")[0], points, key in unit.tests)
            for key, points in unit.points.items()
            if key not in left_out
        ]

    def _is_graded(self, work: Work, grading: Grading | None, submission: Submission) -> bool:
        if grading:
            return grading.work == work.version
        tests = self._record.units[work.sitting.removesuffix(RESIT)].tests  # By plain nbgrader?
        return all(submission.cells.get(test, UNMARKED).auto is not None for test in tests)

    def _add_points(
        self, result: UnitResult, work: Work, grading: Grading | None, submission: Submission
    ) -> dict[str, float]:
        """Returns what each notebook earned."""
        name = work.sitting.removesuffix(RESIT)
        unit = self._record.units[name]
        given = self._in_force.manual_marks.get((work.sitting, work.folder), {})
        counted, earned, automatic = self._counted[name], dict[str, float](), 0.0
        # A cell that was taken out of the unit counts until the work is graded again.
        for key in submission.cells.keys() - unit.points.keys():
            counted = [
                *counted,
                _Counted(key, key.partition("/")[0], submission.cells[key].out_of, False),
            ]
        for key, notebook, points, is_test in counted:
            auto, manual, extra, _, _ = submission.cells.get(key, UNMARKED)
            if is_test:
                automatic += auto or 0.0
            elif auto is None and manual is None:
                result.to_mark.append(key)
            if manual is not None and is_stale(given.get(key), grading, points):
                result.changed.append(key)
                if not is_test:
                    result.to_mark.append(key)
            score = (auto or 0.0) if manual is None else manual
            earned[notebook] = earned.get(notebook, 0.0) + score + extra
        result.auto_score, result.earned = round(automatic, 6), _total(earned.values())

        result.notes = list(grading.notes) if grading else []
        if grading and work.is_gone:
            result.notes.append(Note("work_gone"))
        if set(result.to_mark) - set(result.changed):
            result.notes.append(AWAITS_MARKING)
        if result.changed:
            cells = [key.partition("/")[2] for key in result.changed]
            result.doubt("mark_in_doubt", Note("mark_in_doubt", cells=cells, review=True))
        if grading and unit.version not in (None, grading.unit):
            result.outdated = Note("unit_changed")
            result.notes.append(result.outdated)
        is_open = result.to_mark or result.changed or result.outdated
        result.status = "needs_review" if is_open else "graded"
        return earned

    def _add_lateness(
        self, result: UnitResult, work: Work, dating: Dating | None, earned: dict[str, float]
    ) -> None:
        record, sitting = self._record, work.sitting
        owners = self._people.owners[sitting, work.folder]
        due, result.extension = self._in_force.deadline_of_team(sitting, owners)
        status = (dating.own or dating.latest) if dating else None
        if dating:  # Under blind marking, their own date is nobody's yet.
            due = max(filter(None, [due, dating.latest.own_due]), default=None)
        result.time = status.time if status and status.time else work.time
        if due and result.time:
            delay = seconds_after(due, result.time, record.zone)
        elif dating and status:  # Moodle's due date may have been put off since they first sent it.
            last = dating.latest if dating.latest.handed_in else status
            delay = min(status.seconds_late, last.seconds_late)
        else:
            delay = 1 if work.sender and work.sender.is_late else 0
        if delay:
            late = lateness_of(
                record, work.folder, delay, result.extension, earned, result.max_score
            )
            result.is_late, result.penalties, result.adjustments = True, late.penalties, late.notes
        result.score = _total(
            [max(n - result.penalties.get(name, 0), 0) for name, n in earned.items()]
        )
        result.adjustments += self._left_out_notes(sitting.removesuffix(RESIT))
        result.notes += result.adjustments

    def _left_out_notes(self, unit: str) -> Iterator[Note]:
        left_out = self._in_force.left_out[unit]
        for why in ("annulled", "self_assessed") if left_out else ():
            if cells := [key.partition("/")[2] for key in sorted(left_out) if left_out[key] == why]:
                yield Note(why, cell=cells)

    def _dating_of(self, work: Work) -> Dating | None:
        place, people = (work.sitting, work.folder), self._people
        histories = people.hand_ins.about[place]
        if not histories:  # It came another way, but Moodle may have it too.
            status = people.statuses.get((work.sitting, people.owners[place][0]))
            if (
                status is None
                or status.handed_in is False
                or (work.sender and work.sender.lms == "moodle")
            ):
                return None
            histories = [people.hand_ins.history_of(status)]
        history = max(histories, key=len)
        return date_work(work, history, self._arrivals.get(place, []), self._imports)

    def _doubts_about(self, work: Work, dating: Dating | None) -> Iterator[OpenDoubt]:
        place, zone = (work.sitting, work.folder), self._record.zone

        def derived(note: Note, *more: object) -> OpenDoubt:
            return OpenDoubt(doubt_key(note.code, *place, work.version, *more), note)

        for doubt in self._doubts.get((*place, work.version), []):
            yield OpenDoubt(doubt.key, doubt.cause)
        if work.sender and not work.sender.participant and len(self._people.owners[place]) > 1:
            yield derived(Note("default_team_work", review=True))
        is_moodles = dating or (work.sender and work.sender.lms == "moodle")
        if dating and (dating.own or dating.latest).handed_in is False:
            yield derived(Note("only_a_draft", review=True))
        elif is_moodles and not (dating and dating.own) and self._record.rules.percent_per_day:
            yield derived(Note("newer_than_worksheet", review=True))
        if dating is None and is_superseded(work.version, self._arrivals.get(place, [])):
            yield derived(Note("earlier_work_back", review=True))
        if dating and dating.is_behind:
            if time := dating.latest.time:
                yield derived(Note("newer_in_moodle", date=spelt(time, zone), review=True), time)
            else:
                yield derived(Note("only_a_draft", review=True), "withdrawn")

    def _doubts_about_groups(self, result: UnitResult) -> Iterator[OpenDoubt]:
        """They may have moved after handing in, or have been in the wrong group all along."""
        sitting, time = result.sitting, result.time
        dates = self._in_force.due_dates[sitting]
        if not (time and dates and self._record.rules.percent_per_day):
            return

        def days_late(group: str) -> int:
            due = self._in_force.due_of_group(sitting, group)
            delay = seconds_after(due, time, self._record.zone) if due else 0
            return max(math.ceil(delay / DAY - result.extension), 0)

        for person in (self._people[id] for id in self._people.owners[sitting, result.folder]):
            about = sitting, result.folder, result.work
            if days_late(group := person.group_at(time)) != days_late(person.group):
                note = Note("group_changed", before=group, now=person.group, review=True)
                yield OpenDoubt(doubt_key(note.code, *about, group, person.group), note)
            is_unknown = is_anonymous(person.name) and not person.group
            if is_unknown and len(set(map(days_late, ["", *dates]))) > 1:
                note = Note("group_unknown", review=True)
                yield OpenDoubt(doubt_key(note.code, *about), note)


def _total(points: Iterable[float]) -> float:
    return round(sum(points, 0.0), 6)


def is_stale(given: ManualMark | None, grading: Grading | None, points: float) -> bool:
    """Whether the cell's answer, or what it is worth, has changed since the teacher saw it."""
    if given is None:
        return False
    answer = grading.answer_to(given.cell) if grading else ""
    is_another = bool(given.answer and answer and given.answer != answer)
    return is_another or (given.score is not None and given.points != points)
