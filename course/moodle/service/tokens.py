"""Where a site's token is kept: the system's keyring or, if there is none, this process."""

from contextlib import suppress

import keyring

_SERVICE = "classifier-course"


class Tokens:
    """Each keyring fails in its own way when it is absent or locked, hence the wide catches."""

    def __init__(self) -> None:
        self._in_memory: dict[str, str] = {}

    def get(self, site: str) -> str:
        return self._in_memory.get(site) or self._stored(site)

    def keep(self, site: str, token: str) -> bool:
        """Returns whether it will outlast this process."""
        with suppress(Exception):
            keyring.set_password(_SERVICE, site, token)
        self._in_memory.pop(site, None)
        if self._stored(site) == token:
            return True
        self._in_memory[site] = token
        return False

    def drop(self, site: str) -> None:
        self._in_memory.pop(site, None)
        with suppress(Exception):
            keyring.delete_password(_SERVICE, site)

    def _stored(self, site: str) -> str:
        with suppress(Exception):
            return keyring.get_password(_SERVICE, site) or ""
        return ""
