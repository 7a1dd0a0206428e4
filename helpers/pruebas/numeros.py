"""Compara números sin fiarse del `==` de la respuesta, que podría decir que sí a todo."""

from collections.abc import Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numeros = NDArray[np.float64]


def como_numeros(valor: Any) -> Numeros | None:
    """El valor como un array corriente de float64, o None si no son números."""
    if isinstance(valor, list | tuple) and any(hasattr(parte, "shape") for parte in valor):
        # En una tupla pueden convivir números sueltos y arrays de un solo elemento.
        partes = [como_numeros(parte) for parte in valor]
        valor = [parte if parte is None or parte.size != 1 else parte.item() for parte in partes]
    if np.ma.is_masked(valor):
        return None
    try:
        array = np.asarray(valor)
    except (TypeError, ValueError):
        return None
    exactos = array.dtype == object and all(isinstance(x, Real | Decimal) for x in array.flat)
    return array.astype(np.float64) if array.dtype.kind in "biuf" or exactos else None


def cercanos(dado: Numeros, esperado: Numeros, tolerancia: float | None) -> NDArray[np.bool_]:
    """Elemento a elemento. Por defecto admite el error de un float32, pero nunca una unidad."""
    margen = np.minimum(1e-6 + 1e-5 * abs(esperado), 0.25) if tolerancia is None else tolerancia
    ambos_nan = np.isnan(dado) & np.isnan(esperado)
    return (dado == esperado) | (abs(dado - esperado) <= margen) | ambos_nan


def coincide(valor: Any, esperado: Any, tolerancia: float | None = None) -> bool:
    """Si son los mismos números, sin distinguir la forma (n,) de la forma (n, 1)."""
    if isinstance(esperado, Mapping):
        esperado = list(esperado.values())
    if _son_varios_arrays(esperado):
        return (
            isinstance(valor, list | tuple | np.ndarray)
            and len(valor) == len(esperado)
            and all(coincide(a, b, tolerancia) for a, b in zip(valor, esperado, strict=True))
        )
    dado, correcto = como_numeros(valor), como_numeros(esperado)
    if correcto is None:
        raise TypeError(f"La prueba compara con algo que no son números: {esperado!r}")
    if dado is None or dado.squeeze().shape != correcto.squeeze().shape:
        return False
    return bool(cercanos(dado.squeeze(), correcto.squeeze(), tolerancia).all())


def _son_varios_arrays(esperado: Any) -> bool:
    return isinstance(esperado, list | tuple) and len({np.shape(parte) for parte in esperado}) > 1
