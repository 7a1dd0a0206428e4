"""Finds a student's notebook, and grafts their work onto the teacher's."""

from course.rebuild.notebook import Rebuilt, rebuild
from course.rebuild.work import Work, find_work

__all__ = ["Rebuilt", "Work", "find_work", "rebuild"]
