"""Moodle's own formats, read into plain data and written from it."""
