import pytest

from tests.moodle.kit import ConnectedTerm
from tests.record.no_kernel import without_kernels


@pytest.fixture
def unconnected(tmp_path):
    with without_kernels() as runner:
        yield ConnectedTerm(tmp_path / "mi curso", runner)


@pytest.fixture
def term(unconnected, moodle):
    unconnected.connect(moodle)
    return unconnected


@pytest.fixture
def task(term, moodle):
    """The unit's assignment, out of 100, which was due three days ago."""
    return term.pair(moodle.assignment("Entrega 1"))
