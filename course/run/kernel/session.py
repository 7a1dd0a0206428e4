"""Stop a flood of output at its source, before it costs the cell and the grader their time."""

import os
from typing import Any

from jupyter_client.session import Session

from course.run import limits

_OUTPUTS = ("stream", "display_data", "update_display_data", "execute_result")
_MESSAGES = 5000  # A cell's allowance: progress bars send many, which merge.
_ERROR_TEXT = 20_000


class CappedSession(Session):
    _text = _messages = 0

    def start_cell(self) -> None:
        self._text = self._messages = 0

    def send(
        self, stream: Any, msg_or_type: Any, content: Any = None, *args: Any, **kw: Any
    ) -> Any:
        whole = isinstance(msg_or_type, dict)
        kind = msg_or_type["header"]["msg_type"] if whole else msg_or_type
        body = msg_or_type["content"] if whole else content
        # Nobody listens to widgets or to the echo, and a forked child cannot use the sockets.
        if kind.startswith("comm_") or kind == "execute_input" or os.getpid() != self.pid:
            return None
        if kind == "error":
            body["evalue"] = body["evalue"][:_ERROR_TEXT]
            entries = body["traceback"]
            entries = entries[:100] + entries[100:][-100:]
            body["traceback"] = [entry[:_ERROR_TEXT] for entry in entries]
        elif kind in _OUTPUTS:
            self._messages += 1
            if self._messages > _MESSAGES + 1:
                return None
            if self._messages > _MESSAGES or not self._fits(kind, body):
                parent = msg_or_type["parent_header"] if whole else kw.get("parent")
                return super().send(stream, "output_cut", {}, parent)
        return super().send(stream, msg_or_type, content, *args, **kw)

    def _fits(self, kind: str, body: dict[str, Any]) -> bool:
        if kind != "stream":
            return len(self.pack(body)) <= limits.OUTPUT_SIZE
        # One character over, so that the grader sees that there was more.
        body["text"] = body["text"][: limits.CELL_TEXT + 1 - self._text]
        self._text += len(body["text"])
        return self._text <= limits.CELL_TEXT or bool(body["text"])
