import os
import sys
import time
from contextlib import redirect_stderr, suppress
from pathlib import Path

import matplotlib
import pytest

# jsonschema would spend seconds on this optional grammar, in each of pytest's processes.
sys.modules.setdefault("rfc3987_syntax", None)
matplotlib.use("agg")  # On a desktop, pyplot would open windows.
os.environ["PYTHON_KEYRING_BACKEND"] = "file_keyring.FileKeyring"  # Never the developer's own.

# Keras's logger keeps the stderr that it first sees, and closes it when a command sets up logging,
# unless it is the real one. Closing pytest's would fail every later test.
with suppress(ImportError), redirect_stderr(sys.__stderr__):
    import absl.logging  # noqa: F401


@pytest.fixture
def moodle(monkeypatch, tmp_path):
    """A stand-in on loopback, on a computer that has a keyring."""
    from tests.moodle.server import Served

    folder = str(Path(__file__).with_name("keyring_backend"))
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setenv("PYTHONPATH", folder, prepend=os.pathsep)
    monkeypatch.setenv("TEST_KEYRING", str(tmp_path / "keyring.json"))
    with Served() as served:
        yield served


@pytest.fixture
def computer_in(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("A process cannot change its time zone here")

    def move(zone):
        monkeypatch.setenv("TZ", zone)
        time.tzset()

    yield move
    monkeypatch.undo()
    time.tzset()
