"""nbgrader's settings for this course. The `course` command reads them too."""

import os
import sysconfig
from pathlib import Path
from urllib.parse import quote

c = get_config()  # noqa: F821
root = Path(__file__).resolve().parent

c.CourseDirectory.root = str(root)
c.CourseDirectory.course_id = "clasificadores"
if set(str(root)) & set("?%"):  # In a URL, these mean something else.
    c.CourseDirectory.db_url = f"sqlite:///{quote(str(root / 'gradebook.db'), safe='/:')}"
# Running unit 3 in source/ saves a trained model there, which students must not get.
c.CourseDirectory.ignore = [
    ".ipynb_checkpoints",
    "*.pyc",
    "__pycache__",
    "feedback",
    "mi_modelo.keras",
]
c.Exchange.root = str(root / "exchange")

c.ClearSolutions.code_stub = {
    "python": 'raise NotImplementedError("Sustituye esta línea por tu respuesta")'
}
c.ClearSolutions.text_stub = "*Haz doble clic aquí y sustituye esta línea por tu respuesta.*"
c.Execute.timeout = 90  # Seconds a cell.
# Folders outside the unit that notebooks may read while they are graded, such as ["datos"].
c.Confinement.readable_folders = []

# nbgrader's commands and formgrader's buttons give the same marks and pages as `course`.
c.GenerateAssignment.preprocessors.append("course.plugin.StampCells")
c.GenerateAssignment.exporter_class = "course.plugin.Releaser"
c.Autograde.exporter_class = "course.plugin.Grader"
c.GenerateFeedback.exporter_class = "course.plugin.FeedbackPage"
c.GenerateFeedback.preprocessors = []
c.ExchangeFactory.release_feedback = "course.plugin.ReleaseFeedback"
c.ExportApp.plugin_class = "course.plugin.MarksCsv"

# nbgrader runs `alembic` from PATH, where it is missing if the environment is not activated.
if (scripts := sysconfig.get_path("scripts")) not in os.get_exec_path():
    os.environ["PATH"] = os.pathsep.join([scripts, *os.get_exec_path()])
