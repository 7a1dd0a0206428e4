"""Moodle's files and its web service, read into plain data and written from it."""
