"""An ipykernel that confines itself, and answers each cell with a report."""

import importlib
import json
import os
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import zmq
from ipykernel.iostream import IOPubThread, OutStream
from ipykernel.ipkernel import IPythonKernel
from ipykernel.kernelapp import IPKernelApp
from traitlets.config import Config

from course.run import confinement, environment, libraries
from course.run.confinement.sharing import share_memory_anonymously
from course.run.kernel.guard import Guard
from course.run.kernel.session import CappedSession
from course.run.kernel.shell import AssertingCompiler, GradingShell
from course.run.scratch import Scratch


def main(settings_file: str) -> None:
    """Start cold."""
    warm_up()
    serve(Scratch(Path(settings_file).parent), json.loads(Path(settings_file).read_bytes()))


def warm_up() -> None:
    """The part of starting that is the same for every student."""
    # ipykernel does without its debugger, which is slow to load, if it cannot import it.
    with libraries.hidden("debugpy"):
        importlib.import_module("ipykernel.debugger")
    libraries.import_checks()
    if sys.platform == "linux":
        libraries.import_those_there(["landlockpy", "course.run.confinement.syscalls"])


def serve(folder: Scratch, settings: dict[str, Any]) -> None:
    os.environ.update(environment.home_variables(folder.home))
    tempfile.tempdir = None
    sys.dont_write_bytecode = True
    sys.argv = ["ipykernel_launcher"]
    sys.modules["numpy"].random.seed()  # Python reseeds its own generator after a fork.
    os.chdir(folder.work)
    guard = Guard(folder, json.loads(folder.briefing.read_bytes()))
    silence = os.open(os.devnull, os.O_WRONLY)

    confinement.confine(settings["readable"], [folder.work, folder.home], settings["layers"])
    if settings["layers"]:
        share_memory_anonymously()
    if not settings.get("preloaded"):
        libraries.preload(settings["preload"])
    app = _App.instance(config=_config(folder))
    app.session = CappedSession(parent=app, key=os.urandom(16).hex().encode())
    app.initialize([])
    sys.path.insert(0, "")
    guard.attach(app.shell)
    app.shell.guard = guard  # type: ignore[union-attr]

    address = {
        "key": app.session.key.decode(),
        "shell": app.shell_socket.last_endpoint.decode(),
        "iopub": app.iopub_thread.socket.last_endpoint.decode(),
    }
    draft = folder.connection.with_suffix(".draft")
    draft.write_text(json.dumps(address))
    os.dup2(silence, 1)
    os.dup2(silence, 2)
    draft.rename(folder.connection)
    app.start()
    os._exit(0)


def _config(folder: Scratch) -> Config:
    config = Config()
    app = config.IPKernelApp
    app.kernel_class = _Kernel
    app.outstream_class = f"{__name__}.LastingStream"
    app.capture_fd_output = False
    app.log_level = "CRITICAL"
    if sys.platform != "win32":
        app.transport, app.ip = "ipc", str(folder.home / "s")
    config.HistoryManager.enabled = False
    config.InteractiveShell.xmode = "Plain"  # The default takes tens of milliseconds an error.
    config.InteractiveShell.colors = "nocolor"
    return config


class LastingStream(OutStream):
    def close(self) -> None:
        """The kernel cannot answer without its streams."""


class _Kernel(IPythonKernel):
    shell_class = GradingShell
    compiler_class = AssertingCompiler

    async def do_execute(  # type: ignore[override]
        self, code: str, silent: bool, *, cell_meta: dict[str, Any], **options: Any
    ) -> dict[str, Any]:
        guard, session = self.shell.guard, self.session  # type: ignore[union-attr]
        session.start_cell()  # type: ignore[union-attr]
        report = guard.begin(cell_meta["role"], cell_meta["number"], cell_meta["statements"])
        try:
            await super().do_execute(code, silent, **options)
        except BaseException as error:  # Such as an exception that cannot be printed.
            report.passed, report.ename = False, type(error).__name__
        status = "ok" if report.passed else "error"
        return {"status": status, "ename": report.ename, "report": asdict(report)}

    def do_shutdown(self, restart: bool) -> Any:
        """Colab's way to restart after installing. The grader ends a kernel by killing it."""
        self.shell.guard.obstacles.skip_restart()  # type: ignore[union-attr]
        return {"status": "ok", "restart": restart}

    def raw_input(self, prompt: str = "") -> str:
        raise self.shell.guard.obstacles.no_keyboard()  # type: ignore[union-attr]

    def getpass(self, *args: Any, **kwargs: Any) -> str:
        return self.raw_input()


class _App(IPKernelApp):
    """With none of the teacher's own settings, and nothing that needs the network."""

    def load_config_file(self, *args: Any, **kwargs: Any) -> None:
        pass

    def init_connection_file(self) -> None:
        pass

    def write_connection_file(self, **kwargs: Any) -> None:
        pass

    def init_heartbeat(self) -> None:
        pass

    def init_path(self) -> None:
        pass

    def init_code(self) -> None:
        pass

    def init_iopub(self, context: zmq.Context) -> None:
        self.debug_shell_socket.close()  # It would try to connect for ever.
        socket = context.socket(zmq.XPUB)
        socket.sndhwm = 0  # Never drop the message that says that a cell has ended.
        self.iopub_port = self._bind_socket(socket, self.iopub_port)
        self.configure_tornado_logger()
        self.iopub_thread = IOPubThread(socket, pipe=False, session=self.session)
        self.iopub_thread.start()
        self.iopub_socket = self.iopub_thread.background_socket
