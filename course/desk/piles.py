"""A question's answers, in piles of identical ones, with alike piles next to each other."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from course.marks.marking import AnswerMark, MarkAndComment
from course.notebook.student_cells import OwnCell, StudentCells
from course.pages.questions import Question, without_heading
from course.people.names import plain

_COMPARED = 2000  # Characters of each answer.


@dataclass
class Pile:
    cells: list[OwnCell]
    choice: str
    choice_is_right: bool | None
    marks: dict[str, AnswerMark] = field(default_factory=dict)  # All give the same.


def piles_of(
    question: Question,
    marks: dict[str, AnswerMark],
    chosen: dict[str, AnswerMark],
    written: dict[str, StudentCells],
) -> tuple[list[Pile], int, int]:
    """Also how many answers are blank, and how many cannot be shown until they are graded again.

    `chosen` has the marks of the choice that the question explains. All three go by folder.
    """
    blank, unseen, choice = 0, 0, question.choice
    piles: dict[str, Pile] = {}
    for student, mark in marks.items():
        if mark.auto is not None and mark.given == MarkAndComment() and not mark.pending:
            blank += 1
        elif student not in written:
            unseen += 1
        else:
            cells = work_on(question, written[student])
            picked = "\n".join(c.text for c in work_on(choice, written[student])) if choice else ""
            is_right = (
                chosen[student].auto == choice.points if choice and student in chosen else None
            )
            texts = [
                (cell.text if cell.kind == "code" else cell.text.split(), cell.pictures)
                for cell in cells
            ]
            # A task may be about anything in the notebook, so no two are taken to be the same.
            key = repr([texts, picked, mark.given, mark.pending, question.work or student])
            piles.setdefault(key, Pile(cells, picked, is_right)).marks[student] = mark
    return _alike_together(list(piles.values())), blank, unseen


def work_on(question: Question, written: StudentCells) -> list[OwnCell]:
    """The cells that it scores, less their given heading; for a task, those that they added."""
    return [
        replace(cell, text=without_heading(cell.text))
        for cell in written.cells
        if cell.notebook == question.notebook and cell.name in (question.work or [""])
    ]


def _alike_together(piles: list[Pile]) -> list[Pile]:
    """From the most typical answer, always on to the nearest one left; right choices first."""
    texts = (" ".join(cell.text for cell in pile.cells)[:_COMPARED] for pile in piles)
    stems = [{plain(word[:5]) for word in re.findall(r"\w+", text)} for text in texts]
    holders = Counter(stem for own in stems for stem in own)
    columns = {stem: at for at, stem in enumerate(sorted(s for s, n in holders.items() if n > 1))}
    weights = np.zeros((len(piles), len(columns)))
    for row, own in enumerate(stems):
        for stem in own & columns.keys():
            weights[row, columns[stem]] = np.log1p(len(piles) / holders[stem])
    weights /= np.linalg.norm(weights, axis=1, keepdims=True) + 1e-9
    likeness = weights @ weights.T
    priority = 2.0 * np.array([bool(pile.choice_is_right) for pile in piles])
    order, nearness = [], likeness.sum(axis=1) / (len(piles) or 1)
    for _ in piles:
        order.append(at := int(np.argmax(nearness + priority)))
        priority[at], nearness = -np.inf, likeness[at]
    return [piles[at] for at in order]
