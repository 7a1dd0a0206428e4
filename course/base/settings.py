"""nbgrader's configuration: loading it, and naming what is set in it to no effect here."""

import logging
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from typing import TypeVar

from nbconvert.exporters import NotebookExporter
from nbgrader import preprocessors as steps
from nbgrader.apps.baseapp import NbGrader
from nbgrader.converters import Autograde, BaseConverter, GenerateAssignment, GenerateFeedback
from nbgrader.coursedir import CourseDirectory
from traitlets import Bool, List, Unicode
from traitlets.config import Config, Configurable

from course.base.notes import Note

log = logging.getLogger(__name__)
Step = TypeVar("Step", bound=Configurable)

# The parts of nbgrader that `course` stands in for, each with the settings that it follows.
# Every other part, such as the exchange or a step of the release, runs as nbgrader's own code.
HONOURED: dict[type[Configurable], str] = {
    CourseDirectory: """root course_id db_url student_id student_id_exclude assignment_id ignore
        include max_file_size max_dir_size source_directory release_directory submitted_directory
        autograded_directory feedback_directory solution_directory source_with_tests_directory""",
    GenerateAssignment: "force preprocessors create_assignment",
    Autograde: "force create_student exclude_overwriting",
    GenerateFeedback: "force",
    NotebookExporter: "default_preprocessors",
    steps.Execute: "timeout",
    steps.IgnorePattern: "enabled pattern",
    steps.AssignLatePenalties: "enabled plugin_class",
    steps.SaveCells: "",
    steps.DeduplicateIds: "",
    steps.OverwriteKernelspec: "",
    steps.OverwriteCells: "",
    steps.LimitOutput: "",
    steps.SaveAutoGrades: "",
    steps.GetGrades: "",
}


class Confinement(Configurable):
    """The settings that `course` adds to nbgrader's."""

    readable_folders = List(
        Unicode(), help="Folders outside the unit that notebooks may read while they are graded."
    ).tag(config=True)
    unconfined = Bool(
        help="Run student code even if it cannot be confined. Followed only on the command line, "
        "as a course's files go from one computer to another."
    ).tag(config=True)


def load_config(root: Path) -> tuple[Config, CourseDirectory]:
    """Read every file that `nbgrader` would read if it were run in this folder."""
    with chdir(root):
        app = NbGrader(raise_config_file_errors=True)
        app.initialize([])
    return app.config, app.coursedir


def grading_step(step: type[Step], config: Config) -> Step:
    """One of Autograde's steps, which may also be set as `c.Autograde.Execute.timeout`."""
    return step(parent=Autograde(config=config))


def warn_of_ignored_settings(config: Config) -> None:
    if names := list(_ignored(config)):
        log.warning(Note("settings_not_followed", names=", ".join(names)))


def _ignored(config: Config) -> Iterator[str]:
    parent = Autograde(config=config)
    for part, honoured in HONOURED.items():
        theirs, stock = part(parent=parent, config=parent.config), part()
        if isinstance(theirs, BaseConverter) and isinstance(stock, BaseConverter):
            theirs.coursedir = stock.coursedir = CourseDirectory()  # For their defaults.
        for name in sorted(set(part.class_trait_names(config=True)) - set(honoured.split())):
            value = getattr(theirs, name)
            if value != getattr(stock, name) and not _is_ours(name, value):
                yield f"c.{part.__name__}.{name}"


def _is_ours(name: str, value: object) -> bool:
    """Whether this is what our own nbgrader_config.py sets."""
    is_plugin = getattr(value, "__module__", "").startswith("course.")
    return is_plugin or (name == "preprocessors" and not value)
