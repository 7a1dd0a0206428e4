"""`nbgrader export` with its usual columns, but quoted, and blank where it would invent a 0."""

from collections.abc import Collection, Iterator
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.plugins import ExportPlugin

from course.base.folder import RESIT, CourseFolder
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
        rows = rows_for_nbgrader(
            results, list(map(str, self.assignment)), list(map(str, self.student))
        )
        write_export(course, destination, write_csv(_COLUMNS, rows))


def rows_for_nbgrader(
    results: Results, assignments: Collection[str] = (), students: Collection[str] = ()
) -> Iterator[list[object]]:
    """By default, of all units and people. A resit's rows, if asked for, have that attempt."""
    record, known = results.record, {student.id: student for student in results.record.students}
    for name in sorted(set(assignments or record.units) & record.due_in_nbgrader.keys()):
        if name.removesuffix(RESIT) not in record.units:
            continue
        rows = results.of_sitting(name) if name.endswith(RESIT) else results.of_unit(name)
        for id, result in rows.items():
            person, student = results.people[id], known.get(id)
            if students and set(students).isdisjoint(person.ids):
                continue
            names = [person.name, ""]
            if student and student.first_name:
                names = [student.last_name, student.first_name]
            penalty = None if result.earned is None else sum(result.penalties.values(), 0.0)
            yield [
                *[name, results.in_force.due(name, id), result.time, id, *names, person.email],
                *[result.earned, penalty, result.score, result.max_score, result.status],
            ]
