"""nbgrader's settings for this course. The `course` command reads them too."""

from pathlib import Path

c = get_config()  # noqa: F821

c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = "clasificadores"

c.ClearSolutions.code_stub = {
    "python": 'raise NotImplementedError("Sustituye esta línea por tu respuesta")'
}
c.ClearSolutions.text_stub = "*Haz doble clic aquí y sustituye esta línea por tu respuesta.*"
