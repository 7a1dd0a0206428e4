"""A piece of work's result cell by cell, as its feedback and the class report show it."""

from dataclasses import dataclass, field

from course.base.folder import RESIT
from course.base.notes import Note
from course.marks.facts import LeftOut
from course.marks.result import Results
from course.marks.result.works import UNMARKED, is_stale
from course.notebook.rubric import Criterion, score_of


@dataclass(frozen=True)
class CellMark:
    auto: float | None
    manual: float | None
    extra: float
    pending: bool
    points: float = 0.0
    left_out: LeftOut = ""

    @property
    def score(self) -> float:
        earned = (self.manual if self.manual is not None else self.auto or 0.0) + self.extra
        return 0.0 if self.left_out else earned


@dataclass
class NotebookMarks:
    grades: dict[str, CellMark] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    score: float = 0.0  # This notebook's share of the result.
    is_final: bool = True
    adjustments: list[Note] = field(default_factory=list)  # Lateness, or a mark set by hand.
    is_overridden: bool = False
    superseded: list[str] = field(default_factory=list)  # Marked or commented on, then changed.
    # For each cell whose mark is that of its rubric, the criteria and how far each is met.
    criteria: dict[str, list[tuple[Criterion, float]]] = field(default_factory=dict)
    cap: float = 10  # Out of 10. A resit's page says so, but shows what was earned.


Marks = dict[str, NotebookMarks]  # One folder's, by notebook.


def marks_of(results: Results, sitting: str, folder: str) -> Marks:
    """Nothing for work that has no points."""
    record, place, name = results.record, (sitting, folder), sitting.removesuffix(RESIT)
    earned = results.of_works(sitting).get(folder)
    if earned is None or earned.earned is None:
        return {}
    submission, grading = record.submissions[place], results.works.gradings.get(place)
    left_out, rubrics = results.in_force.left_out[name], results.in_force.rubrics[name]
    given, worth = results.in_force.manual_marks.get(place, {}), record.units[name].points

    marks: Marks = {}
    for key in dict.fromkeys([*worth, *submission.comments]):
        notebook, _, cell = key.partition("/")
        own, manual = marks.setdefault(notebook, NotebookMarks()), given.get(key)
        points = submission.cells.get(key, UNMARKED)
        if key in worth:
            is_pending = key in earned.to_mark or key in earned.changed
            own.grades[cell] = CellMark(
                points.auto,
                points.manual,
                points.extra,
                is_pending,
                worth[key],
                left_out.get(key, ""),
            )
        if key in submission.comments:
            own.comments[cell] = submission.comments[key]
        was_seen = points.manual is not None or key in submission.comments
        if was_seen and is_stale(manual, grading, worth.get(key, 0.0)):
            own.superseded.append(cell)
        rubric = rubrics.get(key, [])
        ticks = manual.ticks if manual and key in worth else None
        if ticks is not None and points.manual == score_of(rubric, ticks, worth[key]):
            own.criteria[cell] = [(criterion, ticks.get(criterion.id, 0)) for criterion in rubric]

    result = results.of_folder(sitting, folder)
    for notebook, own in marks.items():
        counted = [mark for mark in own.grades.values() if not mark.left_out]
        if result.override and result.override.mark is not None:
            own.score = result.override.mark / 10 * sum(mark.points for mark in counted)
        else:
            total = sum(mark.score for mark in counted)
            own.score = max(total - result.penalties.get(notebook, 0), 0)
        own.is_final, own.is_overridden = result.is_final, bool(result.override)
        own.adjustments = [n for n in result.adjustments if n.code not in left_out.values()]
        own.cap = record.rules.cap if sitting != name else 10
    return marks
