"""The class report: one page a unit, in Spanish, on who needs help and what to teach again."""

import statistics
from collections import Counter
from dataclasses import dataclass

from course.gradebook.marks import CellMark, NotebookMarks
from course.gradebook.rows import AWAITS_MARKING, Row
from course.model import cells
from course.model.records import Record
from course.model.unit import Unit
from course.pages.exercises import read_exercises
from course.pages.rendering import render

_BARS = 10
_MISCONCEPTIONS_SHOWN = 8


@dataclass(frozen=True)
class PassRate:
    title: str
    # How many students earned all, part or none of its points, or await their mark.
    outcomes: Counter[str]


def class_report(
    unit: Unit,
    rows: list[Row],
    marks: dict[str, dict[str, NotebookMarks]],
    records: dict[str, Record],
) -> str:
    scores = {row.student: row.score for row in rows if row.score is not None}
    title, rates = _pass_rates(unit, [marks[student] for student in scores])
    seen = Counter(
        name
        for student in scores
        if student in records
        for name in records[student].diagnoses
        if name in unit.misconceptions
    )
    maximum = max((row.max_score for row in rows), default=0) or 1
    bars = Counter(min(int(_BARS * score / maximum), _BARS - 1) for score in scores.values())
    return render(
        "report.html",
        title=title,
        rows=rows,
        graded=len(scores),
        median=statistics.median(scores.values()) if scores else None,
        maximum=maximum,
        histogram=[(maximum * bar / _BARS, bars[bar]) for bar in range(_BARS)],
        awaiting=sum(AWAITS_MARKING in row.notes for row in rows),
        rates=rates,
        misconceptions=[
            (unit.misconceptions[n], k) for n, k in seen.most_common(_MISCONCEPTIONS_SHOWN)
        ],
    )


def _pass_rates(unit: Unit, marks: list[dict[str, NotebookMarks]]) -> tuple[str, list[PassRate]]:
    title, rates = unit.name, []
    unmarked = CellMark(None, None, 0.0, True)
    for master in unit.masters:
        scored = [c for c in master.graded.cells if cells.is_test(c) or cells.is_marked_by_hand(c)]
        blank = NotebookMarks({str(cells.grade_id(cell)): unmarked for cell in scored})
        heading, exercises = read_exercises(master.graded, blank)
        title = heading if heading and len(unit.masters) == 1 else title
        for exercise in exercises:
            # An exercise with tests is judged on them, so that its bar is full before marking.
            parts = [part for part in exercise.scored if not part.by_hand] or exercise.scored
            outcomes: Counter[str] = Counter()
            for student in marks:
                grades = student.get(master.name, blank).grades
                own = [grades.get(part.name, unmarked) for part in parts]
                outcomes[_outcome(own, sum(part.points for part in parts))] += 1
            rates.append(PassRate(exercise.title, outcomes))
    return title, rates


def _outcome(marks: list[CellMark], points: float) -> str:
    if any(mark.auto is None and mark.manual is None for mark in marks):
        return "pending"
    score = sum(mark.score for mark in marks)
    return "full" if score >= points - 1e-9 else "part" if score > 0 else "none"
