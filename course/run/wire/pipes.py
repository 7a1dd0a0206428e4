"""A cold child's way to the host: its standard streams, which the parent joins to a socket.

Inside an AppContainer no socket can connect, not even on loopback.
"""

import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO


class Pipes:
    """Two pipes, with the two methods of a socket that a channel uses."""

    def __init__(self, incoming: int, outgoing: int) -> None:
        self.incoming = os.fdopen(incoming, "rb", buffering=0)
        self.outgoing: BinaryIO = os.fdopen(outgoing, "wb")

    def recv(self, size: int) -> bytes:
        return self.incoming.read(size)

    def sendall(self, content: bytes) -> None:
        self.outgoing.write(content)
        self.outgoing.flush()


def joined_to(host: socket.socket) -> Pipes:
    """Return the child's ends. Threads pass on what either side says, until one has gone."""
    (from_child, to_parent), (from_parent, to_child) = os.pipe(), os.pipe()
    child = Pipes(from_child, to_child)

    def upwards() -> None:
        with child.incoming:
            _pass_on(child.recv, host.sendall)
        with suppress(OSError):
            host.shutdown(socket.SHUT_WR)

    def downwards() -> None:
        with suppress(OSError), child.outgoing:
            _pass_on(host.recv, child.sendall)
        other.join()
        host.close()

    (other := threading.Thread(target=upwards, daemon=True)).start()
    threading.Thread(target=downwards, daemon=True).start()
    return Pipes(from_parent, to_parent)


def _pass_on(receive: Callable[[int], bytes], send: Callable[[bytes], None]) -> None:
    with suppress(OSError):
        while chunk := receive(2**16):
            send(chunk)
