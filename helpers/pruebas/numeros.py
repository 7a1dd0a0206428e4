"""Compara valores sin fiarse del `==` de la respuesta, que podría decir que sí a todo."""

from collections.abc import Mapping, Set
from decimal import Decimal
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numeros = NDArray[np.float64]
_SIMPLES = {int, float, np.int64, np.float64}


def como_numeros(valor: Any) -> Numeros | None:
    """El valor como un array corriente de float64, o None si no son números."""
    if type(valor) is float:
        return np.array(valor)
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


def sin_etiquetas(valor: Any) -> Numeros | None:
    """Como `como_numeros`, salvo para lo de pandas, que es más que sus números."""
    return None if es_de_pandas(valor) else como_numeros(valor)


def cercanos(dado: Numeros, esperado: Numeros, tolerancia: float | None) -> NDArray[np.bool_]:
    """Elemento a elemento. Por defecto admite el error de un float32, pero nunca una unidad."""
    margen = np.minimum(1e-6 + 1e-5 * abs(esperado), 0.25) if tolerancia is None else tolerancia
    ambos_nan = np.isnan(dado) & np.isnan(esperado)
    return (dado == esperado) | (abs(dado - esperado) <= margen) | ambos_nan


def coincide(valor: Any, esperado: Any, tolerancia: float | None = None) -> bool:
    """Si son los mismos números, textos o tablas. La forma (n,) vale por la forma (n, 1).

    Un conjunto admite sus elementos en cualquier orden, una vez cada uno.
    """
    if {type(valor), type(esperado)} <= _SIMPLES and valor == esperado:
        return True
    if isinstance(esperado, Mapping):
        esperado = list(esperado.values())
    if es_de_pandas(esperado):
        return not diferencia_de_tablas(valor, esperado, tolerancia)
    if esperado is None or isinstance(esperado, str):
        return valor is esperado or (isinstance(valor, str) and str.__eq__(valor, esperado) is True)
    if isinstance(esperado, Set):
        es_lista = isinstance(valor, list | tuple | Set) or np.ndim(valor) == 1
        return es_lista and coincide(sorted(valor, key=str), sorted(esperado, key=str), tolerancia)
    dado, correcto = como_numeros(valor), como_numeros(esperado)
    if correcto is None and not isinstance(esperado, list | tuple | np.ndarray):
        raise TypeError(f"no sé comparar con un {type(esperado).__name__}")
    if correcto is None or _son_varios_arrays(esperado):
        return (
            (isinstance(valor, list | tuple) or np.ndim(valor) > 0)
            and len(valor) == len(esperado)
            and all(coincide(a, b, tolerancia) for a, b in zip(valor, esperado, strict=True))
        )
    if dado is None or dado.squeeze().shape != correcto.squeeze().shape:
        return False
    return bool(cercanos(dado.squeeze(), correcto.squeeze(), tolerancia).all())


def diferencia_de_tablas(valor: Any, esperado: Any, tolerancia: float | None) -> str:
    """Lo primero en que `valor` se aparta de una `Series` o un `DataFrame`, o nada."""
    from helpers.pruebas.etiquetas import diferencia  # Carga pandas.

    return diferencia(valor, esperado, partial(coincide, tolerancia=tolerancia))


def es_de_pandas(valor: Any) -> bool:
    return type(valor).__module__.startswith("pandas") and hasattr(valor, "iloc")


def _son_varios_arrays(esperado: Any) -> bool:
    return isinstance(esperado, list | tuple) and (
        any(map(es_de_pandas, esperado)) or len({np.shape(parte) for parte in esperado}) > 1
    )
