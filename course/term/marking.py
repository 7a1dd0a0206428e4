"""Marks one question across the class, by rubric, without overwriting anyone's change unseen."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

from nbgrader import api
from sqlalchemy import false

from course.base.errors import CourseError
from course.base.facts import FACTS, Facts
from course.base.fingerprint import digest
from course.base.notes import Note
from course.base.records import read_records
from course.gradebook.changes import log_changes
from course.gradebook.marks import NotebookMarks, of_the_unit, read_marks, read_rubrics
from course.gradebook.standing import sittings_of
from course.notebook.rubric import Criterion, Ticks, score_of
from course.notebook.unit import Unit
from course.pages.questions import Question

MOST_CRITERIA = 9  # One for each number key.


class Stale(CourseError):
    """What was on the screen has since been changed elsewhere."""


@dataclass(frozen=True)
class Given:
    """What the teacher gives an answer. With ticks, they decide the score."""

    score: float | None = None
    ticks: Ticks | None = None
    comment: str = ""


@dataclass(frozen=True)
class Standing:
    given: Given
    pending: bool
    auto: float | None
    basis: str  # A digest of the work and of the rubric.

    @property
    def version(self) -> str:
        return f"{self.basis}:{digest(asdict(self.given))[:16]}"


class Marking:
    """Takes no lock on the folder, so that marking goes on during a grading run."""

    def __init__(self, gradebook: api.Gradebook, sitting: Unit, question: Question) -> None:
        self.gradebook, self.unit, self.question = gradebook, sitting, question

    def rubric(self) -> list[Criterion]:
        """The notebook's, until a mark is given or it is edited here."""
        own = self.question.scheme.criteria[:MOST_CRITERIA] if self.question.scheme else []
        return read_rubrics(self.gradebook, self.unit.name).get(self.question.key, own)

    def standings(self, student: str | None = None) -> dict[str, Standing]:
        records, rubric = (
            read_records(self.gradebook, self.unit.name, student),
            self.rubric_version(),
        )
        found, name = {}, self.question.name
        for who, notebooks in read_marks(self.gradebook, self.unit.name, student).items():
            own = notebooks.get(self.question.notebook, NotebookMarks())
            if mark := own.grades.get(name):
                ticks = {c.id: float(share) for c, share in own.criteria.get(name, []) if share}
                given = Given(
                    mark.manual, ticks if name in own.criteria else None, own.comments.get(name, "")
                )
                work = records[who].answers.get(self.question.key) if who in records else None
                found[who] = Standing(given, mark.pending, mark.auto, digest(work, rubric)[:16])
        return found

    def rubric_version(self) -> str:
        return digest(list(map(asdict, self.rubric())))[:16]

    def give(self, seen: Mapping[str, str], given: Given) -> dict[str, Standing]:
        """Save it for all these students or for none. `seen` has the version shown of each."""
        self._begin()
        only = next(iter(seen)) if len(seen) == 1 else None
        rubric, now = self.rubric(), self.standings(only)
        given = self._checked(given, rubric)
        for student, version in seen.items():
            own = now.get(student)
            is_repeat = own and own.given == given and version.startswith(own.basis)
            if not (own and (own.version == version or is_repeat)):
                self.gradebook.db.rollback()
                raise Stale(Note("changed_elsewhere"))
        if given.ticks is not None:
            self._store(rubric)
        for student, grade in self._rows(api.Grade, self.unit, set(seen)).items():
            grade.manual_score = given.score
            grade.needs_manual_grade = given.score is None and grade.auto_score is None
            Facts(self.gradebook, "ticks", self.unit.name).set(
                given.ticks, student, self.question.key
            )
        for comment in self._rows(api.Comment, self.unit, set(seen)).values():
            comment.manual_comment = given.comment or None
        self.gradebook.db.flush()
        log_changes(self.gradebook, self.unit.name, only)
        saved = self.standings(only)
        self.gradebook.db.commit()
        return {student: saved[student] for student in seen}

    def set_rubric(self, seen: str, rubric: list[Criterion]) -> None:
        """Everyone who was marked by its ticks, in either sitting, gets what they now give."""
        self._begin()
        if seen != self.rubric_version():
            self.gradebook.db.rollback()
            raise Stale(Note("changed_elsewhere"))
        sittings = sittings_of(self.gradebook, self.unit)
        for sitting in sittings:
            log_changes(self.gradebook, sitting.name)
            standings = Marking(self.gradebook, sitting, self.question).standings()
            for student, grade in self._rows(api.Grade, sitting, set(standings)).items():
                if rubric and (ticks := standings[student].given.ticks) is not None:
                    grade.manual_score = score_of(rubric, ticks, self.question.points)
                else:  # Its mark stays, as one given freely.
                    Facts(self.gradebook, "ticks", sitting.name).set(
                        None, student, self.question.key
                    )
        self._store(rubric)
        self.gradebook.db.flush()
        for sitting in sittings:
            log_changes(self.gradebook, sitting.name, because=Note("rubric_edited"))
        self.gradebook.db.commit()

    def _checked(self, given: Given, rubric: list[Criterion]) -> Given:
        points, comment = self.question.points, given.comment.strip()
        if given.ticks is not None:
            ticks = {
                c.id: float(given.ticks[c.id]) for c in rubric if given.ticks.get(c.id) in (0.5, 1)
            }
            return Given(float(score_of(rubric, ticks, points)), ticks if rubric else None, comment)
        if given.score is not None and not 0 <= given.score <= points:
            raise CourseError(Note("not_a_number", typed=f"{given.score:g}", largest=points))
        return Given(given.score, None, comment)

    def _begin(self) -> None:
        """An empty write takes SQLite's lock, so nothing changes between the check and the save."""
        self.gradebook.db.execute(FACTS.delete().where(false()))

    def _store(self, rubric: list[Criterion]) -> None:
        facts = Facts(self.gradebook, "rubric", self.unit.first_sitting.name)
        facts.set(list(map(asdict, rubric)), key=self.question.key)

    def _rows(
        self, table: type, sitting: Unit, students: set[str]
    ) -> dict[str, api.Grade | api.Comment]:
        query = of_the_unit(sitting.name, None, table, table).where(
            api.Notebook.name == self.question.notebook,
            api.BaseCell.name == self.question.name,
            api.SubmittedAssignment.student_id.in_(students),
        )
        return {student: row for student, _, _, row in self.gradebook.db.execute(query)}
