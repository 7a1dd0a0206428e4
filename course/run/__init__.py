"""Run rebuilt notebooks in confined kernels, and say which tests passed."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from course.run.job import Job, Outcome
    from course.run.masters import answer_names, libraries_to_preload
    from course.run.runner import Runner

__all__ = ["Job", "Outcome", "Runner", "answer_names", "libraries_to_preload"]


def __getattr__(name: str) -> Any:
    """Kernels import this package too, and would wait over a second for nbformat."""
    if name not in __all__:
        raise AttributeError(name)
    module = {"Job": "job", "Outcome": "job", "Runner": "runner"}.get(name, "masters")
    return getattr(import_module(f"{__name__}.{module}"), name)
