import os
import sys
import time
from contextlib import redirect_stderr, suppress
from pathlib import Path

import matplotlib
import pytest

from course.base import computer

# jsonschema would spend seconds on this optional grammar, in each of pytest's processes.
sys.modules.setdefault("rfc3987_syntax", None)
matplotlib.use("agg")  # On a desktop, pyplot would open windows.
os.environ["PYTHON_KEYRING_BACKEND"] = "file_keyring.FileKeyring"  # Never the developer's own.

# Keras's logger keeps the stderr that it first sees, and closes it when a command sets up logging,
# unless it is the real one. Closing pytest's would fail every later test.
with suppress(ImportError), redirect_stderr(sys.__stderr__):
    import absl.logging  # noqa: F401


@pytest.fixture(scope="session", autouse=True)
def _own_computer(tmp_path_factory):
    """Never the developer's own memory. Where nothing confines, the tests' notebooks still run."""
    with pytest.MonkeyPatch.context() as patch:
        _remember_in(patch, tmp_path_factory.mktemp("computer"))
        computer.allow_unconfined(True)
        yield


@pytest.fixture
def new_computer(monkeypatch, tmp_path):
    """One that remembers no yes and no course. Returns its folder of documents."""
    _remember_in(monkeypatch, tmp_path / "state")
    (documents := tmp_path / "Documentos").mkdir()
    for name in ("XDG_DOCUMENTS_DIR", "WIN_PD_OVERRIDE_PERSONAL"):
        monkeypatch.setenv(name, str(documents))
    return documents


def _remember_in(patch, folder):
    for name in ("XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        patch.setenv(name, str(folder))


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
