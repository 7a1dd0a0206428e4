"""What goes back to each student, and what is withheld, whichever way it goes."""

from collections.abc import Iterable
from dataclasses import dataclass

from course.base.fingerprint import digest
from course.base.folder import CourseFolder
from course.marks.decisions import Sending
from course.marks.result import Results
from course.marks.result.unit_result import UnitResult
from course.marks.store.change import Change
from course.moodle.archives import feedback_name
from course.moodle.comments import our_comment, scaled
from course.notebook.unit import Unit
from course.pages.publishing import page_path
from course.pages.questions import labels_of


@dataclass(frozen=True)
class Return:
    grade: float  # On the assignment's scale.
    comment: str
    pages: dict[str, bytes]  # By file name.
    sending: Sending  # For the record, once it has gone.


def why_withheld(result: UnitResult | None, provisional: bool = False) -> str | None:
    """The code of the note that says so."""
    if result is None or result.status == "missing":
        return "blank_unmatched"
    if not result.counts:
        return "blank_not_counted"
    if result.is_draft:
        return "blank_not_handed_in"
    if result.status == "unreadable":
        return "blank_unreadable"
    if result.score is None:
        return "blank_not_graded" if result.outdated else "blank_not_in_download"
    if any(doubt.note.code == "newer_in_moodle" for doubt in result.doubts):
        return "changed_in_moodle"
    if not (result.is_final or provisional):
        return "blank_under_review"
    return None


def result_for(results: Results, sitting: Unit, person: str) -> UnitResult | None:
    """The mark that counts in the unit, for someone who takes part in this sitting."""
    if person not in results.of_sitting(sitting.name):
        return None
    return results.of_unit(sitting.first_sitting.name)[person]


def return_for(
    course: CourseFolder,
    results: Results,
    sitting: Unit,
    result: UnitResult,
    maximum: float,
    with_pages: bool,
) -> Return:
    """The mark that counts, with the feedback on this sitting's attempt."""
    attempt = results.of_sitting(sitting.name)[result.student]
    pages = _pages_of(course, sitting, attempt) if with_pages else {}
    grade, labels = scaled(result.mark or 0.0, maximum), labels_of(sitting.first_sitting)
    comment = our_comment(
        (grade, maximum),
        (result.score or 0.0, result.max_score),
        result.is_final,
        [note.worded("es", labels) for note in result.adjustments],
        has_page=bool(pages),
    )
    sending = Sending(
        sitting=sitting.first_sitting.name,
        person=result.student,
        mark=result.mark,
        attempt=sitting.name,
        feedback=results.feedback_version(attempt),
        comment=comment,
        pages=digest_of_pages(pages.values()),
    )
    return Return(grade, comment, pages, sending)


def digest_of_pages(pages: Iterable[bytes]) -> str:
    """Whatever their names, which Moodle may change."""
    return digest(*sorted(pages))[:16]


def nothing_for(sitting: Unit, person: str) -> Sending:
    """That the unit has gone back makes the 0 of someone with no work final."""
    return Sending(sitting=sitting.name, person=person, mark=None, attempt=sitting.name)


def note_as_sent(change: Change, sendings: list[Sending]) -> None:
    """Less those that only repeat the last."""
    for new in sendings:
        last = change.results.in_force.sent.get((new.sitting, new.person))
        if last is None or (new.mark is not None and _gist(new) != _gist(last)):
            change.add(new)


def _gist(sending: Sending) -> tuple[object, ...]:
    return sending.mark, sending.attempt, sending.feedback, sending.comment, sending.pages


def _pages_of(course: CourseFolder, sitting: Unit, attempt: UnitResult) -> dict[str, bytes]:
    if attempt.earned is None:
        return {}
    paths = {
        m.name: page_path(course, attempt.folder, sitting.name, m.name) for m in sitting.masters
    }
    return {
        feedback_name(name): path.read_bytes() for name, path in paths.items() if path.is_file()
    }
