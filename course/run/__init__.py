"""Run rebuilt notebooks in confined kernels, and say which tests passed."""

from course.run.job import Job, Outcome
from course.run.libraries import libraries_to_preload
from course.run.runner import Runner
from course.run.syntax import answer_names

__all__ = ["Job", "Outcome", "Runner", "answer_names", "libraries_to_preload"]
