"""Exams from the bank of problems."""

from collections.abc import Callable

from course.base.errors import CourseError
from course.base.notes import Note
from course.desk.request import Reply, Request, render
from course.problems import exam_file, families_of


def show(request: Request) -> Reply:
    return request.page("exam.html", units=request.units, families=families_of(request.course))


def make(request: Request) -> Callable[[], Reply]:
    if not (chosen := request.fields.get("problema")):
        raise CourseError(Note("no_problem_chosen"))
    if not (request["variantes"].isdecimal() and len(request["variantes"]) < 9):
        raise CourseError(Note("not_a_count", typed=request["variantes"][:20]))

    def draw() -> Reply:
        is_paper, terms = (
            request["formato"] == "papel",
            (int(request["variantes"]), request["titulo"]),
        )
        content = exam_file(request.course, [], "paper" if is_paper else "moodle", *terms, chosen)
        path = request.desk.temp_files.place("examen.html" if is_paper else "examen.xml")
        path.write_bytes(content)
        return {"html": render("exam_made.html", path=path, is_paper=is_paper)}

    return draw
