"""The student's feedback: one self-contained page, in Spanish, for each notebook."""

from pathlib import Path

from nbformat import NotebookNode

from course.base.fingerprint import digest, of_pages
from course.marks.result.notebooks import NotebookMarks
from course.notebook.unit import Unit
from course.pages.exercises import read_exercises
from course.pages.questions import questions_of
from course.pages.rendering import render

_HEAD_BYTES = 400


def feedback_page(
    notebook: NotebookNode, name: str, unit: Unit, student: str, marks: NotebookMarks
) -> str:
    public = [cell.source for master in unit.masters for cell in master.released.cells]
    title, exercises = read_exercises(notebook, marks, public)
    return render(
        "feedback.html",
        title=title or name,
        student=student,
        exercises=exercises,
        marks=marks,
        misconceptions=unit.misconceptions,
        max_score=sum(exercise.points for exercise in exercises),
        self_assessed={
            question.name: question
            for question in questions_of(unit)
            if question.notebook == name and _is_self_assessed(marks, question.name)
        },
        stamp=_stamp(student, marks),
    )


def shows_these_marks(page: Path, student: str, marks: NotebookMarks) -> bool:
    if not page.is_file():
        return False
    with page.open("rb") as file:
        return _stamp(student, marks).encode() in file.read(_HEAD_BYTES)


def _is_self_assessed(marks: NotebookMarks, cell: str) -> bool:
    return cell in marks.grades and marks.grades[cell].left_out == "self_assessed"


def _stamp(student: str, marks: NotebookMarks) -> str:
    return digest(student, repr(marks), of_pages())
