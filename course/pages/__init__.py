"""What people read after grading: the notebook in formgrader, and the student's feedback."""
