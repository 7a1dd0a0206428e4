"""Marks on their way out: to a spreadsheet, to a program, or back to Moodle."""
