"""The students in nbgrader's gradebook."""

from nbgrader import api
from sqlalchemy import select

from course.people.names import is_anonymous


def enrol(gradebook: api.Gradebook, student_id: str, name: str | None = None) -> api.Student:
    student = gradebook.db.get(api.Student, student_id)
    if student is None:
        gradebook.db.add(student := api.Student(id=student_id))
    is_unnamed = not student.last_name or is_anonymous(student.last_name)
    if name and is_unnamed and not student.first_name:
        # Formgrader writes names into its pages unescaped, and "None" for a part left out.
        student.first_name, student.last_name = "", name.translate(str.maketrans('<>"', "‹›”"))
    if student.first_name == "" and student.id.startswith(f"{student.last_name} ("):
        student.first_name = None  # Manual Grading then shows the id, which tells namesakes apart.
    return student


def student_names(gradebook: api.Gradebook) -> dict[str, str]:
    query = select(api.Student.id, api.Student.first_name, api.Student.last_name)
    return {id: " ".join(filter(None, parts)) or id for id, *parts in gradebook.db.execute(query)}
