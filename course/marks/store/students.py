"""nbgrader's own row for each student, which its submissions hang on."""

from nbgrader import api

from course.people.names import is_anonymous


def enrol(gradebook: api.Gradebook, id: str, name: str = "", email: str = "") -> None:
    """Add the row, or give it the name that it lacks, for formgrader to show."""
    student = gradebook.db.get(api.Student, id)
    if student is None:
        gradebook.db.add(student := api.Student(id=id, email=email or None))
    is_unnamed = not student.last_name or is_anonymous(student.last_name)
    if name and is_unnamed and not student.first_name:
        # Formgrader writes names into its pages unescaped, and "None" for a part left out.
        student.first_name, student.last_name = "", name.translate(str.maketrans('<>"', "‹›”"))
    if student.first_name == "" and student.id.startswith(f"{student.last_name} ("):
        student.first_name = None  # Manual Grading then shows the id, which tells namesakes apart.
