import sys
import time
from contextlib import redirect_stderr, suppress

import matplotlib
import pytest

# jsonschema would spend seconds on this optional grammar, in each of pytest's processes.
sys.modules.setdefault("rfc3987_syntax", None)
matplotlib.use("agg")  # On a desktop, pyplot would open windows.

# Keras's logger keeps the stderr that it first sees, and closes it when a command sets up logging,
# unless it is the real one. Closing pytest's would fail every later test.
with suppress(ImportError), redirect_stderr(sys.__stderr__):
    import absl.logging  # noqa: F401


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
