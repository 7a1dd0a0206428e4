import pytest

from tests.record.kit import Term
from tests.record.no_kernel import without_kernels


@pytest.fixture
def term(tmp_path):
    """A course of two units in Madrid, where late work costs 10% a day. No kernel is started."""
    with without_kernels() as runner:
        yield Term(tmp_path / "mi curso", runner)
