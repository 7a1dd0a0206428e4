"""Demuestra una causa cambiando solo eso en los casos que fallan, y viendo que dejan de fallar."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from helpers.pruebas.ocultas.ensayo import Ensayo, ensayar
from helpers.pruebas.ocultas.referencia import Funcion


def _sin_listas(dato: Any) -> Any:
    return np.array(dato) if type(dato) is list else dato


def _sin_columnas(dato: Any) -> Any:
    return dato.ravel() if isinstance(dato, np.ndarray) and dato.shape[1:] == (1,) else dato


_CAUSAS = [
    ("lista_en_vez_de_array", _sin_listas, "Con los mismos datos en arrays, acierta."),
    ("broadcasting", _sin_columnas, "Con los mismos datos en un array plano, acierta."),
]


def causa_de(
    funcion: Funcion, fallidos: Sequence[Ensayo], miradas: list[str]
) -> tuple[str, str | None]:
    """La frase y el diagnóstico, o nada."""
    for diagnostico, cambiar, frase in _CAUSAS:
        try:
            casos = [{n: cambiar(dato) for n, dato in ensayo.caso.items()} for ensayo in fallidos]
        except ValueError:  # Esa lista no cabe en un array.
            continue
        parejas = list(zip(casos, fallidos, strict=True))
        if all(any(caso[n] is not ensayo.caso[n] for n in caso) for caso, ensayo in parejas):
            nuevos = ensayar(fallidos[0].referencia, funcion, casos)
            for nuevo, ensayo in zip(nuevos, fallidos, strict=True):
                nuevo.esperado = ensayo.esperado
            if not any(set(miradas) & set(nuevo.fallos) for nuevo in nuevos):
                return frase, diagnostico
    return "", None
