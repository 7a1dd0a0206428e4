"""Joins the stages: from a unit's submissions to its marks and pages."""

from course.grading.grader import Options, Summary, UnitGrader

__all__ = ["Options", "Summary", "UnitGrader"]
