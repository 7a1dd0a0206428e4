"""Los datos de cáncer de mama de las unidades 3, 4 y 5.

Breast Cancer Wisconsin (Diagnostic), de W. Wolberg, O. Mangasarian, N. Street y W. Street (1993).
UCI Machine Learning Repository, https://doi.org/10.24432/C5DW2B, licencia CC BY 4.0.
Se leen de la copia que incluye scikit-learn.
"""

from functools import cache

import numpy as np


def cargar_cancer() -> tuple[np.ndarray, np.ndarray]:
    """Devuelve `x` (569 pacientes por 30 medidas, sin escalar) e `y` (1 = maligno, 0 = benigno).

    Datos: Breast Cancer Wisconsin (Diagnostic), UCI Machine Learning Repository, CC BY 4.0.
    """
    x, benigno = _leer()
    return x.copy(), 1 - benigno


@cache
def _leer() -> tuple[np.ndarray, np.ndarray]:
    from sklearn.datasets import load_breast_cancer

    return load_breast_cancer(return_X_y=True)
