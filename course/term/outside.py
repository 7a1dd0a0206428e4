"""Marks from elsewhere, a Moodle quiz's export or a table of names, as a column of the final."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from nbgrader.api import Gradebook

from course.base.errors import CourseError
from course.base.facts import Facts
from course.base.folder import CourseFolder
from course.base.log import write_entry
from course.base.notes import Note
from course.base.rules import read_rules, write_rules
from course.base.tables import read_number, read_table
from course.export.tables import FINAL_COLUMNS
from course.gradebook.changes import shown
from course.people.admission import Admission
from course.people.names import plain, turns
from course.people.roster import Roster

# In Spanish, English and Catalan, after `plain`.
_NAME = re.compile(
    r"((nombre|nom|apellidos?|apellido\(s\)|cognoms?|(first|last|full|sur) ?name|name)"
    r"( completo?)?( y | i | and |, | ?/ ?)?)+|alumn[oae]s?(/a)?|estudiante?s?|student"
)
_EMAIL = re.compile(r".*\b(correo|correu|e-?mail)\b.*|adreca electronica")
_MARK = re.compile(
    r"(?:nota|calificacion|qualificacio|puntuacion?|grade|mark|score)(?: final| total)?"
    r"(?: ?\(?(?:/|sobre|out of) ?([\d.,]+)\)?)?"
)
_AVERAGE = re.compile(r"(promedio|media|mitjana|(overall |group )?average)\b")
_NO_MARK = {"", "-", "np", "n.p.", "no presentado", "no presentada", "no presentat", "absent"}
_NOT_YET = re.compile(r"(sin|not yet|no|encara no|requiere|requires|cal) .*(calific|grad|qualific)")


@dataclass(frozen=True)
class _Entry:
    where: Note
    name: str
    email: str
    mark: float | None  # Out of 10.
    provisional: bool


def add_marks(
    course: CourseFolder, gradebook: Gradebook, column: str, path: Path, out_of: float | None = None
) -> list[Note]:
    """Add the file's marks to the column, in place of any that the same students had there."""
    column = _column_called(course, gradebook, column)
    entries, is_quiz = _read(path, out_of)
    admission, roster = Admission(course, gradebook, []), Roster(gradebook)
    entries = [entry for entry in entries if admission.admits(entry.name, entry.email)]
    emails = Counter(name for name, _ in {(turns(e.name)[0], e.email) for e in entries})
    found = [
        (entry, _student(roster, entry, emails[turns(entry.name)[0]] == 1)) for entry in entries
    ]
    if unknown := [e.name for e, student in found if student is None and "@" not in e.email]:
        raise CourseError(Note("names_not_placed", file=path, names=unknown))
    by_student: dict[str, list[_Entry]] = {}
    for entry, student in found:
        student = roster.admit(student or roster.find("", entry.email), entry.name, entry.email)
        if student in by_student and not is_quiz:
            raise CourseError(Note("row_repeated", where=entry.where, student=student))
        by_student.setdefault(student, []).append(entry)
    earlier, replaced = Facts(gradebook, "outside").by_student(column), []
    for student, attempts in by_student.items():
        best = max((entry.mark for entry in attempts if entry.mark is not None), default=None)
        before = earlier.get(student, {}).get("mark")
        best = before if best is None else best  # Absent from this sitting, not from the last.
        if before not in (None, best):
            replaced.append(Note("went", cell=student, before=shown(before), now=shown(best)))
        is_open = any(entry.provisional for entry in attempts)
        _set(gradebook, column, student, {"mark": best, "provisional": is_open})
    gradebook.db.commit()
    notes = [Note("column_filled", column=column, count=len(by_student)), *replaced]
    for entry, student in found:
        if (
            student
            and not entry.email
            and len(turns(entry.name)) < len(turns(roster.names[student]))
        ):
            notes.append(Note("taken_for", name=entry.name, student=student))
    if new := sorted({entry.name or entry.email for entry, student in found if student is None}):
        notes.append(Note("newly_enrolled", students=new))
    if several := [student for student, attempts in by_student.items() if len(attempts) > 1]:
        notes.append(Note("best_attempt_taken", students=several))
    return notes


def remove_marks(course: CourseFolder, gradebook: Gradebook, column: str) -> Note:
    if not (students := Facts(gradebook, "outside").by_student(column)):
        raise CourseError(Note("no_column", column=column))
    for student in students:
        _set(gradebook, column, student, None)
    gradebook.db.commit()
    if column in (weights := read_rules(course.root).weights):
        write_rules(course.root, {"weights": {k: w for k, w in weights.items() if k != column}})
    return Note("column_removed", column=column)


def columns_of(gradebook: Gradebook) -> list[str]:
    return sorted({column for _, column in Facts(gradebook, "outside").all()})


def _set(gradebook: Gradebook, column: str, student: str, part: dict | None) -> None:
    facts = Facts(gradebook, "outside")
    if (before := facts.get(student, column)) != part:
        facts.set(part, student, column)
        marks = {"before": before and before["mark"], "after": part and part["mark"]}
        why = Note("mark_imported") if part else Note("column_removed", column=column)
        write_entry(gradebook, column, student, why, **marks)


def _column_called(course: CourseFolder, gradebook: Gradebook, typed: str) -> str:
    name = " ".join(typed.split())
    if not 0 < len(name) <= 60 or plain(name) in map(plain, course.unit_names() + FINAL_COLUMNS):
        raise CourseError(Note("odd_column_name"))
    return next((known for known in columns_of(gradebook) if plain(known) == plain(name)), name)


def _student(roster: Roster, entry: _Entry, is_alone: bool) -> str | None:
    """Without an email, a name may lack its last surname, if it then fits one student alone."""
    student, own = roster.find(entry.name, entry.email, is_alone), turns(entry.name)
    if student or entry.email or len(own) < 2:
        return student
    fits = [id for id, name in roster.names.items() if any(t[:-1] in own for t in turns(name))]
    return fits[0] if len(fits) == 1 else None


def _columns(header: list[str], pattern: re.Pattern[str]) -> list[int]:
    titles = (plain(title[:100]).rstrip(".:") for title in header)
    return [at for at, title in enumerate(titles) if pattern.fullmatch(title)]


def _read(path: Path, out_of: float | None) -> tuple[list[_Entry], bool]:
    """The entries, and whether the table is a quiz's, where one student may have several."""
    table = read_table(
        path,
        lambda row: bool(_columns(row, _MARK) and _columns(row, _NAME) + _columns(row, _EMAIL)),
    )
    if table is None:
        raise CourseError(Note("not_a_table_of_marks", file=path))
    names, emails, marks = (_columns(table.header, pattern) for pattern in (_NAME, _EMAIL, _MARK))
    if len(marks) > 1:
        raise CourseError(
            Note("several_mark_columns", file=path, columns=[table.header[at] for at in marks])
        )
    stated = _MARK.fullmatch(plain(table.header[marks[0]]).rstrip(".:"))
    stated_maximum = read_number(stated[1]) if stated else None
    maximum, entries = out_of or stated_maximum or 10.0, []
    for number, row in table.rows.items():
        row = row + [""] * len(table.header)
        name = " ".join(" ".join(row[at] for at in names).split())
        email, typed = row[emails[0]].strip() if emails else "", row[marks[0]]
        if not email and _AVERAGE.match(plain(name)):
            continue
        where, mark = Note("row_of", row=number, file=path), read_number(typed)
        if stated_maximum and read_number(typed.strip().removeprefix("-")) and mark is None:
            mark = 0.0  # A quiz that takes points off for wrong answers can end below 0.
        is_waiting = bool(_NOT_YET.match(plain(typed)))
        if "".join(row[len(table.header) :]).strip():
            raise CourseError(Note("row_split", where=where))
        if (mark or 0) > maximum or (
            mark is None and not is_waiting and plain(typed) not in _NO_MARK
        ):
            raise CourseError(Note("odd_mark", where=where, typed=typed[:40], maximum=maximum))
        if not (name or email):
            raise CourseError(Note("row_without_name", where=where))
        entries.append(
            _Entry(where, name, email, mark and round(10 * mark / maximum, 6), is_waiting)
        )
    if not entries:
        raise CourseError(Note("nobody_listed", file=path))
    return entries, bool(emails and stated_maximum)
