"""Grades one unit: intake, rebuild, run, then the gradebook and the feedback."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook
from nbgrader.preprocessors import Execute

from course.gradebook.records import Inputs, Record, read_records
from course.gradebook.rows import Row
from course.gradebook.scoring import GradedNotebook, GradedWork, enter_marks, enter_unreadable
from course.gradebook.structure import sync_unit
from course.intake import find_work
from course.intake.records import TIMESTAMP, exchange_files
from course.model import fingerprint
from course.model.errors import Unreadable
from course.model.folder import CourseFolder
from course.model.notes import Note
from course.model.unit import Unit
from course.model.writing import write_files
from course.pages.formgrader import for_formgrader
from course.pages.publishing import page_path, refresh
from course.rebuild import rebuild
from course.run import Job, Outcome, Runner, answer_names, libraries_to_preload
from course.run.cluster import ClusterRunner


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
    warnings: list[str] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)


@dataclass
class _Running:
    """A submission whose notebooks are on their way through the runner."""

    notes: list[Note]
    timestamp: datetime | None
    outcomes: dict[str, Outcome] = field(default_factory=dict)


class UnitGrader:
    """Each submission is committed on its own, with its fingerprint, so a run can be cut short."""

    def __init__(
        self, course: CourseFolder, gradebook: Gradebook, unit: Unit, options: Options
    ) -> None:
        self.course, self.gradebook, self.unit, self.options = course, gradebook, unit, options
        self.timeout = float(options.timeout or Execute(config=course.config).timeout or 0)
        self.assignment = sync_unit(gradebook, unit)
        gradebook.db.commit()
        self.records = read_records(gradebook, unit.name)
        self.other_units = cache(
            lambda: [course.unit(name) for name in course.unit_names() if name != unit.name]
        )
        self.inputs: dict[str, Inputs] = {}
        self.running: dict[str, _Running] = {}
        self.unreadable: dict[str, str] = {}

    def grade(
        self,
        folders: Mapping[str, Path],
        on_progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> Summary:
        due = self._due(folders)
        summary = Summary(graded=len(due), unchanged=len(folders) - len(due))
        on_progress(0, len(due))
        if due:
            with self._runner() as runner:
                summary.warnings += filter(None, [runner.warning])
                done = 0
                for outcome in runner.run(self._jobs(due)):
                    done += self._collect(outcome, due)
                    on_progress(done + len(self.unreadable), len(due))
        for student, cause in self.unreadable.items():
            self._enter_unreadable(student, cause)
        on_progress(len(due), len(due))
        summary.rows = refresh(self.course, self.gradebook, self.unit)
        return summary

    def _due(self, folders: Mapping[str, Path]) -> dict[str, Path]:
        unit = fingerprint.of_unit(self.unit)
        grader = fingerprint.digest(fingerprint.of_grader(), self.timeout)
        for student, folder in folders.items():
            self.inputs[student] = Inputs(fingerprint.of_submission(folder), unit, grader)
        entered = {submission.student_id for submission in self.assignment.submissions}

        def is_current(student: str) -> bool:
            record = self.records.get(student)
            if self.options.force or record is None or record.inputs != self.inputs[student]:
                return False
            folder = self.course.autograded / student / self.unit.name
            shown = all((folder / f"{m.name}.ipynb").is_file() for m in self.unit.masters)
            return bool(record.unreadable) or (shown and student in entered)

        return {student: folder for student, folder in folders.items() if not is_current(student)}

    def _runner(self) -> Runner | ClusterRunner:
        course = self.course
        folders = [course.root, course.source, course.submitted, course.autograded, course.feedback]
        private = [folder for folder in [*folders, *self.options.private] if folder.exists()]
        preload = libraries_to_preload(master.source for master in self.unit.masters)
        if self.options.cluster:
            return ClusterRunner(self.options.cluster, private, preload)
        return Runner(self.options.jobs, private, preload)

    def _jobs(self, due: Mapping[str, Path]) -> Iterator[Job]:
        answers = {master.name: answer_names(master.source) for master in self.unit.masters}
        for student, folder in due.items():
            try:
                notebooks = self._prepare(student, folder)
            except Unreadable as cause:
                self.unreadable[student] = str(cause)
            except (OSError, MemoryError):
                raise  # The machine's fault, not the student's.
            except Exception as error:
                self.unreadable[student] = f"Their notebook could not be processed: {error!r}"
            else:
                for name, notebook in notebooks.items():
                    key = f"{student}/{name}"
                    yield Job(key, notebook, self.unit.files, self.timeout, answers[name])

    def _prepare(self, student: str, folder: Path) -> dict[str, nbformat.NotebookNode]:
        work = find_work(folder, self.unit, self.other_units)
        notes, notebooks = list(work.notes), {}
        for master in self.unit.masters:
            rebuilt = rebuild(master, work.notebooks.get(master.name, master.released))
            notebooks[master.name] = rebuilt.notebook
            notes += self._about(master.name, rebuilt.notes)
        try:
            timestamp = self.course.layout.get_existing_timestamp(str(folder))
        except (ValueError, OverflowError):
            timestamp = None
            notes.append(Note(f"{TIMESTAMP} holds no date, so lateness is unknown.", True))
        self.running[student] = _Running(notes, timestamp)
        return notebooks

    def _about(self, notebook: str, notes: list[Note]) -> list[Note]:
        if len(self.unit.masters) == 1:
            return notes
        return [Note(f"{notebook}: {note.text}", note.needs_review) for note in notes]

    def _collect(self, outcome: Outcome, due: Mapping[str, Path]) -> bool:
        """Whether this outcome completed its submission."""
        student, name = outcome.key.split("/")
        running = self.running[student]
        running.outcomes[name] = outcome
        if len(running.outcomes) < len(self.unit.masters):
            return False
        del self.running[student]
        notes, notebooks = running.notes, []
        for master in self.unit.masters:
            ran = running.outcomes[master.name]
            notes += self._about(master.name, ran.notes)
            notebooks.append(GradedNotebook(master, ran.notebook, ran.points))
        work = GradedWork(student, self.inputs[student], notebooks, notes, running.timestamp)
        self._withdraw_feedback(student)
        self._write_notebooks(work, due[student])
        enter_marks(self.gradebook, self.assignment, work, self.records.get(student))
        self.gradebook.db.commit()
        return True

    def _write_notebooks(self, work: GradedWork, sent: Path) -> None:
        files = exchange_files(sent)
        for graded in work.notebooks:
            shown = for_formgrader(graded.master, graded.notebook, work.notes)
            files[f"{graded.master.name}.ipynb"] = nbformat.v4.writes(shown).encode(
                errors="replace"
            )
            prose = "".join(c.source for c in graded.master.graded.cells if c.cell_type != "code")
            files |= {name: picture for name, picture in self.unit.files.items() if name in prose}
        write_files(self.course.autograded / work.student / self.unit.name, files)

    def _enter_unreadable(self, student: str, cause: str) -> None:
        self._withdraw_feedback(student)
        for master in self.unit.masters:
            shown = self.course.autograded / student / self.unit.name / f"{master.name}.ipynb"
            shown.unlink(missing_ok=True)
        record = Record(self.inputs[student], unreadable=cause)
        enter_unreadable(
            self.gradebook, self.assignment, student, record, self.records.get(student)
        )
        self.gradebook.db.commit()

    def _withdraw_feedback(self, student: str) -> None:
        for master in self.unit.masters:
            page_path(self.course, student, self.unit.name, master.name).unlink(missing_ok=True)
