"""Finds work that students share with each other, or with the teacher's solution."""

from course.copies.matches import Author, Evidence, Match
from course.copies.search import find_copies

__all__ = ["Author", "Evidence", "Match", "find_copies"]
