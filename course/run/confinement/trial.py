"""Tries each layer of confinement in a throwaway process, and prints those that hold."""

import os
import socket
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from course.run.confinement import confine
from course.run.confinement.paths import Readable


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        secret, shown, own = (Path(folder, name) for name in ("secret", "shown", "own"))
        own.mkdir()
        secret.touch()
        shown.touch()
        attempts: dict[str, list[Callable[[], object]]] = {
            "files": [secret.read_bytes, lambda: shown.write_bytes(b""), secret.unlink],
            "truncation": [lambda: os.open(shown, os.O_RDONLY | os.O_TRUNC)],
            "calls": [socket.socket],
        }
        for layer, forbidden in attempts.items():
            if child := os.fork():
                os.waitpid(child, 0)
                continue
            with suppress(Exception):  # However a binding fails, the layer is not there.
                readable = Readable(files=[str(shown)], trees=[], listings=[])
                confine(readable, [own], ["calls" if layer == "calls" else "files"])
                (own / layer).write_bytes(shown.read_bytes())
                if all(map(_is_refused, forbidden)):
                    print(layer, flush=True)
            os._exit(0)


def _is_refused(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except PermissionError:
        return True
    return False
