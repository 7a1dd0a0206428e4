"""Late penalties, by whichever plugin nbgrader is configured with."""

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from traitlets.config import Config

from course.model.settings import grading_step


def apply_late_penalties(gradebook: api.Gradebook, unit: str, config: Config) -> None:
    """For every submission, as the due date, an extension or a manual mark may have changed."""
    step = grading_step(AssignLatePenalties, config)
    if not step.enabled:
        return
    step.init_plugin()
    submission = api.SubmittedAssignment
    notebooks = gradebook.db.query(api.SubmittedNotebook).join(submission).join(api.Assignment)
    may_be_late = api.Assignment.duedate.is_not(None) & submission.timestamp.is_not(None)
    penalised = api.SubmittedNotebook.late_submission_penalty.is_not(None)
    for notebook in notebooks.filter(api.Assignment.name == unit, may_be_late | penalised).all():
        late, penalty = notebook.assignment.total_seconds_late, None
        if late > 0:
            student = notebook.assignment.student_id
            penalty = step.plugin_inst.late_submission_penalty(student, notebook.score, late)
        notebook.late_submission_penalty = penalty and min(max(penalty, 0), notebook.score)
    gradebook.db.commit()
