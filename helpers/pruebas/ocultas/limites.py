"""Los casos límite más comunes. Cada función dice qué cambia en un caso corriente."""

from itertools import product
from typing import Any

import numpy as np

from helpers.pruebas.ocultas.azar import Azar
from helpers.pruebas.ocultas.referencia import Caso


def listas(azar: Azar, caso: Caso) -> Caso:
    """Listas en lugar de todos los arrays, o de uno solo."""
    arrays = [nombre for nombre, dato in caso.items() if isinstance(dato, np.ndarray)]
    return {nombre: caso[nombre].tolist() for nombre in azar.turno(arrays, arrays[:1], arrays[-1:])}


def columna(y_score: Any) -> Caso:
    """Como los da Keras."""
    return {"y_score": np.reshape(y_score, (-1, 1)).astype("float32")}


def empates(azar: Azar, y_score: Any, threshold: float) -> Caso:
    """Unos negativos suben hasta el umbral, y a veces un positivo baja hasta casi tocarlo."""
    y_score = azar.empatar(y_score, threshold)
    y_score.flat[np.flatnonzero(y_score > threshold)[: azar.turno(0, 1)]] = threshold + 1e-9
    return {"y_score": y_score}


def ceros(azar: Azar) -> Caso:
    """Cada combinación de casillas vacías."""
    vacias = azar.turno(*list(product([True, False], repeat=4))[:-1])
    return {n: 0 for n, vacia in zip(["TP", "TN", "FP", "FN"], vacias, strict=True) if vacia}


def una_clase(azar: Azar, caso: Caso) -> Caso:
    """Todos sanos o todos enfermos, todos con la misma predicción, o las dos cosas."""
    y_true, y_otra = (nombre for nombre in caso if nombre.startswith("y_"))
    valores = azar.turno(*list(product([0, 1, None], repeat=2))[:-1])
    return {
        nombre: np.full_like(caso[nombre], valor)
        for nombre, valor in zip([y_true, y_otra], valores, strict=True)
        if valor is not None and valor != caso.get("threshold")
    }


LIMITES = {limite.__name__: limite for limite in (listas, columna, empates, ceros, una_clase)}
