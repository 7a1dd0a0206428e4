"""Reads and writes one student's grade, comment and feedback files in an assignment."""

from dataclasses import dataclass
from typing import Any

from course.moodle.archives import is_feedback
from course.moodle.service.client import Moodle, RemoteFile, expecting_moodle
from course.moodle.service.courses import Assignment
from course.moodle.service.hand_ins import AssignmentRow, files_in

HTML = 1  # Among Moodle's formats of text.


@dataclass(frozen=True)
class Feedback:
    grade: float | None = None
    comment: str = ""  # As it is stored, so that it can be written back whole.
    format: int = HTML
    files: tuple[RemoteFile, ...] = ()

    @property
    def pages(self) -> list[RemoteFile]:
        """The files that are named as ours are."""
        return [file for file in self.files if file.folder == "/" and is_feedback(file.name)]


class Grades:
    def __init__(self, moodle: Moodle, assignment: Assignment) -> None:
        self._moodle, self._assignment = moodle, assignment
        self._graded = self._grades_by_user()

    def as_listed(self, row: AssignmentRow) -> Feedback:
        """As `read`, without asking for whoever Moodle has just listed as untouched."""
        is_untouched = not (row.user in self._graded or row.attempt or row.team)
        return Feedback() if is_untouched else self.read(row)

    @expecting_moodle()
    def read(self, row: AssignmentRow) -> Feedback:
        """That of their last attempt to have any: grading one may open the next."""
        status = self._moodle.call(
            "mod_assign_get_submission_status",
            assignid=self._assignment.id,
            userid=row.user,
            moodlewssettingraw=True,
            moodlewssettingfileurl=False,
        )
        latest = status.get("feedback", {})
        found = _feedback(latest.get("grade"), latest.get("plugins", []))
        if self._assignment.is_blind and not latest:  # Then a grade alone is not shown.
            found = Feedback(self._grades_by_user().get(row.user))
        earlier = sorted(status.get("previousattempts", []), key=lambda one: -one["attemptnumber"])
        attempts = [
            found,
            *(_feedback(a.get("grade"), a.get("feedbackplugins", [])) for a in earlier),
        ]
        return next((one for one in attempts if one != Feedback()), found)

    def write(
        self,
        row: AssignmentRow,
        held: Feedback,
        grade: float,
        comment: str,
        pages: dict[str, bytes],
    ) -> None:
        """To the latest attempt, as only that one reaches Moodle's gradebook."""
        moodle, plugins = self._moodle, dict[str, Any]()
        if self._assignment.takes_comments:
            plugins["assignfeedbackcomments_editor"] = {"text": comment, "format": held.format}
        if pages:
            # New files take the place of all that were there, so other people's are sent again.
            files = [(f.folder, f.name, moodle.read(f)) for f in held.files if f not in held.pages]
            draft = 0
            for file in [*files, *(("/", name, page) for name, page in pages.items())]:
                draft = moodle.upload(*file, draft)
            plugins["files_filemanager"] = draft
        moodle.call(
            "mod_assign_save_grade",
            assignmentid=self._assignment.id,
            userid=row.user,
            grade=grade,
            attemptnumber=-1,
            addattempt=False,
            workflowstate="",
            applytoall=False,  # Members' marks may differ.
            plugindata=plugins,
        )

    def pages_in(self, held: Feedback) -> list[bytes]:
        return list(map(self._moodle.read, held.pages))

    @expecting_moodle()
    def _grades_by_user(self) -> dict[int, float | None]:
        reply = self._moodle.call("mod_assign_get_grades", assignmentids=[self._assignment.id])
        return {g["userid"]: _grade(g) for one in reply["assignments"] for g in one["grades"]}


def _feedback(grade: dict[str, Any] | None, plugins: list[dict[str, Any]]) -> Feedback:
    comments = [
        (field["text"], field["format"])
        for plugin in plugins
        if plugin["type"] == "comments"
        for field in plugin.get("editorfields", [])
        if field["text"]
    ]
    comment, format = comments[0] if comments else ("", HTML)
    return Feedback(_grade(grade) if grade else None, comment, format, files_in(plugins))


def _grade(fields: dict[str, Any]) -> float | None:
    """Moodle writes -1, or nothing, for no grade."""
    grade = float(fields["grade"] or -1)
    return grade if grade >= 0 else None
