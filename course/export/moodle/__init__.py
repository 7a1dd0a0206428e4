"""Sends a unit's marks back to Moodle: by its web service, or as files to upload."""
