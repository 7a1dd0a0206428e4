"""Examina un bootstrap por lo que sortea, sin suponer cómo gasta los números aleatorios."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers.pruebas.alumno import observador
from helpers.pruebas.fallos import incorrecta
from helpers.pruebas.llamada import llamar

# Con estas repeticiones y los márgenes de abajo, un bootstrap correcto de hasta 50 pacientes
# falla por azar menos de una vez entre mil millones.
_REPETICIONES = 400


class Remuestras:
    """Llama muchas veces a `funcion(y_true, rng)`, que debe devolver posiciones de `y_true`."""

    def __init__(self, funcion: Callable[..., Any], y_true: NDArray[Any]) -> None:
        self._y_true = y_true
        sorteos = np.asarray(_sortear(funcion, y_true), np.intp).reshape(1 + _REPETICIONES, -1)
        self._repeticion, self._posiciones = sorteos[0], sorteos[1:]
        # Cuántas veces sale cada paciente (columnas) en cada remuestra (filas).
        self._veces = np.array([np.bincount(p, minlength=len(y_true)) for p in self._posiciones])
        self._exigir(sorteos.shape[1] == len(y_true), f"Esperaba {len(y_true)} posiciones.")

    def deben_conservar_los_grupos(self) -> None:
        self._exigir(
            self._posiciones.std(axis=0).any() or self._veces.max() > 1,
            "Devuelve siempre a los mismos pacientes: no sortea nada.",
        )
        enfermos = self._y_true[self._posiciones].sum(axis=1)
        self._exigir(
            (enfermos == self._y_true.sum()).all(),
            f"Hay {self._y_true.sum()} enfermos, y tus remuestras tienen "
            f"entre {enfermos.min()} y {enfermos.max()}.",
            "bootstrap_sin_estratificar",
        )

    def deben_sortear_con_reemplazo(self) -> None:
        self._exigir(
            self._veces.max() > 1, "Nunca se repite ningún paciente.", "bootstrap_sin_reemplazo"
        )
        self._exigir(
            len(np.unique(self._veces, axis=0)) > 1,
            "Todas las remuestras son iguales.",
            "semilla_repetida",
        )
        self._exigir(
            np.array_equal(self._repeticion, self._posiciones[0]),
            "Con dos generadores de la misma semilla salen remuestras distintas.",
            "generador_ignorado",
        )
        # Cada paciente sale, de media, una vez por remuestra. El margen es la cota de Chernoff.
        apariciones = self._veces.sum(axis=0)
        peor = abs(apariciones - _REPETICIONES).argmax()
        self._exigir(
            abs(apariciones[peor] - _REPETICIONES) < 0.4 * _REPETICIONES,
            f"El paciente de la posición {peor} ha salido {apariciones[peor]} veces, y deberían "
            f"ser unas {_REPETICIONES}: todos han de tener las mismas oportunidades.",
        )
        # Cuántas veces sale un enfermo no dice nada de las que sale un sano.
        enfermos, sanos = (self._veces[:, self._y_true == y] - 1 for y in (1, 0))
        self._exigir(
            abs(enfermos.T @ sanos).max() < 0.4 * _REPETICIONES,
            "Los sorteos de los dos grupos van a la par, como si salieran de la misma semilla.",
        )
        # Sorteos independientes dejan fuera a una parte conocida. El margen es el de McDiarmid.
        esperados = sum(n * (1 - (1 - 1 / n) ** n) for n in np.bincount(self._y_true))
        distintos = (self._veces > 0).sum(axis=1).mean()
        self._exigir(
            abs(distintos - esperados) < np.sqrt(13 * len(self._y_true) / _REPETICIONES),
            f"Cada remuestra tiene, de media, {distintos:.1f} pacientes distintos, y deberían ser "
            f"unos {esperados:.1f}. Sortea cada plaza por separado y con reemplazo, en los dos "
            "grupos.",
        )

    def _exigir(self, condicion: Any, mensaje: str, diagnostico: str | None = None) -> None:
        if condicion:
            return
        if self._posiciones.max() <= 1:
            mensaje, diagnostico = "Solo devuelve ceros y unos.", "etiquetas_en_vez_de_posiciones"
        raise incorrecta(
            f"He llamado {_REPETICIONES} veces a tu función, con y_true = {self._y_true} "
            "y el mismo generador.",
            mensaje,
            diagnostico=diagnostico,
        )


@observador
def _sortear(funcion: Callable[..., Any], y_true: NDArray[Any]) -> NDArray[np.intp]:
    """Una remuestra por fila. Las dos primeras salen de generadores con la misma semilla."""

    def generadores() -> list[np.random.Generator]:
        primero, compartido = np.random.default_rng(0), np.random.default_rng(0)
        return [primero] + [compartido] * _REPETICIONES

    with suppress(Exception):  # Describir cada llamada es lento, y solo hace falta si alguna falla.
        sorteos = np.array([np.array(funcion(y_true.copy(), rng)) for rng in generadores()])
        son_posiciones = sorteos.dtype.kind in "iu" and 0 <= sorteos.min() <= sorteos.max() < len(
            y_true
        )
        if son_posiciones and sorteos.shape[1:] == y_true.shape:
            return sorteos
    return np.array([_posiciones(funcion, y_true, rng) for rng in generadores()])


def _posiciones(funcion: Callable[..., Any], y_true: Any, rng: Any) -> NDArray[np.intp]:
    total = len(y_true)
    resultado = llamar(funcion, (y_true, rng), {})
    try:
        posiciones = np.asarray(resultado.valor)
    except ValueError:  # Varios arrays de distinta longitud.
        posiciones = np.empty(0)
    resultado.exigir(
        posiciones.shape == (total,) and posiciones.dtype.kind in "iu",
        f"Esperaba un solo array de {total} números enteros.",
    )
    resultado.exigir(
        posiciones.min() >= 0 and posiciones.max() < total,
        f"Las posiciones van de 0 a {total - 1}.",
    )
    return posiciones.astype(np.intp)
