"""Records what a lesson cell computes, so that other kernels need not run it."""

import importlib.util
import io
import pickle
import sys
import time
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

import matplotlib

from course.run import chance, limits

_WORTHWHILE = 0.02  # Seconds of computing.
_EFFECTS = ("open", "os.", "shutil.", "sqlite3.", "subprocess.", "tempfile.")  # Audit events.
_TIED_TO_A_PROCESS = ("ipywidgets", "keras", "matplotlib", "tensorflow")


def digest(values: dict[str, Any]) -> str | None:
    """Equal for equal values. None if some cannot be read."""
    import joblib

    with suppress(Exception):
        named = {n: v.__name__ if isinstance(v, ModuleType) else v for n, v in values.items()}
        return joblib.hash(named, "sha1")
    return None


class Recording:
    """Watches one cell for any effect but on its own names, and for any use of the folder."""

    def __init__(self, needed: dict[str, Any]) -> None:
        self._needed, self._digest, self._state = needed, digest(needed), _state()
        self._folder = Path.cwd().parent
        self._is_pure = True
        importlib.util.find_spec("_absent")  # Or the next import would list the folder.
        sys.addaudithook(self._audit)
        self._started = time.process_time()

    def finish(self, bound: dict[str, Any]) -> tuple[str | None, list[str], bytes]:
        """The digest, if others may take the results; the names withheld; the rest, pickled."""
        is_worthwhile = time.process_time() - self._started > _WORTHWHILE
        if not (self._is_pure and is_worthwhile and _state() == self._state):
            return None, [], b""
        withheld = [name for name, value in bound.items() if not _pickled(value)]
        results = _pickled({name: bound[name] for name in bound if name not in withheld})
        is_shareable = results and digest(self._needed) == self._digest
        return self._digest if is_shareable else None, withheld, results

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if self._is_pure and event.startswith(_EFFECTS):
            path = Path(str(args[0] if args else ""))
            self._is_pure = path.is_absolute() and not path.is_relative_to(self._folder)


def _state() -> tuple[bytes, str]:
    return chance.state(), repr(dict.copy(matplotlib.rcParams))


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if type(value).__module__.startswith(_TIED_TO_A_PROCESS):
            raise TypeError(value)
        return NotImplemented


def _pickled(value: Any) -> bytes:
    with suppress(Exception):
        _Pickler(stream := io.BytesIO()).dump(value)
        if stream.tell() <= limits.MESSAGE:
            return stream.getvalue()
    return b""
