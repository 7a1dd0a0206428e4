"""Grades one unit: intake, rebuild, run, then the gradebook and the feedback."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.converters import Autograde
from nbgrader.preprocessors import Execute

from course.base import fingerprint
from course.base.errors import CourseError, Unreadable
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.base.records import Inputs, Record, read_records
from course.base.settings import grading_step, warn_of_ignored_settings
from course.gradebook.entering import (
    GradedNotebook,
    GradedWork,
    enter_marks,
    enter_unreadable,
)
from course.gradebook.marks import read_marks
from course.gradebook.rows import Row
from course.gradebook.standing import catch_up
from course.gradebook.structure import sync_unit
from course.gradebook.writings import keep_written
from course.grading.machine import readable_folders, runner_for
from course.grading.model_answers import ModelAnswerRun
from course.grading.parity import Parity
from course.grading.submission import Submission, about, prepare
from course.notebook.unit import Unit, read_unit
from course.pages.publishing import publish, read_graded, refresh, withdraw
from course.people.roster import enrol, student_names
from course.people.sender import read_sender
from course.run.job import Job, Outcome

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    jobs: int | None = None
    timeout: float | None = None
    force: bool = False
    cluster: str | None = None
    # Folders outside the course that hold students' work, which their code must not read.
    private: tuple[Path, ...] = ()


@dataclass
class Summary:
    graded: int = 0
    unchanged: int = 0
    rows: list[Row] = field(default_factory=list)


class UnitGrader:
    """Each submission is committed on its own, with its fingerprint, so a run can be cut short."""

    def __init__(
        self, course: CourseFolder, gradebook: Gradebook, unit: Unit, options: Options
    ) -> None:
        warn_of_ignored_settings(course.config)
        self.course, self.gradebook, self.unit, self.options = course, gradebook, unit, options
        self.settings = Autograde(config=course.config)
        self.timeout = float(options.timeout or grading_step(Execute, course.config).timeout or 0)
        self.folders = _selected(course, unit)
        self.records = read_records(gradebook, unit.name)
        self.other_units = cache(
            lambda: [read_unit(course, name) for name in course.unit_names() if name != unit.name]
        )
        self.parity = Parity(course, unit)
        readable = list(map(str, readable_folders(course)))
        rules = [self.timeout, readable, sorted(unit.students_files), self.parity.harmless_stderr]
        self.version = unit.version, fingerprint.digest(fingerprint.of_grader(), rules)
        self.inputs = {
            student: Inputs(fingerprint.of_submission(folder), *self.version)
            for student, folder in self.folders.items()
        }
        self.running: dict[str, Submission] = {}
        self.unreadable: dict[str, Note] = {}

    def grade(
        self,
        may_enrol: bool | None = None,
        on_progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> Summary:
        catch_up(self.course, self.gradebook, self.unit.name)
        self._enrol(self.settings.create_student if may_enrol is None else may_enrol)
        due = self._due()
        log.info("%s: %d of %d submissions are due.", self.unit.name, len(due), len(self.folders))
        on_progress(0, len(due))
        if due:
            options = self.options
            with runner_for(
                self.course, self.unit, options.jobs, options.cluster, options.private
            ) as runner:
                proven = (
                    self.course.state / "proven" / self.unit.name,
                    fingerprint.digest(self.version),
                )
                self.model_answers = ModelAnswerRun(self.unit, self.timeout, runner.run, *proven)
                done = 0
                for outcome in runner.run(self._jobs(due)):
                    done += self._collect(outcome)
                    on_progress(done + len(self.unreadable), len(due))
        for student, cause in self.unreadable.items():
            self._enter_unreadable(student, cause)
        on_progress(len(due), len(due))
        rows = refresh(self.course, self.gradebook, self.unit)
        return Summary(len(due), len(self.folders) - len(due), rows)

    def _enrol(self, may_enrol: bool) -> None:
        if not may_enrol and (unknown := self.folders.keys() - student_names(self.gradebook)):
            raise CourseError(Note("not_enrolled", students=", ".join(sorted(unknown))))
        for student, folder in self.folders.items():
            sender = read_sender(folder)
            enrol(self.gradebook, student, sender.name if sender else None)
        self.assignment = sync_unit(self.gradebook, self.unit)
        self.gradebook.db.commit()

    def _due(self) -> list[str]:
        entered = {submission.student_id for submission in self.assignment.submissions}

        def is_current(student: str) -> bool:
            record = self.records.get(student)
            if record is None or record.inputs != self.inputs[student]:
                return False
            shown = (
                read_graded(self.course, student, self.unit, m.name) for m in self.unit.masters
            )
            return bool(record.unreadable) or (student in entered and all(shown))

        force = self.options.force or self.settings.force
        return [student for student in self.folders if force or not is_current(student)]

    def _jobs(self, due: list[str]) -> Iterator[Job]:
        for student in due:
            try:
                submission = prepare(
                    self.course, self.unit, self.folders[student], self.other_units
                )
            except Unreadable as cause:
                self.unreadable[student] = cause.note
            except (OSError, MemoryError):
                raise  # The machine's fault, not the student's.
            except Exception as error:
                self.unreadable[student] = Note("not_processed", error=repr(error))
            else:
                self.running[student] = submission
                yield from submission.jobs(student, self.timeout)

    def _collect(self, outcome: Outcome) -> bool:
        """Enter a submission once all its notebooks have run. Return whether this was the last."""
        student, name = outcome.key.split("/")
        submission = self.running[student]
        submission.outcomes[name] = outcome
        if len(submission.outcomes) < len(self.unit.masters):
            return False
        del self.running[student]
        notes, notebooks = submission.notes, []
        for master in self.unit.masters:
            ran, doubts = self.model_answers.settle(submission.outcomes[master.name], submission)
            notes += about(self.unit, master, ran.notes + self.parity.notes(ran) + doubts)
            notebooks.append(GradedNotebook(master, ran.notebook, ran.points))
        work = GradedWork(student, self.inputs[student], notebooks, notes, submission.timestamp)
        work = enter_marks(self.gradebook, self.assignment, work, self.records.get(student))
        log.info("%s: entered, with %d notes.", student, len(work.notes))
        marks = read_marks(self.gradebook, self.unit.name, student).get(student, {})
        publish(self.course, self.unit, work, marks)
        written = work.inputs.submission, submission.written
        keep_written(self.course, self.unit.name, student, *written)
        self.gradebook.db.commit()
        return True

    def _enter_unreadable(self, student: str, cause: Note) -> None:
        withdraw(self.course, student, self.unit)
        record = Record(self.inputs[student], unreadable=cause)
        enter_unreadable(
            self.gradebook, self.assignment, student, record, self.records.get(student)
        )
        self.gradebook.db.commit()


def _selected(course: CourseFolder, unit: Unit) -> dict[str, Path]:
    """The submissions that nbgrader's `student_id` and `student_id_exclude` leave to grade."""
    folders, wanted = course.submissions(unit.name), course.layout.student_id
    chosen = [wanted] if wanted in folders else [s for s in folders if fnmatchcase(s, wanted)]
    excluded = course.layout.student_id_exclude.split(",")
    return {student: folders[student] for student in chosen if student not in excluded}
