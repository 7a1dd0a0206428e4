"""Where a unit's notebooks run, and what they may read there."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from course.base import computer, tensorflow
from course.base.errors import CourseError, NotConfined
from course.base.fingerprint import is_neural
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.base.settings import Confinement
from course.grading.model_answers import ModelAnswerRun
from course.notebook.outline import libraries_to_preload
from course.notebook.unit import Unit
from course.run import confinement
from course.run.cluster import ClusterRunner
from course.run.host.runner import Runner

log = logging.getLogger(__name__)


@contextmanager
def runner_for(
    course: CourseFolder, unit: Unit, jobs: int | None, cluster: str | None, private: Sequence[Path]
) -> Iterator[Runner | ClusterRunner]:
    """For the teacher's own notebooks. Before a student's, call `require_confinement`."""
    if not cluster and (cause := what_is_missing(unit)):
        raise CourseError(cause)
    hidden = [folder for folder in [course.root, *_private(course), *private] if folder.exists()]
    terms = hidden, _preload(unit), readable_folders(course)
    cache = course.state / "lessons" / unit.name
    with ClusterRunner(cluster, *terms) if cluster else Runner(jobs, *terms, cache=cache) as runner:
        yield runner


def require_confinement(
    runner: Runner | ClusterRunner, model_answers: ModelAnswerRun, is_waived: bool
) -> None:
    """Raise unless students' code will be confined, or the teacher has said that it need not."""
    exposure = runner.exposure
    if isinstance(runner, Runner) and runner.layers and not confinement.IS_PROVEN:
        exposure = _leave_if_it_costs_points(runner, model_answers) or exposure
    if exposure and not (is_waived or computer.allows_unconfined()):
        raise NotConfined(Note("needs_a_yes", exposure=exposure))
    if exposure:
        log.warning(Note("ran_unconfined"))


def _leave_if_it_costs_points(runner: Runner, model_answers: ModelAnswerRun) -> Note | None:
    """Give up a confinement in which the model answers lose a test that they pass outside it."""
    if not (lost := model_answers.lost_tests()):
        return None
    layers = runner.layers
    runner.use_layers(())
    if by_confinement := lost - model_answers.lost_tests():
        return Note("confinement_costs_points", cells=by_confinement)
    runner.use_layers(layers)
    return None


def what_is_missing(unit: Unit) -> Note | None:
    """Why this computer cannot grade the unit, if it cannot."""
    if not is_neural(_preload(unit)) or tensorflow.is_installed():
        return None
    code = "tensorflow_absent" if tensorflow.requirements() else "tensorflow_unavailable"
    return Note(code, unit=unit.name)


def readable_folders(course: CourseFolder) -> list[Path]:
    names = Confinement(config=course.config).readable_folders
    folders = [(course.root / Path(name).expanduser()).resolve() for name in names]
    for folder in folders:
        if not folder.exists():
            raise CourseError(Note("readable_folder_absent", folder=folder))
        secret = (folder.is_relative_to(path.resolve()) for path in _private(course))
        if folder == course.root.resolve() or any(secret):
            raise CourseError(Note("readable_folder_private", folder=folder))
    return folders


def _private(course: CourseFolder) -> list[Path]:
    return [course.source, course.submitted, course.autograded, course.feedback, course.state]


def _preload(unit: Unit) -> list[str]:
    return libraries_to_preload([master.source for master in unit.masters])
