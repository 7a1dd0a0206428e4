"""What a kernel is given in place of a check's own function or object, which stays in the judge."""

from collections.abc import Callable
from typing import Any

METRIC_METHODS = ("update_state", "result", "reset_state")


def keras_metric(name: str, methods: dict[str, Callable[..., Any]]) -> Any:
    """Keras takes only its own kind of object for a metric."""
    import keras

    forwarded = {key: staticmethod(method) for key, method in methods.items()}
    return type("Metric", (keras.metrics.Metric,), forwarded)(name=name)
