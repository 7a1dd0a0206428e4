"""Who has been erased, kept as digests, so that a later download does not bring them back."""

from collections.abc import Iterable

from course.base.atomic import write_file
from course.base.fingerprint import digest
from course.base.folder import CourseFolder
from course.people.names import is_anonymous, words
from course.people.sender import Sender


class Forgotten:
    def __init__(self, course: CourseFolder, readmit: bool = False) -> None:
        """With `readmit`, it keeps nobody out, and drops whoever it is asked about."""
        self._path, self._readmit = course.state / "forgotten", readmit
        lines = self._path.read_text("ascii", "replace").splitlines() if self._path.exists() else []
        self._people = [set(line.split()) for line in lines]
        self._saved = list(self._people)

    def __bool__(self) -> bool:
        return bool(self._people)

    def keeps_out(self, traces: set[str]) -> bool:
        others = [person for person in self._people if not person & traces]
        if self._readmit:
            self._people = others
        return others != self._people

    def knows_email_of(self, name: str) -> bool:
        """Whether all who bore the name had an email, by which a namesake can be told from them."""
        bearers = [person for person in self._people if name in person]
        return all(any(trace.startswith("@") for trace in person) for person in bearers)

    def add(self, traces: Iterable[str]) -> None:
        self._people.append(set(traces) - {""})

    def save(self) -> None:
        if self._people != self._saved:
            write_file(self._path, "\n".join(" ".join(sorted(p)) for p in self._people).encode())


def trace_of_name(name: str) -> str:
    return digest(sorted(words(name))) if words(name) and not is_anonymous(name) else ""


def trace_of_email(email: str) -> str:
    return f"@{digest(email.casefold())}" if email else ""


def trace_of_user(account: str) -> str:
    """Of an account in Moodle's web service."""
    return digest(account)


def trace_of_account(sender: Sender) -> str:
    return digest(sender.lms, sender.participant, sender.name)
