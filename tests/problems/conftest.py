import pytest

from tests.teacher.kit import Course


@pytest.fixture
def course(tmp_path):
    """With one unit of the teacher's own, and two of the course's."""
    return Course(tmp_path / "mi curso", ours=["01_matriz_confusion", "02_bayes"])
