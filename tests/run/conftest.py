import sys

import pytest

from course.run.host.runner import Runner
from tests.run.notebooks import job


@pytest.fixture(scope="package")
def private(tmp_path_factory):
    return tmp_path_factory.mktemp("course")


@pytest.fixture(scope="package")
def runner(private):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SAMPLE_TOKEN", "a-sample-secret")
        # Elsewhere, every kernel would load them anew.
        preload = ["pandas", "sklearn.metrics"] if sys.platform == "linux" else []
        with Runner(2, private=[private], preload=preload) as started:
            patch.undo()
            yield started


@pytest.fixture
def linux_confines(runner):
    if sys.platform != "linux" or runner.exposure:
        pytest.skip("Linux's confinement is not here")


@pytest.fixture
def run(runner):
    def run(*cells, **options):
        (outcome,) = runner.run([job(*cells, **options)])
        return outcome

    return run
