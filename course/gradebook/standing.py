"""The mark that counts for each student in a unit: their own, their team's or their resit's."""

from collections.abc import Callable
from dataclasses import replace

from nbgrader.api import Gradebook

from course.base.facts import Facts
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.base.rules import Rules, read_rules
from course.gradebook.changes import log_changes, log_rules
from course.gradebook.lateness import apply_late_penalties
from course.gradebook.rows import Row, read_rows
from course.notebook.unit import Unit

ReadRows = Callable[[CourseFolder, Gradebook, Unit], list[Row]]


def catch_up(course: CourseFolder, gradebook: Gradebook, unit: str) -> None:
    """Bring penalties and the log up to date with whatever was changed elsewhere."""
    log_rules(gradebook, read_rules(course.root))
    apply_late_penalties(course, gradebook, unit)
    log_changes(gradebook, unit)
    gradebook.db.commit()


def current_rows(course: CourseFolder, gradebook: Gradebook, sitting: Unit) -> list[Row]:
    catch_up(course, gradebook, sitting.name)
    return read_rows(course, gradebook, sitting)


def sittings_of(gradebook: Gradebook, unit: Unit) -> list[Unit]:
    """The unit, and its resit if there has been one."""
    has_resit = any(assignment.name == unit.resit.name for assignment in gradebook.assignments)
    return [unit.first_sitting, *[unit.resit] * has_resit]


def counting_rows(
    course: CourseFolder, gradebook: Gradebook, unit: Unit, read: ReadRows = current_rows
) -> list[Row]:
    first, *resits = (read(course, gradebook, s) for s in sittings_of(gradebook, unit))
    again, rules = {row.student: row for rows in resits for row in rows}, read_rules(course.root)
    return [
        _that_counts(row, again[row.student], rules) if row.student in again else row
        for row in first
    ]


def changed_since_sent(gradebook: Gradebook, unit: str, counting: list[Row]) -> dict[str, float]:
    """Those whose mark is no longer the one exported to Moodle, with that one, out of 10."""
    sent = Facts(gradebook, "sent", unit).by_student()
    return {r.student: sent[r.student] for r in counting if sent.get(r.student, r.mark) != r.mark}


def _that_counts(first: Row, resit: Row, rules: Rules) -> Row:
    if resit.score is None:  # Unreadable or not yet graded, so it may still change the mark.
        status = resit.status if first.score is None else "needs_review"
        notes = [Note("in_the_resit", note=note) for note in resit.notes]
        return replace(first, status=status, notes=first.notes + notes, needs_checking=True)
    capped = (
        min(resit.score, round(rules.cap / 10 * resit.max_score, 6))
        if rules.cap < 10
        else resit.score
    )
    notes = [Note("resit_capped", cap=rules.cap)] * (capped < resit.score)
    if first.score is None:
        notes.insert(0, Note("only_resit", resit=resit.score))
    else:
        which = Note(rules.counts)
        notes.insert(0, Note("two_attempts", first=first.score, resit=resit.score, which=which))
    is_best = rules.counts == "best"
    stands = is_best and first.score is not None and first.score >= capped
    row = first if stands else replace(resit, unit=first.unit, score=capped)
    is_open = resit.status == "needs_review" or (is_best and first.status == "needs_review")
    status = "needs_review" if is_open else "graded"
    return replace(row, status=status, notes=row.notes + notes, terms=row.terms + notes)
