"""Who has been erased, kept as digests, so that a later download does not bring them back."""

from collections.abc import Iterable

from course.base.atomic import write_file
from course.base.fingerprint import digest
from course.base.folder import CourseFolder
from course.people.names import is_anonymous, words
from course.people.sender import Sender


class Forgotten:
    def __init__(self, course: CourseFolder) -> None:
        self._path = course.state / "forgotten"
        lines = self._path.read_text("ascii", "replace").splitlines() if self._path.exists() else []
        self._people = [set(line.split()) for line in lines]

    def __contains__(self, trace: str) -> bool:
        return any(trace in person for person in self._people)

    def knows_email_of(self, name: str) -> bool:
        """Whether all who bore the name had an email, by which a namesake can be told from them."""
        bearers = [person for person in self._people if name in person]
        return all(any(trace.startswith("@") for trace in person) for person in bearers)

    def add(self, traces: Iterable[str]) -> None:
        self._people.append(set(traces) - {""})
        self._save()

    def readmit(self, traces: set[str]) -> None:
        """Drop everyone who has one of these traces."""
        if (kept := [person for person in self._people if not person & traces]) != self._people:
            self._people = kept
            self._save()

    def _save(self) -> None:
        write_file(self._path, "\n".join(" ".join(sorted(p)) for p in self._people).encode())


def trace_of_name(name: str) -> str:
    return digest(sorted(words(name))) if words(name) and not is_anonymous(name) else ""


def trace_of_email(email: str) -> str:
    return f"@{digest(email.casefold())}" if email else ""


def trace_of_account(sender: Sender) -> str:
    return digest(sender.lms, sender.participant, sender.name)
