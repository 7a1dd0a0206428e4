"""What a kernel tells the host as it goes. A flood of output is stopped here, at its source."""

import io
import json
import os
from typing import Any

from course.run import limits
from course.run.wire.channel import Channel
from course.run.wire.messages import Finding, Kind

_DISPLAYS = 5000  # A cell's allowance: progress bars send many, which replace each other.


class Outbox:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._pid = os.getpid()
        self.start_cell()

    def end_if_in_a_child(self) -> None:
        """If student code has forked, only the kernel's own process goes on."""
        if os.getpid() != self._pid:
            os._exit(0)

    def start_cell(self) -> None:
        self._room = limits.CELL_TEXT + 1  # One over, so that the host sees that there was more.
        self._displays = 0

    def send(self, kind: Kind, body: Any, blob: bytes = b"") -> None:
        if os.getpid() == self._pid:
            self._channel.send(kind, body, blob)

    def find(self, finding: Finding, about: str = "") -> None:
        self.send(Kind.FINDING, [finding, about[:200]])

    def write(self, stream: str, text: str) -> None:
        if kept := text[: self._room]:
            self._room -= len(kept)
            self.send(Kind.OUTPUT, {"type": "stream", "name": stream, "text": kept})

    def show(self, output: dict[str, Any]) -> None:
        self._displays += 1
        if self._displays <= _DISPLAYS or output["type"] == "error":
            fits = len(json.dumps(output, default=str)) <= limits.OUTPUT_SIZE
            self.send(Kind.OUTPUT, output if fits else {"type": "cut"})


class Stream(io.TextIOBase):
    """Stands for stdout or stderr."""

    encoding = "utf-8"

    def __init__(self, outbox: Outbox, name: str) -> None:
        self._outbox, self.name = outbox, name

    def write(self, text: str) -> int:
        self._outbox.write(self.name, str.__str__(text))
        return len(text)

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Later cells need it too."""
