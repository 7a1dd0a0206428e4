"""The libraries that are imported once, ahead of every kernel."""

import importlib
import io
import pkgutil
import sys
from collections.abc import Iterable
from contextlib import suppress

from nbformat import NotebookNode

from course.run.syntax import vocabulary

# Slow to import, and known to start no thread and to keep no random state of their own.
_HEAVY = frozenset(
    {"ipywidgets", "keras", "matplotlib", "pandas", "scipy", "seaborn", "sklearn", "tensorflow"}
)
# What a cell may say that makes `helpers`, or an answer, import a library later.
_THROUGH_HELPERS = {"cargar_cancer": "sklearn.datasets", ".keras": "keras"}


def libraries_to_preload(notebooks: Iterable[NotebookNode]) -> list[str]:
    """The heavy libraries that a teacher's source notebooks import."""
    sources = [c.source for notebook in notebooks for c in notebook.cells if c.cell_type == "code"]
    names = {name for name in vocabulary(sources).imports if name.partition(".")[0] in _HEAVY}
    for clue, library in _THROUGH_HELPERS.items():
        if any(clue in source for source in sources):
            names.add(library)
    if any("KERAS_BACKEND" in source for source in sources):
        # The notebook chooses the backend, which it can only do before the import.
        names = {name for name in names if not name.startswith(("keras", "tensorflow"))}
    return sorted(names)


def import_checks() -> None:
    """Import what tests rely on, so that it is seen whole before any student code runs."""
    for name in ("cmath", "unittest", "numpy.testing", "matplotlib.pyplot"):
        importlib.import_module(name)
    helpers = importlib.import_module("helpers")
    modules = pkgutil.walk_packages(getattr(helpers, "__path__", []), "helpers.")
    import_those_there(module.name for module in modules)
    # It looks its public names up on demand, and they must be in place to be watched.
    for name in getattr(helpers, "__all__", []):
        with suppress(ImportError):
            setattr(helpers, name, getattr(helpers, name))


def preload(names: Iterable[str]) -> None:
    import_those_there(names)
    if tensorflow := sys.modules.get("tensorflow"):
        # On networks this small, optimising the graph takes longer than it saves.
        tensorflow.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})


def import_those_there(names: Iterable[str]) -> None:
    for name in names:
        # Some are not modules, and a real failure is reported by the cell that imports it.
        with suppress(Exception):
            importlib.import_module(name)


def draw_once() -> None:
    """Load all that matplotlib leaves until the first figure."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(2, 2), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], label="a")
    axes.legend()
    figure.savefig(io.BytesIO(), format="png", bbox_inches="tight")
