"""Examina la gráfica de un entrenamiento, dándole uno inventado."""

import re
from collections.abc import Callable

import keras
import numpy as np

from helpers.pruebas import figuras
from helpers.pruebas.dibujo import Dibujo
from helpers.pruebas.texto import sin_tildes

# Cómo puede llamarse cada clave en un rótulo.
_NOMBRES = {"loss": "perdida|loss", "sensibilidad": "sens|recall", "especificidad": "espec|specif"}


class Historia:
    def __init__(self, dibujar: Callable[[keras.callbacks.History], Dibujo], epocas: int) -> None:
        self._epocas, todas = epocas, _inventar(epocas).history
        self._valores = {c: v for c, v in todas.items() if c.removeprefix("val_") in _NOMBRES}
        self._dibujo = dibujar(_inventar(epocas))

    def debe_tener_curvas(self) -> None:
        curvas = [
            self._dibujo.debe_tener_puntos(f'history["{clave}"]', None, valores)
            for clave, valores in self._valores.items()
        ]
        for axes in {curva.axes for curva in curvas}:
            epocas = [curva.x for curva in curvas if curva.axes is axes]
            self._dibujo.exigir(
                any(np.allclose(epocas, np.arange(self._epocas) + primera) for primera in (0, 1)),
                "En el eje horizontal van las épocas, las mismas para las dos curvas, "
                "contadas desde 0 o desde 1.",
            )

    def debe_tener_una_grafica_por_metrica(self) -> None:
        ejes = {
            clave: self._dibujo.debe_tener_puntos(f'history["{clave}"]', None, valores).axes
            for clave, valores in self._valores.items()
        }
        self._dibujo.debe_ser_una_figura()
        self._dibujo.exigir(
            len(set(ejes.values())) == 3 and all(ejes[c] is ejes[f"val_{c}"] for c in _NOMBRES),
            "Cada métrica va en su gráfica, con su curva de entrenamiento y la de validación.",
        )

    def debe_nombrar_curvas(self, horizontal: str = "") -> None:
        """Solo mira las curvas que estén: las que falten ya restan en otra comprobación.

        Con el patrón del rótulo `horizontal`, exige también que la métrica esté en el título.
        """
        dibujo = self._dibujo
        dibujo.debe_rotular_ejes("la época", horizontal)
        presentes = [
            (clave, curva)
            for clave, valores in self._valores.items()
            for curva in dibujo.curvas
            if curva.une(None, valores)
        ]
        dibujo.exigir(presentes, "Ninguna curva sale de la historia que recibe tu función.")
        for clave, curva in presentes:
            conjunto = r"\bval(?!or)" if clave.startswith("val_") else r"^(?!.*\bval(?!or))."
            curva.debe_llamarse(f'history["{clave}"]', conjunto)
            titulo = figuras.titulo(curva.axes)
            a_la_vista = (
                titulo if horizontal else f"{titulo} {curva.axes.get_ylabel()} {curva.rotulo}"
            )
            dibujo.exigir(
                re.search(_NOMBRES[clave.removeprefix("val_")], sin_tildes(a_la_vista)),
                f'El título de la gráfica donde está history["{clave}"] no nombra esa métrica.',
            )


def _inventar(epocas: int) -> keras.callbacks.History:
    azar = np.random.default_rng(0)
    historia = keras.callbacks.History()
    historia.epoch = list(range(epocas))
    historia.set_params({"epochs": epocas})
    claves = list(_NOMBRES) if epocas == 30 else [*_NOMBRES, "auc"]
    historia.history = {
        prefijo + clave: azar.uniform(0.05, 1.6 if clave == "loss" else 0.99, epocas).tolist()
        for prefijo in ("", "val_")
        for clave in sorted(claves)  # En el orden de Keras.
    }
    return historia
