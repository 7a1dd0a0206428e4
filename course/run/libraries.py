"""The libraries that are imported once, ahead of every kernel."""

import importlib
import io
import pkgutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress


def import_checks() -> None:
    """Import what tests rely on, so that it is seen whole before any student code runs."""
    for name in ("cmath", "unittest", "numpy.testing", "matplotlib.pyplot"):
        importlib.import_module(name)
    helpers = importlib.import_module("helpers")
    # The checks of networks take seconds to load, and serve only the units that use Keras.
    with hidden("keras", "tensorflow"):
        modules = pkgutil.walk_packages(getattr(helpers, "__path__", []), "helpers.")
        import_those_there(module.name for module in modules)
        # It looks its public names up on demand, and they must be in place to be watched.
        for name in getattr(helpers, "__all__", []):
            with suppress(ImportError):
                setattr(helpers, name, getattr(helpers, name))


@contextmanager
def hidden(*names: str) -> Iterator[None]:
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
    if tensorflow := sys.modules.get("tensorflow"):
        # On networks this small, optimising the graph takes longer than it saves.
        tensorflow.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})


def import_those_there(names: Iterable[str]) -> None:
    for name in names:
        # Some are not modules, and a real failure is reported by the cell that imports it.
        with suppress(Exception):
            importlib.import_module(name)


def rehearse() -> None:
    """Load all that matplotlib and scikit-learn leave until their first use."""
    from matplotlib.figure import Figure

    if validation := sys.modules.get("sklearn.utils.validation"):
        validation.check_array([[0]])

    figure = Figure(figsize=(2, 2), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], label="a")
    axes.legend()
    figure.savefig(io.BytesIO(), format="png", bbox_inches="tight")
