"""The desk as a Jupyter Server extension, so that its token and XSRF guard are Jupyter's."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_server.extension.application import ExtensionApp
from jupyter_server.serverapp import ServerApp

from course.base import computer
from course.base.folder import CONFIG_FILE, CourseFolder
from course.desk.handlers import UploadHandler, ViewHandler
from course.desk.request import Desk
from course.desk.routes import ROUTES
from course.scaffold.launcher import renew_launcher

_USUAL_PORT = 8890


class _Server(ServerApp):
    default_services: Any = ()  # No kernels, terminals or files: the desk needs none.


class DeskApp(ExtensionApp):
    name = "desk"
    load_other_extensions = False
    serverapp_class = _Server

    @classmethod
    def get_extension_package(cls) -> str:
        return __name__

    def initialize_handlers(self) -> None:
        self.handlers.append(("/subida", UploadHandler))
        self.handlers += [(path, ViewHandler, views) for path, views in ROUTES.items()]


def _jupyter_server_extension_points() -> list[dict[str, object]]:
    return [{"module": __name__, "app": DeskApp}]


def serve(root: Path, port: int | None, open_browser: bool) -> None:
    """Outside a course's folder, it offers to open or create one."""
    desk = Desk(CourseFolder.at(root) if (root / CONFIG_FILE).exists() else None)
    if desk.opened:
        renew_launcher(root)
        with suppress(OSError):
            computer.remember_course(desk.opened.root)
    # As arguments, these outrank a Jupyter configuration that has turned its guards off.
    settings = {
        "IdentityProvider.token": os.environ.get("JUPYTER_TOKEN") or secrets.token_hex(24),
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.port": port or _USUAL_PORT,
        "ServerApp.port_retries": 0 if port else 50,
        "ServerApp.base_url": "/",
        "ServerApp.default_url": "/",
        "ServerApp.disable_check_xsrf": False,
        "ServerApp.allow_origin": "",
        "ServerApp.allow_root": True,
        "ServerApp.answer_yes": True,
        "ServerApp.open_browser": open_browser,
        "ServerApp.log_level": "CRITICAL",
    }
    server = DeskApp.initialize_server([f"--{name}={value}" for name, value in settings.items()])
    server.web_app.settings["course_desk"] = desk
    server.io_loop.add_callback(_announce, server)
    server.start()


def _announce(server: ServerApp) -> None:
    print(f"La mesa está en {server.connection_url}?token={server.identity_provider.token}")
    print("Deja esta ventana abierta mientras la usas. Para terminar, ciérrala.", flush=True)
