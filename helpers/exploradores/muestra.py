"""Los casos que recibe un explorador."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def leer_muestra(y_true: ArrayLike, y_score: ArrayLike) -> tuple[NDArray, NDArray]:
    """Devuelve quién está enfermo y los scores, los dos con forma (n,)."""
    realidad, scores = np.ravel(y_true), np.ravel(y_score)
    if len(realidad) != len(scores):
        raise ValueError(
            f"y_true tiene {len(realidad)} valores e y_score, {len(scores)}. "
            "Hace falta un score por cada caso."
        )
    if set(realidad.tolist()) != {0, 1}:
        raise ValueError("y_true, el primer argumento, debe tener ceros y unos, y nada más.")
    if scores.dtype.kind not in "biuf" or not ((scores >= 0) & (scores <= 1)).all():
        raise ValueError("y_score, el segundo argumento, debe tener números entre 0 y 1.")
    return realidad == 1, scores
