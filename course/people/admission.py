"""Decides who of a download comes in, before anything is stored."""

import logging

from nbgrader.api import Gradebook
from sqlalchemy import select

from course.base.errors import CourseError
from course.base.facts import FACTS
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.people.forgotten import Forgotten, trace_of_account, trace_of_email, trace_of_name
from course.people.ids import Known
from course.people.matching import Candidate, match_lines
from course.people.roster import student_names
from course.people.sender import Sender
from course.people.worksheet import Line

log = logging.getLogger(__name__)


class Admission:
    """Keeps out those who were erased, and a download that is not its worksheet's."""

    def __init__(
        self, course: CourseFolder, gradebook: Gradebook, lines: list[Line], readmit: bool = False
    ) -> None:
        self._lines, self._readmit, self._forgotten = lines, readmit, Forgotten(course)
        names = student_names(gradebook)
        self._borne = set(map(trace_of_name, names.values()))
        # Those known only from a worksheet or an exam have no folder to be found by.
        self.enrolled = [
            Known(id, "", Sender(names[id], "plain", id))
            for id in gradebook.db.scalars(select(FACTS.c.student).distinct())
            if id in names and not (course.submitted / id).exists()
        ]

    def senders(self, senders: list[Sender]) -> list[Sender]:
        matches = match_lines(self._lines, [Candidate(s.name, s.name, "", s) for s in senders])
        if self._lines and not matches and any(sender.lms == "moodle" for sender in senders):
            raise CourseError(Note("another_worksheet"))
        names = {trace_of_name(s.name): s.name for s in senders if s.lms == "moodle"}
        twins = [
            name
            for trace, name in names.items()
            if trace in self._borne and trace in self._forgotten
        ]
        if twins and not (self._lines or self._readmit):
            raise CourseError(Note("namesake_erased", names=twins))
        emails = {m.candidate.sender: m.line["email"] for m in matches if not m.as_team}
        kept = [s for s in senders if self.admits(s.name, emails.get(s, ""), trace_of_account(s))]
        if len(kept) < len(senders):
            log.warning(Note("erased_left_out", count=len(senders) - len(kept)))
        return kept

    def lines(self) -> list[Line]:
        return [line for line in self._lines if self.admits(line["name"], line["email"])]

    def admits(self, name: str, email: str, account: str = "") -> bool:
        """A name keeps someone out only if no student bears it, and no email clears them."""
        traces = {trace_of_email(email), account}
        is_cleared = email and self._forgotten.knows_email_of(trace_of_name(name))
        if not is_cleared and trace_of_name(name) not in self._borne:
            traces.add(trace_of_name(name))
        if self._readmit:
            self._forgotten.readmit(traces)
        return not any(trace in self._forgotten for trace in traces)
