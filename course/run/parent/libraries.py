"""The libraries that are imported once, ahead of every kernel."""

import importlib
import io
import pkgutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress


def import_checks() -> None:
    """Import all of `helpers` that needs no heavy library but those already loaded."""
    import helpers

    with _hidden("keras", "tensorflow", "pandas", "ipywidgets", "sklearn"):
        import_those_there(m.name for m in pkgutil.walk_packages(helpers.__path__, "helpers."))
    import_those_there(["joblib", "landlockpy", "course.run.confinement.syscalls"])


@contextmanager
def _hidden(*names: str) -> Iterator[None]:
    """Make importing these fail, unless they are loaded already."""
    absent = [name for name in names if name not in sys.modules]
    sys.modules.update(dict.fromkeys(absent))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in absent:
            del sys.modules[name]


def preload(names: Iterable[str]) -> None:
    import_those_there(names)
    if validation := sys.modules.get("sklearn.utils.validation"):
        validation.check_array([[0]])  # It loads more on its first use.
    if tensorflow := sys.modules.get("tensorflow"):
        # On networks this small, optimising the graph takes longer than it saves.
        tensorflow.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})


def import_those_there(names: Iterable[str]) -> None:
    for name in names:
        # Some are not modules, and a real failure is reported by the cell that imports it.
        with suppress(Exception):
            importlib.import_module(name)


def rehearse() -> None:
    """Load all that matplotlib leaves until its first use."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(2, 2), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], label="a")
    axes.legend()
    figure.savefig(io.BytesIO(), format="png", bbox_inches="tight")
