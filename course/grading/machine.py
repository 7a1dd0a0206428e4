"""Where a unit's notebooks run, and what they may read there."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.base.notes import Note
from course.base.settings import Confinement
from course.notebook.outline import libraries_to_preload
from course.notebook.unit import Unit
from course.run.cluster import ClusterRunner
from course.run.host.runner import Runner

log = logging.getLogger(__name__)


@contextmanager
def runner_for(
    course: CourseFolder, unit: Unit, jobs: int | None, cluster: str | None, private: Sequence[Path]
) -> Iterator[Runner | ClusterRunner]:
    if not cluster and (cause := what_is_missing(unit)):
        raise CourseError(cause)
    hidden = [folder for folder in [course.root, *_private(course), *private] if folder.exists()]
    terms = hidden, _preload(unit), readable_folders(course)
    cache = course.state / "lessons" / unit.name
    with ClusterRunner(cluster, *terms) if cluster else Runner(jobs, *terms, cache=cache) as runner:
        if runner.warning:
            log.warning(runner.warning)
        yield runner


def what_is_missing(unit: Unit) -> Note | None:
    """Why this computer cannot grade the unit, if it cannot."""
    needed = {name.partition(".")[0] for name in _preload(unit)} & {"keras", "tensorflow"}
    return None if all(map(find_spec, needed)) else Note("tensorflow_absent", unit=unit.name)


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
    return libraries_to_preload(master.source for master in unit.masters)
