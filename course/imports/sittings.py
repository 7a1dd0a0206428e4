"""Tells a unit's worksheet from its resit's, and both from any other."""

from course.base.errors import CourseError
from course.base.notes import Note
from course.imports.directory import Directory
from course.imports.worksheet import numbers_in, rows_of_its_own
from course.marks.result import Results
from course.moodle.worksheet import Worksheet
from course.notebook.unit import Unit


def sitting_of(results: Results, unit: Unit, worksheet: Worksheet) -> tuple[Unit, bool]:
    """Also whether its participants' numbers prove it, as names and teams do not."""
    directory = Directory(results.people)
    listed = set()
    for line in worksheet.lines:
        by_id = directory.by_emails_start(line["email"])
        ids = [
            directory.by_email(line["email"]),
            by_id,
            *(id for _, id in directory.bearers(line["name"])),
        ]
        listed |= {results.people[id].id for id in ids if id}

    def evidence(sitting: Unit) -> tuple[int, int, int]:
        """Rows that fit by number, by team, and by someone whose mark did not come from Moodle."""
        numbered = numbers_in(results.people, sitting.name)
        marked = (r.student for r in results.hand_ins(sitting.name) if r.student not in numbered)
        return *rows_of_its_own(results.people, sitting.name, worksheet), len(
            listed.intersection(marked)
        )

    sitting = max([unit.first_sitting, unit.resit], key=evidence)
    if not any(found := evidence(sitting)):
        raise CourseError(Note("worksheet_of_nobody", unit=unit.name))
    return sitting, bool(found[0])
