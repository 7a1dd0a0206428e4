"""A course folder: where things are in it, and who may change it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from course.base.errors import CourseError
from course.base.notes import Note
from course.base.paths import unlimited
from course.base.settings import load_config

CONFIG_FILE = "nbgrader_config.py"
RESIT = "-recuperacion"  # After a unit's name, the assignment that keeps its second attempts.


class CourseFolder:
    def __init__(self, config: Config, layout: CourseDirectory) -> None:
        self.config = config
        self.layout = layout
        self.root = Path(self.layout.root)
        self.source = self.root / self.layout.source_directory
        self.release = self.root / self.layout.release_directory
        self.submitted = unlimited(self.root / self.layout.submitted_directory)
        self.autograded = self.root / self.layout.autograded_directory
        self.feedback = self.root / self.layout.feedback_directory
        self.reports = self.root / "reports"
        self.handouts = self.root / "handouts"
        self.state = self.root / ".course"
        self.downloading = self.state / "downloading"
        if layout.db_url == layout.trait_defaults("db_url"):
            # nbgrader pastes the path into a URL, where ? and % mean something else.
            layout.db_url = layout.db_url.replace("%", "%25").replace("?", "%3F")

    @classmethod
    def at(cls, root: Path) -> "CourseFolder":
        if not (root / CONFIG_FILE).is_file():
            raise CourseError(Note("not_a_course_folder", root=root, file=CONFIG_FILE))
        try:
            return cls(*load_config(root))
        except Exception as error:
            raise CourseError(Note("config_broken", file=CONFIG_FILE, error=str(error))) from error

    def unit_names(self) -> list[str]:
        folders = {path.parent.name for path in self.source.glob("*/*.ipynb")}
        names = sorted(name for name in folders if not name.startswith("."))
        if not names:
            raise CourseError(Note("course_without_units", source=self.source))
        if taken := [name for name in names if name.endswith(RESIT)]:
            raise CourseError(Note("unit_named_as_resit", unit=taken[0]))
        return names

    def unit_name(self, prefix: str) -> str:
        names, prefix = self.unit_names(), prefix.rstrip("/\\")
        matches = [name for name in names if name.casefold().startswith(prefix.casefold())]
        if prefix in names:
            return prefix
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise CourseError(Note("unit_ambiguous", prefix=prefix, units=", ".join(matches)))
        raise CourseError(Note("unit_unknown", prefix=prefix, units=", ".join(names)))

    def submissions(self, unit: str) -> dict[str, Path]:
        """Each student's folder for the unit, by its name."""
        folders = (student / unit for student in sorted(self.submitted.glob("[!.]*")))
        return {folder.parent.name: folder for folder in folders if folder.is_dir()}

    def check_in_place(self) -> None:
        """Refuse to go on if the folder was moved since it was opened."""
        if not (self.root / CONFIG_FILE).is_file():
            raise CourseError(Note("course_moved", root=self.root))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system frees this lock when its holder dies, so it is never left stale."""
        self.check_in_place()
        lock = FileLock(self.state / "lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise CourseError(Note("course_in_use")) from None
        try:
            yield
        finally:
            lock.release()
