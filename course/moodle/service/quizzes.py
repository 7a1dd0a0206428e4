"""Each student's result in a quiz."""

from dataclasses import dataclass

from course.base.progress import OnProgress
from course.moodle.service.client import Function, expecting_moodle
from course.moodle.service.courses import MoodleCourse, Quiz


@dataclass(frozen=True)
class QuizResult:
    mark: float | None  # Out of 10: the one in Moodle's gradebook, by the quiz's own method.
    has_attempts: bool
    is_pending: bool  # An attempt is unfinished, or awaits marking.


@expecting_moodle()
def results_of(course: MoodleCourse, quiz: Quiz, on_progress: OnProgress) -> dict[int, QuizResult]:
    """By user."""
    moodle, cells = course.moodle, course.gradebook_column("quiz", quiz.id)
    function: Function = "mod_quiz_get_user_quiz_attempts"  # Its name since Moodle 5.0.
    if function not in moodle.functions:
        function = "mod_quiz_get_user_attempts"

    def result_of(user: int) -> QuizResult:
        cell = cells[user]
        attempts = moodle.call(function, quizid=quiz.id, userid=user, status="all")["attempts"]
        begun = [one for one in attempts if one["state"] not in ("abandoned", "notstarted")]
        is_pending = any(one["state"] != "finished" or one["sumgrades"] is None for one in begun)
        has_mark = cell.grade is not None and cell.maximum > 0
        share = min(max((cell.grade or 0) / cell.maximum, 0), 1) if has_mark else None
        return QuizResult(share and round(10 * share, 6), bool(attempts), is_pending)

    return dict(zip(cells, moodle.each(result_of, list(cells), on_progress), strict=True))
