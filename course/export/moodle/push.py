"""Sends what a preview showed, reads it back, and logs what Moodle really stored."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from nbgrader.api import Gradebook

from course.base import dates
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.base.numbers import shown
from course.base.progress import OnProgress
from course.export.moodle.preview import Parcel, Preview, contents_of, differences
from course.export.moodle.returns import note_as_sent
from course.marks.decisions import Sending
from course.marks.facts import Event
from course.marks.store.change import Change
from course.moodle.comments import with_ours
from course.moodle.service.client import Refusal
from course.moodle.service.grades import HTML

_LOGGED_AT_ONCE = 25  # What a kill leaves unlogged, the next push finds in Moodle and logs.
_FAILURES_TO_GIVE_UP = 3


@dataclass
class Pushed:
    already_there: int
    sent: int = 0
    failures: list[Note] = field(default_factory=list)

    @property
    def heading(self) -> Note:
        return Note("push_done", sent=self.sent, there=self.already_there)


def push(
    course: CourseFolder,
    gradebook: Gradebook,
    preview: Preview,
    approved: Collection[str],
    on_progress: OnProgress,
) -> Pushed:
    """`approved` holds the `seen` of each parcel to send."""
    pushed = Pushed(len(preview.unchanged))
    parcels = [one for one in preview.parcels if one.seen in approved]
    # A rubric that we were not told of erases grades, so those with none to lose go first.
    parcels.sort(key=lambda one: one.held.grade is not None)
    unlogged = [*preview.without_work, *(_sending(preview, one) for one in preview.unchanged)]
    left = [
        _left_in_moodle(preview, one)
        for one in preview.parcels
        if one.seen not in approved and "its_grade" in one.not_ours
    ]

    def log() -> None:
        with Change(course, gradebook, [preview.sitting]) as change:
            note_as_sent(change, unlogged)
            change.add(*left)
        unlogged.clear()
        left.clear()

    is_hopeless = False
    try:
        for done, parcel in enumerate(parcels):
            on_progress(done, len(parcels))
            if is_hopeless:
                pushed.failures.append(Note("push_given_up", count=len(parcels) - done))
                break
            try:
                _send(preview, parcel)
            except Refusal as refusal:
                failure = Note("not_pushed", student=parcel.student, cause=refusal.note)
                pushed.failures.append(failure)
                is_hopeless = refusal.note.code == "grade_erased" or (
                    len(pushed.failures) >= _FAILURES_TO_GIVE_UP and not pushed.sent
                )
                continue
            pushed.sent += 1
            unlogged.append(_sending(preview, parcel))
            if len(unlogged) >= _LOGGED_AT_ONCE:
                log()
        on_progress(len(parcels), len(parcels))
    finally:
        log()
    return pushed


def _send(preview: Preview, parcel: Parcel) -> None:
    grades, row, back = preview.grades, parcel.row, parcel.back
    if (held := grades.read(row)) != parcel.held:
        raise Refusal(Note("edited_meanwhile"))
    comment = with_ours(held.comment, back.comment, is_html=held.format == HTML)
    grades.write(row, held, back.grade, comment, back.pages)
    stored = contents_of(grades, grades.read(row))
    if stored.grade is None and held.grade is not None:
        raise Refusal(Note("grade_erased", grade=shown(held.grade)))
    if missing := differences(preview.assignment, stored, back):
        raise Refusal(Note("not_stored", what=list(map(Note, missing))))


def _left_in_moodle(preview: Preview, parcel: Parcel) -> Event:
    """For the student's history, as their mark here is not the one that they see."""
    held, maximum = shown(parcel.held.grade), preview.assignment.maximum
    said, sending = [Note("differs_in_moodle", grade=held, maximum=maximum)], parcel.back.sending
    return Event(time=dates.now(), sitting=sending.sitting, person=sending.person, said=said)


def _sending(preview: Preview, parcel: Parcel) -> Sending:
    said = [Note("pushed", grade=parcel.back.grade, maximum=preview.assignment.maximum)]
    if "its_grade" in parcel.not_ours:
        said.append(Note("pushed_over", grade=shown(parcel.held.grade)))
    return replace(parcel.back.sending, said=said)
