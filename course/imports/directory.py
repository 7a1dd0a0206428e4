"""Finds the people who match a name, an email or an account exactly."""

from collections import defaultdict

from course.marks.result.people import People, Person
from course.people.names import fold, spellings


class Directory:
    def __init__(self, people: People) -> None:
        self.people = people
        self._emails: dict[str, str] = {}
        self._accounts: dict[str, str] = {}
        self._ids: dict[str, str] = {}
        self._logins: dict[str, set[str]] = defaultdict(set)
        self._bearers: dict[str, dict[str, str]] = defaultdict(dict)
        for person in people.persons.values():
            self._emails |= person.emails
            self._accounts |= person.accounts
            self._ids |= {fold(id): id for id in person.ids}
            for email, id in person.emails.items():
                self._logins[email.partition("@")[0]].add(id)
            for name, id in person.names.items():
                for spelling in spellings(name):
                    self._bearers[spelling].setdefault(person.id, id)

    def by_email(self, email: str) -> str | None:
        return self._emails.get(email.casefold())

    def by_account(self, account: str) -> str | None:
        return self._accounts.get(account)

    def by_id(self, typed: str) -> str | None:
        return self._ids.get(fold(typed))

    def by_login(self, typed: str) -> str | None:
        """The one person whose email this is, whole or up to its @."""
        found = self._logins.get(typed.casefold(), set())
        return min(found) if len(found) == 1 else self.by_email(typed)

    def bearers(self, name: str) -> list[tuple[Person, str]]:
        """Each person with that name, and the id under which they bore it."""
        found = {p: id for spelling in spellings(name) for p, id in self._bearers[spelling].items()}
        return [(self.people[person], found[person]) for person in sorted(found)]

    def by_emails_start(self, email: str) -> str | None:
        """Whoever has no email, and that for their id, as with a folder named after a login."""
        id = self.by_id(email.partition("@")[0])
        return id if id and not self.people[id].emails else None

    def by_name(self, name: str, email: str, not_these: set[str]) -> str | None:
        """The name's only bearer, unless they have another email."""
        fits = [pair for pair in self.bearers(name) if pair[0].id not in not_these]
        if len(fits) == 1 and not (email and fits[0][0].emails):
            return fits[0][1]
        return None


def name_key(name: str) -> str:
    """Equal for the names that `bearers` takes for one."""
    return min(spellings(name), default="")
