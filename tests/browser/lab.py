"""JupyterLab in a browser, used as a student would."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress

import psutil

from tests.teacher.kit import ROOT


@contextmanager
def jupyterlab(folder, **environment):
    """Yield the address of a file in it, as a function of its name."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port, token = free.getsockname()[1], secrets.token_hex()
    options = [f"--port={port}", f"--IdentityProvider.token={token}", "--ServerApp.port_retries=0"]
    options += ["--no-browser", "--allow-root", "--expose-app-in-browser", "--LabApp.news_url="]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    options += ["--LabApp.extension_manager=readonly"]
    own = {f"JUPYTER_{kind}_DIR": str(folder / ".jupyter") for kind in ("CONFIG", "DATA")}
    command = [sys.executable, shutil.copy(ROOT / "course/release/abrir.py", folder), *options]
    server = psutil.Popen(
        command, cwd=folder, env=os.environ | own | environment, stderr=subprocess.DEVNULL
    )
    try:
        for _ in range(600):
            with suppress(OSError):
                urllib.request.urlopen(f"http://127.0.0.1:{port}/api").close()
                break
            time.sleep(0.2)
        yield lambda name: f"http://127.0.0.1:{port}/lab/tree/{name}?reset&token={token}"
    finally:
        for process in [*server.children(recursive=True), server]:
            with suppress(psutil.Error):
                process.kill()


class Notebook:
    def __init__(self, page, address):
        self.page, self._address = page, address
        page.goto(address)
        session = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session"
        page.wait_for_function(f"{session}?.kernel?.status == 'idle'")

    def _do(self, script, *arguments):
        return self.page.evaluate(
            f"async args => {{ const panel = jupyterapp.shell.currentWidget; {script} }}", arguments
        )

    def command(self, name):
        self._do("await jupyterapp.commands.execute(args[0])", name)

    def go_to(self, id):
        self._do(
            """const at = panel.content.widgets.findIndex(cell => cell.model.id == args[0]);
            panel.content.activeCellIndex = at; await panel.content.scrollToItem(at, 'center')""",
            id,
        )
        return self.page.locator(".jp-Cell.jp-mod-active")

    def run(self, *ids, source=None):
        """Return the last cell's output."""
        for id in ids:
            cell = self.go_to(id)
            if source is not None:
                self._do("panel.content.activeCell.model.sharedModel.setSource(args[0])", source)
            self.command("notebook:run-cell")
        return cell.locator(".jp-OutputArea")

    def reopen(self):
        """With its kernel gone, as on another day."""
        self.command("docmanager:save")
        self._do("await panel.sessionContext.shutdown()")
        self.__init__(self.page, self._address)
