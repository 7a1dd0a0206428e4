"""`nbgrader export` with its usual columns, but quoted, and blank where it would invent a 0."""

from collections.abc import Iterator
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from course.base.folder import CourseFolder
from course.export.register import write_export
from course.export.tables import write_csv
from course.marks.result import Results
from course.marks.store import open_gradebook
from course.marks.store.reading import read_results

_COLUMNS = [
    *["assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"],
    *["raw_score", "late_submission_penalty", "score", "max_score", "status"],
]


class MarksCsv(ExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        course, destination = (
            CourseFolder(self.config, self.parent.coursedir),
            Path(self.to or "grades.csv"),
        )
        with open_gradebook(course) as ours:
            results = read_results(course, ours)
        self.log.info("Exporting grades to %s", destination)
        write_export(course, destination, write_csv(_COLUMNS, self._records(results)))

    def _records(self, results: Results) -> Iterator[list[object]]:
        """A unit's rows have the mark that counts; its resit's, that attempt's."""
        record, students = (
            results.record,
            {student.id: student for student in results.record.students},
        )
        wanted = set(map(str, self.assignment or record.units))
        for name in sorted(wanted & record.due_in_nbgrader.keys()):
            for id, result in (results.of_unit if name in record.units else results.of_sitting)(
                name
            ).items():
                person, student = results.people[id], students.get(id)
                if self.student and set(map(str, self.student)).isdisjoint(person.ids):
                    continue
                names = (
                    [student.last_name, student.first_name]
                    if student and student.first_name
                    else [person.name, ""]
                )
                penalty = None if result.earned is None else sum(result.penalties.values(), 0.0)
                yield [
                    *[name, results.in_force.due(name, id), result.time, id, *names, person.email],
                    *[result.earned, penalty, result.score, result.max_score, result.status],
                ]
