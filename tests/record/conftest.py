import time

import pytest

from tests.record.kit import Term
from tests.record.no_kernel import without_kernels


@pytest.fixture
def term(tmp_path):
    """A course of two units in Madrid, where late work costs 10% a day. No kernel is started."""
    with without_kernels() as runner:
        yield Term(tmp_path / "mi curso", runner)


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
