"""Exams from the bank of problems."""

from collections.abc import Callable

from course.desk.visit import Reply, Visit, render
from course.model.errors import CourseError
from course.model.notes import Note
from course.problems import exam_file, families_of


def show(visit: Visit) -> Reply:
    visit.units()  # For their titles.
    return visit.page("exam.html", families=families_of(visit.course))


def make(visit: Visit) -> Callable[[], Reply]:
    if not (chosen := visit.fields.get("problema")):
        raise CourseError(Note("no_problem_chosen"))
    if not (visit["variantes"].isdecimal() and len(visit["variantes"]) < 9):
        raise CourseError(Note("not_a_count", typed=visit["variantes"][:20]))

    def draw() -> Reply:
        is_paper, terms = visit["formato"] == "papel", (int(visit["variantes"]), visit["titulo"])
        content = exam_file(visit.course, [], "paper" if is_paper else "moodle", *terms, chosen)
        path = visit.desk.shelf.place("examen.html" if is_paper else "examen.xml")
        path.write_bytes(content)
        return {"html": render("exam_made.html", path=path, is_paper=is_paper)}

    return draw
