"""A cell's outputs, gathered from a kernel that is not trusted, and capped."""

import json
from typing import Any

from nbformat import NotebookNode, from_dict

from course.run import limits
from course.run.wire.messages import saveable

_CUT = "\n[Salida recortada: era demasiado larga.]\n"
_ERROR_TEXT = 10_000
_TRACEBACK_ENTRIES = 40


class Outputs:
    def __init__(self, room: int) -> None:
        self.size = 0
        self.has_error = False
        self._room = room
        self._items: list[NotebookNode] = []
        self._displays: dict[str, NotebookNode] = {}
        self._text = 0
        self._cut = self._clear_next = False

    def add(self, content: dict[str, Any]) -> None:
        kind = content["type"]
        if kind == "clear_output":
            self._clear_next = True
            if not content.get("wait"):
                self._clear_if_asked()
        elif kind == "stream":
            self._add_text("stderr" if content["name"] == "stderr" else "stdout", content["text"])
        elif kind == "error":
            self.add_error(content["ename"], content["evalue"], content["traceback"])
        elif kind in ("display_data", "execute_result", "update_display_data"):
            self._add_display(kind, content)
        elif kind == "cut":
            self._cut = True

    def add_error(self, ename: str, evalue: str, traceback: list[str]) -> None:
        self._clear_if_asked()
        if self.has_error and self._is_full():
            return
        self.has_error = True
        if len(traceback) > _TRACEBACK_ENTRIES:
            traceback = traceback[: _TRACEBACK_ENTRIES // 2] + traceback[-_TRACEBACK_ENTRIES // 2 :]
        error = NotebookNode(
            output_type="error",
            ename=saveable(ename)[:200],
            evalue=saveable(evalue)[:_ERROR_TEXT],
            traceback=[saveable(entry)[:_ERROR_TEXT] for entry in traceback],
        )
        self.size += len(error.evalue) + sum(map(len, error.traceback))
        self._items.append(error)

    def finish(self, execution_count: int) -> list[NotebookNode]:
        for item in self._items:
            if item.output_type == "execute_result":
                item.execution_count = execution_count
        outputs = list(self._items)
        if self._cut:
            outputs.append(NotebookNode(output_type="stream", name="stdout", text=_CUT))
        return outputs

    def _add_text(self, name: str, text: str) -> None:
        self._clear_if_asked()
        kept = "" if self._is_full() else saveable(text)[: limits.CELL_TEXT - self._text]
        self._cut |= len(kept) < len(text)
        self._text += len(kept)
        self.size += len(kept)
        if self._items and self._items[-1].get("name") == name:
            self._items[-1]["text"] += kept
        elif kept:
            self._items.append(NotebookNode(output_type="stream", name=name, text=kept))

    def _add_display(self, kind: str, content: dict[str, Any]) -> None:
        self._clear_if_asked()
        data = {
            mime: value
            for mime, value in content["data"].items()
            if isinstance(value, str) or mime.endswith(("/json", "+json"))
        }
        # A widget's state dies with the kernel, which leaves its text form.
        data.pop("application/vnd.jupyter.widget-view+json", None)
        bundle = {"data": data, "metadata": dict(content["metadata"] or {})}
        serialised = saveable(json.dumps(bundle, ensure_ascii=False))
        if self._is_full() or len(serialised) > min(limits.OUTPUT_SIZE, self._room - self.size):
            self._cut = True
            return
        self.size += len(serialised)
        item = from_dict(json.loads(serialised))
        display_id = (content.get("transient") or {}).get("display_id")
        if kind != "update_display_data":
            item.output_type = kind
            self._items.append(item)
            if display_id:
                self._displays[display_id] = item
        elif display_id in self._displays:
            self._displays[display_id].update(item)

    def _is_full(self) -> bool:
        return len(self._items) >= limits.CELL_OUTPUTS or self.size >= self._room

    def _clear_if_asked(self) -> None:
        if self._clear_next:
            self._items, self._displays = [], {}
            self.size = self._text = 0
            self._clear_next = self.has_error = False
