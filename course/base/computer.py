"""What is remembered for this user on this computer, outside any course folder."""

import platform
from pathlib import Path

import platformdirs

from course.base.atomic import write_file
from course.base.fingerprint import digest

_REMEMBERED = 20


def allows_unconfined() -> bool:
    """Whether the teacher has said that students' code may run here unconfined."""
    return _yes().exists()


def allow_unconfined(is_allowed: bool) -> None:
    if is_allowed:
        write_file(_yes(), b"")
    else:
        _yes().unlink(missing_ok=True)


def recent_courses() -> list[Path]:
    """The folders that the desk has opened, from the latest."""
    entries = sorted(_folder().glob("courses/[!.]*"), key=lambda entry: -entry.stat().st_mtime_ns)
    return [Path(entry.read_text("utf-8", "surrogatepass")) for entry in entries[:_REMEMBERED]]


def remember_course(root: Path) -> None:
    entry = _folder() / "courses" / digest(str(root))[:16]
    write_file(entry, str(root).encode("utf-8", "surrogatepass"))


def _yes() -> Path:
    """Named for the computer, as a school's home folders follow their users."""
    return _folder() / f"unconfined-{digest(platform.node())[:16]}"


def _folder() -> Path:
    return platformdirs.user_state_path("classifier-course", appauthor=False)
