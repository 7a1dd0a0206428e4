"""A keyring in a file, so that the tests' processes share one and never touch the real one."""

import json
import os
from pathlib import Path

from keyring.backend import KeyringBackend
from keyring.errors import NoKeyringError


class FileKeyring(KeyringBackend):
    """With no TEST_KEYRING, it is that of a computer that has none."""

    priority = 0

    def get_password(self, service, username):
        return self._read().get(f"{service} {username}")

    def set_password(self, service, username, password):
        self._path.write_text(json.dumps(self._read() | {f"{service} {username}": password}))

    def delete_password(self, service, username):
        self.set_password(service, username, None)

    def _read(self):
        return json.loads(self._path.read_text()) if self._path.exists() else {}

    @property
    def _path(self):
        if not (path := os.environ.get("TEST_KEYRING")):
            raise NoKeyringError
        return Path(path)
