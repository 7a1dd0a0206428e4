"""The one way to write to the record: a transaction that ends with the log and nbgrader in step."""

import getpass
from datetime import datetime
from typing import Any, Self

from nbgrader.api import Gradebook

from course.base import dates
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.base.numbers import shown
from course.marks.decisions import Decision
from course.marks.facts import Event
from course.marks.record import Place, Record
from course.marks.result import Results
from course.marks.store.backups import note_state
from course.marks.store.formgrader import edits_elsewhere, mirror
from course.marks.store.moves import unlogged_moves
from course.marks.store.reading import Units, all_units, read_record
from course.marks.store.tables import add_rows, begin, replace_row


class Change:
    """Entering it takes the gradebook's lock, and stores what was edited elsewhere.

    Leaving it commits all that was added or, after an error, nothing.
    """

    results: Results
    time: datetime

    def __init__(
        self, course: CourseFolder, gradebook: Gradebook, units: Units, after: Self | None = None
    ) -> None:
        """With `after`, it carries on that change: the log shows them, and all between, as one."""
        self.course, self.gradebook, self._after = course, gradebook, after
        self.units = all_units(course) if units is None else list(units)
        self._moves: list[Event] = list(after._moves) if after else []

    def __enter__(self) -> Self:
        begin(self.gradebook, writing=True)
        try:
            record = self._read()
            record.add(edits := edits_elsewhere(record))
            add_rows(self.gradebook, edits)
            self.results = Results(record)
            if self._after is None:
                add_rows(self.gradebook, unlogged_moves(self.gradebook, self.results))
            if edits:
                mirror(self.gradebook, self.results, record.now)
        except BaseException:
            self.gradebook.db.rollback()
            raise
        self.time = self._after.time if self._after else dates.now()
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        try:
            if error is None:
                mirror(self.gradebook, self.reread(), self.time)
                moves = unlogged_moves(self.gradebook, self.results, self.time)
                add_rows(self.gradebook, moves)
                self._moves += moves
                self.gradebook.db.commit()
                note_state(self.course)
        finally:
            self.gradebook.db.rollback()

    def moved(self) -> list[Note]:
        """Once it has been left: whose marks it moved, and whose now differ from Moodle's."""
        results, first, last = (
            self.results,
            dict[Place, float | None](),
            dict[Place, float | None](),
        )
        for move in self._moves:
            first.setdefault((move.sitting, move.person), move.before)
            last[move.sitting, move.person] = move.after
        notes = []
        for (part, id), before in first.items():
            if before is None or before == last[part, id]:
                continue
            said = [Note("mark_went", before=shown(before), now=shown(last[part, id]))]
            sent = results.in_force.sent.get((part, id))
            if sent and sent.mark not in (None, last[part, id]):
                said.append(Note("was_sent", sent=shown(sent.mark)))
            note = Note("about_student", student=id, said=said)
            is_plain = len({part for part, _ in first}) == 1
            notes.append(note if is_plain else Note("about_notebook", notebook=part, note=note))
        return notes

    def add(self, *rows: Any) -> None:
        """Store facts, and decisions, which are dated and signed here."""
        for row in rows:
            if isinstance(row, Decision):
                row.time, row.author = self.time, author()
        add_rows(self.gradebook, rows)

    def reread(self) -> Results:
        """The results with all that has been added so far."""
        self.results = Results(self._read())
        return self.results

    def _read(self) -> Record:
        self.gradebook.db.flush()
        record, changed = read_record(self.course, self.gradebook, self.units)
        for work in changed:
            replace_row(self.gradebook, work, "sitting", "folder")
        return record


def author() -> str:
    """The name of this computer's user."""
    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError):
        return ""
