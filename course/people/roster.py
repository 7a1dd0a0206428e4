"""The students in nbgrader's gradebook."""

import itertools
from collections import defaultdict

from nbgrader import api
from sqlalchemy import select

from course.base.errors import CourseError
from course.base.facts import Facts
from course.base.notes import Note
from course.people.names import fold, is_anonymous, plain, safe_name, turns, words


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


def student_called(gradebook: api.Gradebook, typed: str) -> str:
    """The id of the one student who has this id or email, or all these words in their name."""
    names, wanted = student_names(gradebook), words(typed)
    if typed in names:
        return typed
    found = [
        s.id
        for s in gradebook.students
        if plain(typed) in map(plain, filter(None, [s.id, s.email]))
    ] or [id for id, name in names.items() if wanted and wanted <= words(f"{id} {name}")]
    if len(found) > 1:
        raise CourseError(Note("several_students", typed=typed, students=sorted(found)))
    if not found:
        raise CourseError(Note("no_student", typed=typed))
    return found[0]


def unsettled_namesakes(gradebook: api.Gradebook) -> set[str]:
    """Those who share a name with someone from whom no email tells them."""
    names, bearers = student_names(gradebook), defaultdict(list)
    for student in gradebook.students:
        bearers[plain(names[student.id])].append(student)
    shared = (group for group in bearers.values() if len(group) > 1)
    return {student.id for group in shared if not all(s.email for s in group) for student in group}


def group_names(gradebook: api.Gradebook) -> list[str]:
    return sorted(set(Facts(gradebook, "group").by_student().values()))


def members_of(gradebook: api.Gradebook, group: str) -> set[str]:
    groups = Facts(gradebook, "group").by_student()
    if members := {student for student, own in groups.items() if plain(own) == plain(group)}:
        return members
    known = group_names(gradebook)
    raise CourseError(Note("no_group", typed=group, groups=known) if known else Note("no_groups"))


class Roster:
    """Finds the students that a table's rows stand for, and enrols those who are new."""

    def __init__(self, gradebook: api.Gradebook) -> None:
        self._gradebook, self.names = gradebook, student_names(gradebook)
        self._emails = {s.id: s.email.casefold() for s in gradebook.students if s.email}
        self._owners = {email: id for id, email in self._emails.items()}
        self._bearers: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for id, name in self.names.items():
            for key in {turns(id)[0], turns(name)[0]}:
                self._bearers[key].append(id)

    def find(self, name: str, email: str, by_name: bool = True) -> str | None:
        """By email; else the name's only bearer, unless their email says otherwise."""
        if owner := self._owners.get(email.casefold()):
            return owner
        fits = [id for id in self._bearers[turns(name)[0]] if not (email and id in self._emails)]
        return fits[0] if by_name and len(fits) == 1 else None

    def admit(self, student: str | None, name: str, email: str) -> str:
        """Note the student's email or, given no student, enrol a new one. Returns their id."""
        if student is None:
            base, taken = safe_name(name.lstrip(". ") or email, 120), set(map(fold, self.names))
            ids = itertools.chain([base], (f"{base} ({n})" for n in itertools.count(2)))
            student = next(id for id in ids if fold(id) not in taken)
            self.names[student] = name
        entry = enrol(self._gradebook, student, name)
        if "@" in email and not entry.email:
            entry.email, self._emails[student] = email, email.casefold()
            self._owners[email.casefold()] = student
        return student
