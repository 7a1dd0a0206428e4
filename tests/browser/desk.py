"""A desk in a process of its own, as the launcher starts it."""

import os
import socket
import subprocess
import sys
from contextlib import suppress

import psutil


class RunningDesk:
    def __init__(self, root):
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            self.root, self.port = root, free.getsockname()[1]
        self.base = f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "course", "desk", "--port", str(self.port), "--no-browser"],
            cwd=self.root,
            env=os.environ | {"JUPYTER_RUNTIME_DIR": str(self.root.parent / "runtime")},
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = self.process.stdout.readline().split()[-1]
        return self

    def __exit__(self, *_):
        for process in psutil.Process(self.process.pid).children(recursive=True):
            if any(word.startswith("--port=") for word in _command_of(process)):  # Its servers.
                process.kill()
        self.process.kill()
        self.process.communicate()


def _command_of(process):
    with suppress(psutil.Error):
        return process.cmdline()
    return []


def click(page, name, said):
    from playwright.sync_api import expect

    page.get_by_role("button", name=name).first.click()
    expect(page.locator("body")).to_contain_text(said, timeout=60_000)
