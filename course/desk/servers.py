"""The other servers that the desk opens: another course's desk, and JupyterLab."""

import atexit
import os
import secrets
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from course.base.atomic import write_file
from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.base.notes import Note

_STARTING_TIME = 180.0
_LAB_SETTINGS = {
    "translation-extension/plugin": b'{"locale": "es_ES"}',
    "apputils-extension/notification": b'{"fetchNews": "false", "checkForUpdates": false}',
}


class Servers:
    """Each is started once, and ends with this desk."""

    def __init__(self) -> None:
        self._running: dict[tuple[str, Path], tuple[subprocess.Popen[bytes], int, str]] = {}
        self._lock = threading.Lock()

    def desk(self, root: Path) -> str:
        """Return its address. Each course has its own, so no old tab can write in another."""
        return self._address("la mesa", root, ["course", "desk"], {}, "")

    def lab(self, course: CourseFolder, notebook: str) -> str:
        """It is shown only source/: there, a student's notebook would run unconfined."""
        settings = course.state / "lab"
        for name, content in _LAB_SETTINGS.items():
            if not (path := settings / f"@jupyterlab/{name}.jupyterlab-settings").exists():
                write_file(path, content)
        arguments = ["jupyterlab", "--ip=127.0.0.1", "--port-retries=0", "--allow-root", "-y"]
        arguments += [f"--ServerApp.root_dir={course.source}", "--log-level=CRITICAL"]
        variables = {"JUPYTERLAB_SETTINGS_DIR": str(settings), "JUPYTER_PREFER_ENV_PATH": "1"}
        page = f"lab/tree/{quote(notebook)}"
        return self._address("JupyterLab", course.root, arguments, variables, page)

    def _address(
        self, name: str, root: Path, arguments: list[str], variables: Mapping[str, str], page: str
    ) -> str:
        with self._lock:
            known = self._running.get((name, root))
            if not known or known[0].poll() is not None:
                port, token = _free_port(), secrets.token_hex(24)
                process = subprocess.Popen(
                    [sys.executable, "-P", "-m", *arguments, "--no-browser", f"--port={port}"],
                    cwd=root,
                    env={**os.environ, **variables, "JUPYTER_TOKEN": token},
                    stdin=subprocess.DEVNULL,
                )
                atexit.register(process.terminate)
                self._running[name, root] = process, port, token
            process, port, token = self._running[name, root]
        deadline = time.monotonic() + _STARTING_TIME
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
                return f"http://127.0.0.1:{port}/{page}?token={token}"
            time.sleep(0.2)
        raise CourseError(Note("server_not_started", name=name))


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]
