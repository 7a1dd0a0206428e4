"""Problems that are new every time, for practice and for exams."""

from course.problems.exam import MAX_VARIANTS, exam_file
from course.problems.family import EUROS, PROPORTION, WHOLE, Form, Problem, family
from course.problems.loading import families_of

__all__ = [
    "EUROS",
    "MAX_VARIANTS",
    "PROPORTION",
    "WHOLE",
    "Form",
    "Problem",
    "exam_file",
    "families_of",
    "family",
]
