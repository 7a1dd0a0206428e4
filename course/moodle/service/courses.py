"""A teacher's courses in Moodle, and one course's people, activities and gradebook."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from html import unescape
from typing import Any

from course.base.errors import CourseError
from course.base.notes import Note
from course.moodle.service.client import Moodle, expecting_moodle, instant_at


@dataclass(frozen=True)
class Member:
    user: int
    name: str
    surname: str = ""
    email: str = ""  # Empty where the site hides it from teachers.
    groups: tuple[str, ...] = ()


@dataclass(frozen=True)
class Assignment:
    id: int
    module: int  # Its id among all the site's activities.
    name: str
    attachments: tuple[str, ...]
    due: datetime | None
    maximum: float  # 0 or less, if it is not graded by points.
    is_for_teams: bool
    is_blind: bool
    has_workflow: bool
    has_penalties: bool
    takes_comments: bool
    takes_files: bool


@dataclass(frozen=True)
class Quiz:
    id: int
    name: str
    closes: datetime | None


@dataclass(frozen=True)
class GradebookCell:
    grade: float | None
    maximum: float
    is_locked: bool  # Or overridden. Either way, its activity can no longer change it.


@expecting_moodle()
def courses_of(moodle: Moodle) -> dict[int, str]:
    """By id, the last visited first."""
    courses = moodle.call("core_enrol_get_users_courses", userid=moodle.user, returnusercount=False)
    courses.sort(key=lambda course: -(course.get("lastaccess") or 0))
    return {c["id"]: unescape(f"{c['fullname']} ({c['shortname']})") for c in courses}


class MoodleCourse:
    """Each list is asked for once, when it is first needed."""

    def __init__(self, moodle: Moodle, id: int) -> None:
        self.moodle, self.id = moodle, id

    @cached_property
    @expecting_moodle()
    def assignments(self) -> dict[int, Assignment]:
        courses = self.moodle.call(
            "mod_assign_get_assignments", courseids=[self.id], capabilities=["mod/assign:grade"]
        )["courses"]
        if not courses:
            raise CourseError(Note("moodle_not_teacher", user=self.moodle.user_name))
        return {one["id"]: _assignment(one) for one in courses[0]["assignments"]}

    @cached_property
    @expecting_moodle()
    def quizzes(self) -> dict[int, Quiz]:
        found = self.moodle.call("mod_quiz_get_quizzes_by_courses", courseids=[self.id])["quizzes"]
        return {
            one["id"]: Quiz(one["id"], unescape(one["name"]), instant_at(one.get("timeclose")))
            for one in found
        }

    @cached_property
    @expecting_moodle()
    def members(self) -> dict[int, Member]:
        """Teachers too."""
        fields = {"name": "userfields", "value": "fullname,lastname,email,groups"}
        users = self.moodle.call(
            "core_enrol_get_enrolled_users", courseid=self.id, options=[fields]
        )
        return {user["id"]: _member(user) for user in users}

    @property
    def groups(self) -> list[str]:
        return sorted({group for member in self.members.values() for group in member.groups})

    @expecting_moodle()
    def has_rubric(self, assignment: Assignment) -> bool:
        """Or a marking guide. Moodle tells only those who may edit the assignment."""
        module = self.moodle.call("core_course_get_course_module", cmid=assignment.module)["cm"]
        return any(area["method"] for area in module.get("advancedgrading", []))

    @expecting_moodle()
    def gradebook_column(self, kind: str, activity: int) -> dict[int, GradebookCell]:
        """By user. `kind` is Moodle's word: "assign" or "quiz"."""
        return {
            row["userid"]: GradebookCell(
                item.get("graderaw"),
                item.get("grademax") or 0,
                bool(item.get("gradeislocked") or item.get("gradeisoverridden")),
            )
            for row in self._gradebook
            for item in row["gradeitems"]
            if (item["itemmodule"], item["iteminstance"], item["itemnumber"]) == (kind, activity, 0)
        }

    @cached_property
    def _gradebook(self) -> list[dict[str, Any]]:
        return self.moodle.call("gradereport_user_get_grade_items", courseid=self.id)["usergrades"]


def _assignment(fields: dict[str, Any]) -> Assignment:
    feedback = {
        setting["plugin"]
        for setting in fields["configs"]
        if (setting["subtype"], setting["name"], setting["value"])
        == ("assignfeedback", "enabled", "1")
    }
    return Assignment(
        id=fields["id"],
        module=fields["cmid"],
        name=unescape(fields["name"]),
        attachments=tuple(file["filename"] for file in fields.get("introattachments", [])),
        due=instant_at(fields["duedate"]),
        maximum=float(fields["grade"]),
        is_for_teams=bool(fields["teamsubmission"]),
        is_blind=bool(fields["blindmarking"] and not fields["revealidentities"]),
        has_workflow=bool(fields["markingworkflow"]),
        has_penalties=bool(fields.get("gradepenalty")),
        takes_comments="comments" in feedback,
        takes_files="file" in feedback,
    )


def _member(user: dict[str, Any]) -> Member:
    return Member(
        user=user["id"],
        name=" ".join(user["fullname"].split()),
        surname=user.get("lastname", ""),
        email=user.get("email", ""),
        groups=tuple(unescape(group["name"]) for group in user.get("groups", [])),
    )
