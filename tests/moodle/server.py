"""Serves a stand-in for Moodle on loopback, and remembers each request."""

import base64
import hashlib
import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tornado.httputil import parse_body_arguments

from tests.moodle.stand_in import Failure, StandIn, ids

FOLDER, USER, PASSWORD = "/aula", "profe", " cl&ve ñ "


@dataclass
class Asked:
    path: str
    fields: dict
    files: list
    raw: bytes

    @property
    def what(self):
        is_file = "/pluginfile.php/" in self.path
        return "file" if is_file else self.fields.get("wsfunction", self.path.removeprefix(FOLDER))


@dataclass
class Page:
    body: bytes = b"<html>Acceso</html>"
    status: int = 200
    headers: dict = field(default_factory=dict)


class Hangup(Exception):
    """The connection is closed, with no reply."""


class Served(StandIn):
    def __init__(self):
        super().__init__()
        self.asked, self.token = [], f"{next(ids)}f00d".rjust(32, "c")
        self.is_on, self.type_of_login = True, 1
        self.intercept = lambda asked: None  # What it returns is the reply, in place of Moodle's.
        self._one_at_a_time = threading.Lock()

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.moodle = self
        self.address = f"http://127.0.0.1:{self._server.server_port}{FOLDER}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def count(self, what):
        return sum(asked.what == what for asked in self.asked)

    def link(self, passport="mesa"):
        """What its launch page shows to someone who has signed in with the browser."""
        signature = hashlib.md5(f"{self.address}{passport}".encode()).hexdigest()
        fields = f"{signature}:::{self.token}:::private".encode()
        return f"moodlemobile://token={base64.b64encode(fields).decode()}"

    def answer(self, asked):
        self.asked.append(asked)
        if (reply := self.intercept(asked)) is not None:
            return reply
        try:
            with self._one_at_a_time:
                return self.own_answer(asked)
        except Failure as failure:  # With HTTP 200, as every error of Moodle's.
            return {"errorcode": failure.args[0], "message": f"Error: {failure.args[0]}"}

    def own_answer(self, asked):
        path, fields = asked.path.removeprefix(FOLDER), asked.fields
        if not asked.path.startswith(FOLDER):
            return Page(status=404)
        if path == "/lib/ajax/service-nologin.php":
            return [{"error": False, "data": self._public_config()}]
        if path == "/login/token.php":
            is_right = (fields["username"], fields["password"]) == (USER, PASSWORD)
            refusal = {"error": "Acceso inválido.", "errorcode": "invalidlogin"}
            return {"token": self.token, "privatetoken": None} if is_right else refusal
        if not path.startswith("/webservice/"):
            return Page(status=404)
        if self.token not in (fields.get("wstoken"), fields.get("token")):
            raise Failure("invalidtoken")
        if path == "/webservice/upload.php":
            draft, (file,) = int(fields["itemid"]) or next(ids), asked.files
            self.drafts[draft][file.filename] = file.body
            return [{"itemid": draft, "filename": file.filename}]
        if asked.what == "file":
            return Page(self.files[path])
        return getattr(self, asked.what)(fields)

    def _public_config(self):
        return {
            "wwwroot": self.address,
            "sitename": "Campus de muestra",
            "enablewebservices": 1,
            "enablemobilewebservice": int(self.is_on),
            "maintenanceenabled": 0,
            "typeoflogin": self.type_of_login,
        }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, fields, files = self.rfile.read(int(self.headers.get("Content-Length", 0))), {}, {}
        parse_body_arguments(self.headers.get("Content-Type", ""), body, fields, files)
        fields = {name: values[-1].decode() for name, values in fields.items()}
        raw = f"{self.path} {self.headers}".encode() + body
        with suppress(Hangup, ConnectionError):
            reply = self.server.moodle.answer(Asked(self.path, fields, files.get("file", []), raw))
            page = reply if isinstance(reply, Page) else Page(json.dumps(reply).encode())
            self.send_response(page.status)
            for name, value in {"Content-Length": len(page.body), **page.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(page.body)

    do_GET = do_POST

    def log_message(self, *_):
        pass
