"""Tells a unit's worksheet from its resit's, and both from any other."""

from course.base.errors import CourseError
from course.base.notes import Note
from course.imports.directory import Directory
from course.imports.worksheet import hand_ins_repeated, numbers_in, rows_of_its_own
from course.marks.result import Results
from course.moodle.status import participants_in
from course.moodle.worksheet import Worksheet
from course.notebook.unit import Unit


def sitting_of(results: Results, unit: Unit, worksheet: Worksheet) -> tuple[Unit, bool]:
    """Also whether its participants' numbers or times prove it, as names and teams do not."""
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

    repeats = hand_ins_repeated(results.people, participants_in(worksheet, results.record.zone))

    def evidence(sitting: Unit) -> tuple[int, int, int]:
        """Rows that fit by number or time, by team, and by someone marked who has no number."""
        by_number, by_team = rows_of_its_own(results.people, sitting.name, worksheet)
        numbered = numbers_in(results.people, sitting.name)
        marked = (r.student for r in results.hand_ins(sitting.name) if r.student not in numbered)
        return by_number + repeats[sitting.name], by_team, len(listed.intersection(marked))

    sitting = max([unit.first_sitting, unit.resit], key=evidence)
    if not any(found := evidence(sitting)):
        raise CourseError(Note("worksheet_of_nobody", unit=unit.name))
    return sitting, bool(found[0])
