"""Compara una `Series` o un `DataFrame`: sus etiquetas, y el valor que hay bajo cada una."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from helpers.pruebas.texto import abreviar

Coincide = Callable[[Any, Any], bool]  # Compara un valor sin etiquetas con el esperado.


def diferencia(valor: Any, esperado: Any, coincide: Coincide) -> str:
    """Lo primero que le pasa a `valor`, o nada. Cuenta el orden de las filas, no el de columnas."""
    sin_etiquetas = all(eje.equals(pd.RangeIndex(len(eje))) for eje in esperado.axes)
    if not isinstance(valor, type(esperado)):
        if sin_etiquetas and coincide(valor, esperado.to_numpy()):
            return ""
        return f"es de tipo {type(valor).__name__}, y debería ser de tipo {type(esperado).__name__}"
    if isinstance(esperado, pd.DataFrame) and _textos(valor.columns) != _textos(esperado.columns):
        suyas, buenas = abreviar(list(valor.columns)), abreviar(list(esperado.columns))
        return f"tiene las columnas {suyas}, y deberían ser {buenas}"
    if len(valor) != len(esperado):
        return f"tiene {len(valor)} filas, y debería tener {len(esperado)}"
    if list(valor.index) != list(esperado.index):
        if _textos(valor.index) == _textos(esperado.index):
            return "tiene las filas en otro orden"
        suyo, bueno = abreviar(list(valor.index)), abreviar(list(esperado.index))
        return f"tiene el índice {suyo}, y debería ser {bueno}"
    columnas = esperado.items() if isinstance(esperado, pd.DataFrame) else [(None, esperado)]
    for nombre, buena in columnas:
        suya = valor if nombre is None else valor[nombre]
        for fila, dado, bueno in zip(buena.index, suya, buena, strict=True):
            if not _es_igual(dado, bueno, coincide):
                donde = "" if nombre is None else f", columna {abreviar(nombre)}"
                return (
                    f"tiene {dado!r} en la fila con índice {abreviar(fila)}{donde}, y no {bueno!r}"
                )
    return ""


def _textos(etiquetas: pd.Index) -> list[str]:
    return sorted(map(abreviar, etiquetas))


def _es_igual(dado: Any, bueno: Any, coincide: Coincide) -> bool:
    if pd.isna(bueno) is True:
        return pd.isna(dado) is True
    if isinstance(bueno, pd.Timestamp | pd.Timedelta):
        return type(dado) is type(bueno) and bool(dado == bueno)
    return coincide(dado, bueno)
