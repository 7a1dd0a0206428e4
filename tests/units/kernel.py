"""A plain IPython kernel that runs one cell at a time, as a student's does."""

import os
import sys
from contextlib import contextmanager
from dataclasses import dataclass

from jupyter_client import KernelManager


@dataclass
class Ran:
    error: str | None = None
    message: str = ""
    stdout: str = ""
    stderr: str = ""
    shown: str = ""  # What it displays, as text.
    html: str = ""


class Kernel:
    def __init__(self, client):
        self.client = client

    def run(self, source, watched=False):
        """An editor's cells are `watched`; nbgrader's are not."""
        ran = Ran()

        def collect(message):
            content = message["content"]
            if message["msg_type"] == "stream":
                setattr(ran, content["name"], getattr(ran, content["name"]) + content["text"])
            elif message["msg_type"] == "display_data":
                ran.shown += content["data"]["text/plain"]
                ran.html += content["data"].get("text/html", "")
            elif message["msg_type"] == "error":
                ran.error, ran.message = content["ename"], content["evalue"]

        self.client.execute_interactive(
            source, output_hook=collect, timeout=600, stop_on_error=False, allow_stdin=watched
        )
        return ran


@contextmanager
def kernel_in(folder, **environment):
    manager = KernelManager()
    manager.kernel_spec.argv[0] = sys.executable
    manager.start_kernel(cwd=folder, env=os.environ | {"OMP_NUM_THREADS": "1"} | environment)
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready(timeout=120)
        yield Kernel(client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
