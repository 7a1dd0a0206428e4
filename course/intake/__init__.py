"""Copies a download into submitted/, and reads what each student's folder holds."""

from course.intake.download import Imported, Student, import_submissions

__all__ = ["Imported", "Student", "import_submissions"]
