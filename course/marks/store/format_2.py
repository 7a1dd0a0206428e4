"""Reads what formats 1 and 2 stored as today's rows. Format 1 had only `course_record`."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import combinations, count
from typing import Any

import sqlalchemy as sql
from nbgrader.api import Gradebook

from course.base import dates, fingerprint
from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.base.notes import Note, stored_note
from course.marks import decisions as d
from course.marks import facts as f
from course.marks.record import Place, Submission
from course.marks.result.unit_result import doubt_key
from course.marks.store.points import (
    read_due_dates,
    read_students,
    read_submissions,
    read_unit_points,
)
from course.marks.store.work import changed_work
from course.notebook.rubric import Criterion
from course.people.names import plain

OLD_TABLES = sql.MetaData()
_RECORD = sql.Table(
    "course_record", OLD_TABLES, *map(sql.Column, ["unit", "student", "format", "record"])
)
_FACT = sql.Table(
    "course_fact",
    OLD_TABLES,
    *map(sql.Column, ["kind", "unit", "student", "key"]),
    sql.Column("value", sql.JSON),
)
_LOG = sql.Table(
    "course_log",
    OLD_TABLES,
    *map(sql.Column, ["id", "unit", "student", "before", "after"]),
    sql.Column("time", sql.DateTime),
    sql.Column("why", sql.JSON),
)
_EARLIER = "earlier"  # In place of the digest of an answer that is no longer there.
_SHEET, _LATER = 1, 2  # The imports that stand for each worksheet, and for the work since.


def rows_from_format_2(course: CourseFolder, gradebook: Gradebook) -> list[Any]:
    """Decisions come with no words, as the log that is carried over already tells them."""
    old = _Format2(course, gradebook)
    rows = [*old.works.values(), *old.people(), *old.statuses(), *old.gradings(), *old.decisions()]
    for row in rows:
        if isinstance(row, d.Decision):
            row.time = old.now
    return [*rows, *old.log()]


class _Format2:
    def __init__(self, course: CourseFolder, gradebook: Gradebook) -> None:
        self.course, self.gradebook, self.now = course, gradebook, dates.now()
        self.due = read_due_dates(gradebook)
        self.submissions = read_submissions(gradebook, self.due)
        self.facts: dict[str, dict[tuple[str, str, str], Any]] = defaultdict(dict)
        for kind, unit, student, key, value in self._all(_FACT):
            self.facts[kind][unit, student, key] = value
        self.records = {(row.unit, row.student): _decoded(row) for row in self._all(_RECORD)}
        sittings = {*self.due, *(unit for unit, _ in self.records)}
        self.works = {place: w for place, w in changed_work(course, sittings, {}).items() if w}
        for place in self.records.keys() - self.works.keys():
            version = self.records[place]["inputs"]["submission"]
            self.works[place] = f.Work(
                sitting=place[0], folder=place[1], version=version, is_gone=True
            )
        self.teams = {
            (unit, listed["team"]) for (unit, _, _), listed in self.facts["listed"].items()
        }
        self._gradings: dict[Place, f.Grading] = {}
        self._doubt_ids, self._digests = count(1), dict[Place, str]()

    def _all(self, table: sql.Table) -> list[Any]:
        connection = self.gradebook.db.connection()
        if not sql.inspect(connection).has_table(table.name):
            return []
        return list(connection.execute(sql.select(table)))

    def version(self, place: Place, digest: str) -> str:
        """Today's digest for the files that had that one, which also covered the sender's."""
        work = self.works.get(place)
        if work is None or work.is_gone:
            return digest
        if place not in self._digests:
            folder = self.course.submitted / place[1] / place[0]
            files = [path for path in folder.rglob("*") if path.is_file()]
            self._digests[place] = fingerprint.of_files(folder, files)
        return work.version if digest == self._digests[place] else digest

    def people(self) -> Iterator[Any]:
        students = read_students(self.gradebook)
        from_moodle = {
            w.folder for w in self.works.values() if w.sender and w.sender.lms == "moodle"
        }
        yield from (
            f.Enrolment(person=s.id) for s in students if s.id in from_moodle and not s.email
        )
        for (_, student, _), group in self.facts["group"].items():
            yield f.Sighting(person=student, group=group)
        for (_, student, column), part in self.facts["outside"].items():
            yield f.OutsideMark(
                column=column, person=student, mark=part["mark"], is_pending=part["provisional"]
            )
        bearers = defaultdict(list)
        for id, first_name, last_name, _ in students:
            bearers[plain(f"{first_name} {last_name}")].append(id)
        for name, ids in bearers.items():
            pairs = combinations(ids, 2) if name else ()
            yield from (f.Resemblance(person=one, other=other) for other, one in pairs)

    def statuses(self) -> Iterator[Any]:
        listed = {(unit, id): row for (unit, id, _), row in self.facts["listed"].items()}
        if listed:
            for number in (_SHEET, _LATER):
                yield f.Import(id=number, time=self.now, author="", can_be_undone=False)
        for (sitting, id), row in listed.items():
            place = sitting, row["team"] or id
            work, said = self.works.get(place), listed.get(place, row)
            sender = work.sender if work and work.sender and work.sender.lms == "moodle" else None
            time = datetime.fromisoformat(said["time"]) if said["time"] else None
            if work and not row["team"]:
                dated = self.version(place, row["work"])
                if dated:
                    yield f.Arrival(import_id=_SHEET, sitting=sitting, folder=id, work=dated)
                if dated != work.version:
                    yield f.Arrival(import_id=_LATER, sitting=sitting, folder=id, work=work.version)
            if (sitting, id) not in self.teams:
                allowed = timedelta(seconds=said["seconds_late"])
                yield f.MoodleStatus(
                    import_id=_SHEET,
                    sitting=sitting,
                    participant=sender.participant if sender and not row["team"] else "",
                    person=id,
                    group=sender.name if sender and row["team"] else "",
                    handed_in=said["handed_in"],
                    time=time,
                    seconds_late=said["seconds_late"],
                    own_due=time - allowed if time and said["extended"] else None,
                )

    def gradings(self) -> Iterator[Any]:
        for place, record in self.records.items():
            cause = record["unreadable"]
            self._gradings[place] = f.Grading(
                sitting=place[0],
                folder=place[1],
                work=self.version(place, record["inputs"]["submission"]),
                unit=record["inputs"]["unit"],
                grader=record["inputs"]["grader"],
                notes=stored_note(record["notes"]),
                unreadable=Note("as_written", text=cause)
                if isinstance(cause, str)
                else stored_note(cause),
                answers=f.spell_answers(record["answers"]),
                diagnoses=record["diagnoses"],
            )
        yield from self._gradings.values()
        yield from (
            f.GradingRun(sitting=name, time=self.now) for name in {u for u, _ in self.records}
        )
        units = {name: read_unit_points(self.gradebook, name) for name in self.due}
        for place, submission in self.submissions.items():
            record = self.records.get(place, _NOTHING)
            yield from self._doubts(place, submission, record)
            yield from self._manual_marks(place, submission, record, units[place[0]].points)

    def _doubts(self, place: Place, submission: Submission, record: Any) -> Iterator[Any]:
        """A flag on any cell that has points stood for all of a submission's doubts."""
        (sitting, folder), work = place, self.version(place, record["inputs"]["submission"])
        doubts = [
            f.Doubt(id=next(self._doubt_ids), sitting=sitting, folder=folder, work=work, cause=note)
            for note in stored_note(record["notes"])
            if note.needs_review
        ]
        yield from doubts
        has_tests = any(cell.auto is not None for cell in submission.cells.values())
        flagged = [cell for cell in submission.cells.values() if cell.is_flagged]
        is_open = any(cell.auto is not None for cell in flagged) if has_tests else bool(flagged)
        keys = [doubt.key for doubt in doubts]
        if keys and not is_open:
            yield d.Acceptance(sitting=sitting, folder=folder, work=work, doubts=keys)
        for key, cell in submission.cells.items():
            if cell.is_flagged and (cell.auto, cell.manual) != (None, None):
                carried = keys if is_open and cell.auto is not None else []
                yield f.Flag(sitting=sitting, folder=folder, work=work, cell=key, doubts=carried)

    def _manual_marks(
        self, place: Place, submission: Submission, record: Any, points: dict[str, float]
    ) -> Iterator[d.ManualMark]:
        grading = self._gradings.get(place)
        for key in sorted({*submission.cells, *submission.comments}):
            cell, comment = submission.cells.get(key), submission.comments.get(key, "")
            score, extra = (cell.manual, cell.extra) if cell else (None, 0.0)
            if cell and score is not None:
                has_changed = cell.is_flagged
            elif comment or extra:
                has_changed = record.get("superseded", {}).get(key) == comment
            else:
                continue
            yield d.ManualMark(
                sitting=place[0],
                folder=place[1],
                cell=key,
                score=score,
                extra=extra,
                ticks=self.facts["ticks"].get((*place, key)),
                comment=comment,
                answer=_EARLIER if has_changed else grading.answer_to(key) if grading else "",
                points=points.get(key, 0.0),
            )

    def decisions(self) -> Iterator[Any]:
        facts = self.facts
        yield from (d.DueDate(sitting=name, due=due) for name, due in self.due.items() if due)
        if rules := facts["seen"].get(("", "", "")):
            yield d.RuleChange(rules=rules)
        for (unit, _, cell), why in facts["left_out"].items():
            yield d.Annulment(sitting=unit, cell=cell, why=why)
        for (unit, _, cell), criteria in facts["rubric"].items():
            yield d.Rubric(sitting=unit, cell=cell, criteria=[Criterion(**c) for c in criteria])
        for unit, one, other in facts["dismissed"]:
            yield d.CopyVerdict(sitting=unit, folder=one, other=other, verdict="cleared")

        days = {(unit, id): value for (unit, id, _), value in facts["extension"].items()}
        for place, submission in self.submissions.items():
            if submission.extension:
                days[place] = submission.extension
                yield f.MirroredExtension(sitting=place[0], folder=place[1], days=days[place])
        for place, granted in days.items():
            yield d.Extension(**self._about(place), days=granted)

        # A team's comes first, so that a member's own overrules it.
        for (unit, id, _), fixed in sorted(
            facts["fixed"].items(), key=lambda i: i[0][:2] not in self.teams
        ):
            yield self._override((unit, id), fixed)
        for (unit, id, _), digest in facts["accepted"].items():
            yield self._acceptance((unit, id), digest)
        yield from self._sendings()

    def _about(self, place: Place) -> dict[str, Any]:
        return {
            "sitting": place[0],
            "person": place[1],
            "folder": place[1] if place in self.works else "",
        }

    def _override(self, place: Place, fixed: dict[str, Any]) -> d.Override:
        listed = self.facts["listed"].get((*place, ""), {})
        shared = self.works.get((place[0], listed.get("team", "")))
        work = shared.version if shared else self.version(place, fixed["work"])
        if place in self.works and self.works[place].is_gone and not work:
            work = self.works[place].version
        keys = [self._not_in_download(place)]
        if work and listed and not listed["handed_in"]:
            keys.append(doubt_key("only_a_draft", *place, work))
        mark = round(10 * fixed["share"], 6)
        return d.Override(
            **self._about(place), mark=mark, reason=fixed["reason"], work=work, doubts=keys
        )

    def _acceptance(self, place: Place, digest: str) -> d.Acceptance:
        work = self.version(place, digest)
        keys = [doubt_key(code, *place, work) for code in ("only_a_draft", "newer_than_worksheet")]
        keys = keys if work else [self._not_in_download(place)]
        return d.Acceptance(**self._about(place), work=work, doubts=keys)

    def _not_in_download(self, place: Place) -> str:
        time = self.facts["listed"].get((*place, ""), {}).get("time")
        return doubt_key("not_in_download", *place, datetime.fromisoformat(time) if time else None)

    def _sendings(self) -> Iterator[d.Sending]:
        """Only marks were noted, so a unit with any is taken to have gone back to everyone."""
        sent = {(unit, id): mark for (unit, id, _), mark in self.facts["sent"].items()}
        returned, students = {unit for unit, _ in sent}, read_students(self.gradebook)
        for place in [(unit, s.id) for unit in sorted(returned) for s in students]:
            if place not in sent and place not in self.works:
                yield d.Sending(**self._about(place), mark=None)
        for place in sorted(sent, key=lambda place: place not in self.teams):
            yield d.Sending(**self._about(place), mark=sent[place])

    def log(self) -> Iterator[f.Event]:
        for row in sorted(self._all(_LOG), key=lambda row: row.id):
            yield f.Event(
                time=row.time,
                sitting=row.unit,
                person=row.student,
                said=stored_note(row.why),
                before=row.before,
                after=row.after,
            )


_NOTHING: dict[str, Any] = {
    "inputs": {"submission": _EARLIER, "unit": "", "grader": ""},
    "notes": [],
    "unreadable": None,
    "answers": {},
    "diagnoses": [],
}


def _decoded(row: Any) -> dict[str, Any]:
    """A damaged record matches no work, so the work is graded again."""
    if row.format > 2:
        raise CourseError(Note("newer_gradebook"))
    with suppress(ValueError, TypeError, AttributeError):
        stored = json.loads(row.record)
        if _NOTHING.keys() <= stored.keys():
            return stored
    return _NOTHING
