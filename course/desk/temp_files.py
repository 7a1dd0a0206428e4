"""Files on their way in or out, each in a folder of its own, named by a ticket."""

import secrets
import shutil
import time
import zipfile
from pathlib import Path

from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.people.names import safe_name

_KEPT_SECONDS = 6 * 3600


class TempFiles:
    def __init__(self, course: CourseFolder) -> None:
        self.root = course.state / "desk" / "files"

    def folder(self) -> Path:
        """A new one. Those that nobody has come back for are cleared."""
        for old in self.root.glob("*/"):
            if time.time() - old.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(old, ignore_errors=True)
        (folder := self.root / secrets.token_hex(8)).mkdir(parents=True)
        return folder

    def place(self, name: str) -> Path:
        return self.folder() / safe_name(name, 100)

    def pack(self, path: Path, inside: str, ticket: str) -> Path:
        """Move one of a dropped folder's files into that ticket's ZIP or, with none, a new one.

        The folder is then read as any download is, and none of its names becomes a path here.
        """
        archive = self.file(ticket) if ticket else self.place(f"{path.name}.zip")
        with zipfile.ZipFile(archive, "a") as packed:
            packed.write(path, inside)
        shutil.rmtree(path.parent)
        return archive

    def file(self, ticket: str, name: str | None = None) -> Path:
        for path in self.root.glob("*/*"):
            if path.parent.name == ticket and name in (None, path.name):
                return path
        raise CourseError(Note("file_expired"))
