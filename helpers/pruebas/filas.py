"""Reconoce las filas de una tabla aunque se hayan barajado o cambiado de escala."""

import numpy as np

from helpers.pruebas.numeros import Numeros

# En desviaciones típicas: muy por encima del error de un float32.
_TOLERANCIA = 1e-3


def identificar(filas: Numeros, tabla: Numeros) -> np.ndarray | None:
    """La posición en `tabla` de cada fila, o None si alguna no sale de ella."""
    from sklearn.metrics import pairwise_distances_argmin

    if not np.isfinite(filas).all():
        return None
    tipica = _tipificar(tabla)
    posiciones = pairwise_distances_argmin((filas - tabla.mean(0)) / tabla.std(0), tipica)
    if np.allclose(filas, tabla[posiciones]):
        return posiciones
    # Tipificar deshace cualquier cambio de escala que sea el mismo para todas las filas.
    posiciones = pairwise_distances_argmin(_tipificar(filas), tipica)
    iguales = np.allclose(_tipificar(filas), _tipificar(tabla[posiciones]), atol=_TOLERANCIA)
    return posiciones if iguales and filas.std(0).all() else None


def _tipificar(tabla: Numeros) -> Numeros:
    desviacion = tabla.std(0)
    return (tabla - tabla.mean(0)) / np.where(desviacion > 0, desviacion, 1)
