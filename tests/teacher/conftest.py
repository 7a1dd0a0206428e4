import pytest

from tests.teacher.kit import Course


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path / "mi curso")
