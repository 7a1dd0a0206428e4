"""Where a submission came from, kept in a small file beside it."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

RECORD = ".submission.json"
TIMESTAMP = "timestamp.txt"  # nbgrader's.
# nbgrader's exchange wants these beside a feedback page, to know whom to give it to.
EXCHANGE_FILES = (TIMESTAMP, "submission_secret.txt")
NOT_SUBMITTED = (RECORD, *EXCHANGE_FILES)
_VERSION = 1


@dataclass(frozen=True)
class Sender:
    name: str
    lms: Literal["moodle", "canvas", "brightspace", "plain"]
    # Moodle's id in this assignment alone, another LMS's user id, or the file or folder's name.
    participant: str
    prefix: str = ""  # What the LMS put before each file's name, and wants on feedback files.
    user: str = ""  # Their account, or their team's, if Moodle's web service gave the work.

    @property
    def account(self) -> str:
        """What names them in every unit. Moodle's downloads and plain folders have nothing."""
        return self.user if self.lms in ("moodle", "plain") else f"{self.lms}:{self.participant}"

    @property
    def is_late(self) -> bool:
        """Canvas says so in the files' names."""
        return self.lms == "canvas" and bool(re.search("^LATE_|_LATE_|_late_", self.prefix))


def site_of(account: str) -> str:
    """Of an account in Moodle's web service."""
    return account.rpartition("#")[0]


def read_sender(folder: Path) -> Sender | None:
    """For submitted/<student>/<unit>. None if the work was not imported from a download."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        fields = [record[key] for key in ("name", "lms", "participant", "prefix")]
        fields.append(record.get("user", ""))
        is_sound = record["version"] == _VERSION and all(isinstance(f, str) for f in fields)
    except (OSError, ValueError, KeyError, TypeError):
        return None
    return Sender(*fields) if is_sound else None


def exchange_files(folder: Path) -> dict[str, bytes]:
    paths = (folder / name for name in EXCHANGE_FILES)
    return {path.name: path.read_bytes() for path in paths if path.is_file()}


def encode(sender: Sender) -> bytes:
    fields = {name: value for name, value in asdict(sender).items() if value or name != "user"}
    return json.dumps({"version": _VERSION} | fields, ensure_ascii=False).encode()
