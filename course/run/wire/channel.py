"""Messages over a socket or pipes: a kind, a JSON body and raw bytes."""

import base64
import json
import secrets
import socket
import struct
import sys
import threading
from dataclasses import asdict, is_dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from course.run import limits
from course.run.scratch import Scratch
from course.run.wire.messages import Kind
from course.run.wire.pipes import Pipes

_SIZES = struct.Struct("!II")
_IS_WINDOWS = sys.platform == "win32"  # Python has no Unix sockets there.
Line = TypeVar("Line", socket.socket, Pipes)


class Message(NamedTuple):
    kind: Kind
    body: Any
    blob: bytes


class Channel(Generic[Line]):
    def __init__(self, connection: Line) -> None:
        self.socket: Line = connection
        self._received = bytearray()
        self._lock = threading.Lock()
        if _IS_WINDOWS and isinstance(connection, socket.socket):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def send(self, kind: Kind, body: Any = None, blob: bytes = b"") -> None:
        head = json.dumps([kind, body], default=_as_json).encode()
        with self._lock:
            self.socket.sendall(_SIZES.pack(len(head), len(blob)) + head + blob)

    def receive(self) -> Message:
        """Wait for a message. After a TimeoutError, another call carries on with it."""
        self._fill(_SIZES.size)
        head, blob = _SIZES.unpack_from(self._received)
        if head > 2 * limits.OUTPUT_SIZE or blob > limits.MESSAGE:
            raise ValueError("a message past the limit")
        self._fill(end := _SIZES.size + head + blob)
        frame = bytes(self._received[_SIZES.size : end])
        del self._received[:end]
        kind, body = json.loads(frame[:head])
        return Message(Kind(kind), body, frame[head:])

    def _fill(self, size: int) -> None:
        while len(self._received) < size:
            if not (chunk := self.socket.recv(max(size - len(self._received), 2**16))):
                raise ConnectionError("the other end has gone")
            self._received += chunk


class Listener:
    """Waits for the process that lives in a folder to call, with the key that it finds there."""

    def __init__(self, folder: Scratch) -> None:
        self._key = secrets.token_hex(16)
        if sys.platform == "win32":
            self.socket = socket.create_server(("127.0.0.1", 0))
        else:
            self.socket = socket.create_server(str(folder.root / "s"), family=socket.AF_UNIX)
        folder.address.write_text(json.dumps([self.socket.getsockname(), self._key]))

    def accept(self, timeout: float) -> Channel[socket.socket] | None:
        self.socket.settimeout(timeout)
        try:
            caller = self.socket.accept()[0]
        except TimeoutError:
            return None
        caller.settimeout(30)
        if caller.recv(len(self._key)) == self._key.encode():
            return Channel(caller)
        caller.close()
        return None


def call_host(folder: Scratch) -> Channel[socket.socket]:
    address, key = json.loads(folder.address.read_bytes())
    connection = socket.socket(socket.AF_INET if sys.platform == "win32" else socket.AF_UNIX)
    connection.connect(tuple(address) if _IS_WINDOWS else address)
    connection.sendall(key.encode())
    return Channel(connection)


def _as_json(value: Any) -> object:
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)
