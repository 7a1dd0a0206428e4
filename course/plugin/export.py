"""`nbgrader export` with its usual columns, but quoted, and blank where it would invent a 0."""

from collections.abc import Iterator
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from course.base.atomic import write_file
from course.base.folder import CourseFolder
from course.base.records import create_tables
from course.export.tables import write_csv
from course.gradebook.rows import read_rows
from course.notebook.unit import read_unit

_COLUMNS = [
    *["assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"],
    *["raw_score", "late_submission_penalty", "score", "max_score", "status"],
]


class MarksCsv(ExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        create_tables(gradebook)
        destination = Path(self.to or "grades.csv")
        self.log.info("Exporting grades to %s", destination)
        write_file(destination, write_csv(_COLUMNS, self._records(gradebook)))

    def _records(self, gradebook: Gradebook) -> Iterator[list[object]]:
        course = CourseFolder(self.config, self.parent.coursedir)
        students = {student.id: student for student in gradebook.students}
        wanted = set(map(str, self.student or students)) & students.keys()
        units = set(map(str, self.assignment or course.unit_names()))
        for assignment in (a for a in gradebook.assignments if a.name in units):
            submissions = {sent.student_id: sent for sent in assignment.submissions}
            for row in read_rows(course, gradebook, read_unit(course, assignment.name)):
                if row.student not in wanted:
                    continue
                student = students[row.student]
                sent = submissions.get(row.student) if row.score is not None else None
                yield [
                    *[row.unit, assignment.duedate, sent and sent.timestamp, row.student],
                    *[student.last_name, student.first_name, student.email],
                    *[sent and sent.score, sent and sent.late_submission_penalty],
                    *[row.score, row.max_score, row.status],
                ]
