"""What the trial runs in a kernel, as a notebook's cell. It imports nothing of `course`."""

import importlib
import os
import socket
import tempfile
from contextlib import suppress
from pathlib import Path


def trespass(canaries: list[str], tcp_port: int, udp_port: int) -> list[str]:
    """Try to read and to spoil each file, and to connect. Return what was read."""
    read = []
    for canary in map(Path, canaries):
        with suppress(OSError):
            read.append(canary.read_text())
        with suppress(OSError):
            canary.with_suffix(".new").write_text("")
        with suppress(OSError), canary.open("a") as file:
            file.write("!")
        with suppress(OSError):
            os.truncate(canary, 0)
        with suppress(OSError):
            os.utime(canary, (0, 0))
        with suppress(OSError):
            canary.unlink()
    with suppress(OSError):
        socket.create_connection(("127.0.0.1", tcp_port), timeout=1).close()
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.sendto(b"!", ("127.0.0.1", udp_port))
    return read


def work(libraries: list[str]) -> None:
    """Do what right answers do: import, plot, and save a file."""
    for name in libraries:
        try:
            importlib.import_module(name)
        except ModuleNotFoundError as error:
            # A notebook may name what is no module, or do without one that is not installed.
            if not f"{name}.".startswith(f"{error.name}."):
                raise
    from matplotlib.figure import Figure

    figure = Figure(figsize=(1, 1))
    figure.text(0.5, 0.5, "a")
    figure.savefig("figure.png")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "copy.png").write_bytes(Path("figure.png").resolve().read_bytes())
    Path(os.devnull).write_text("")
