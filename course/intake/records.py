"""Where a submission came from, kept in a small file beside it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

RECORD = ".submission.json"
TIMESTAMP = "timestamp.txt"  # nbgrader's.
NOT_SUBMITTED = (RECORD, TIMESTAMP)
_VERSION = 1


@dataclass(frozen=True)
class Sender:
    name: str
    lms: Literal["moodle", "canvas", "plain"]
    # Moodle's id in this assignment alone, Canvas's user id, or the plain file or folder's name.
    participant: str
    prefix: str = ""  # What the LMS put before each file's name, and wants on feedback files.


def read_sender(folder: Path) -> Sender | None:
    """For submitted/<student>/<unit>. None if the work was not imported from a download."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        fields = [record[key] for key in ("name", "lms", "participant", "prefix")]
        is_sound = record["version"] == _VERSION and all(isinstance(f, str) for f in fields)
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return Sender(*fields) if is_sound else None


def encode(sender: Sender) -> bytes:
    return json.dumps({"version": _VERSION} | asdict(sender), ensure_ascii=False).encode()
