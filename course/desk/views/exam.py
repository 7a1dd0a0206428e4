"""Exams from the bank of problems."""

from course.desk.visit import Reply, Visit
from course.model.errors import CourseError
from course.model.notes import Note
from course.problems import exam_file, families_of


def show(visit: Visit) -> Reply:
    visit.units()  # For their titles.
    return visit.page("exam.html", families=families_of(visit.course))


def make(visit: Visit) -> Reply:
    if not (units := visit.fields.get("unidad")):
        raise CourseError(Note("no_unit_chosen"))
    if not (visit["variantes"].isdecimal() and len(visit["variantes"]) < 9):
        raise CourseError(Note("not_a_count", typed=visit["variantes"][:20]))
    is_paper, variants = visit["formato"] == "papel", int(visit["variantes"])
    content = exam_file(
        visit.course, units, "paper" if is_paper else "moodle", variants, visit["titulo"]
    )
    (path := visit.desk.shelf.place("examen.html" if is_paper else "examen.xml")).write_bytes(
        content
    )
    return {"html": visit.page("exam_made.html", path=path, is_paper=is_paper)}
