"""The names inside Moodle's ZIPs: the one of submissions, and the one of feedback."""

import re

from course.people.names import safe_name

ENTRY = re.compile(
    # The default team alone has no id.
    r"(?P<prefix>(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_)[a-z]+(?:_(?P<file>.*))?",
    re.S,
)


def feedback_entry(name: str, number: str, page: str) -> str:
    """Moodle takes the second field for the id, and skips entries that start with . or ~."""
    name = safe_name(name).replace("_", " ").lstrip(".~ ")
    return f"{name}_{number}_assignsubmission_file/{page}"


def feedback_name(notebook: str) -> str:
    return f"correccion-{notebook}.html"


def is_feedback(file_name: str) -> bool:
    return file_name.startswith("correccion-") and file_name.endswith(".html")
