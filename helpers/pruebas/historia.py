"""Examina la gráfica de un entrenamiento, dándole uno inventado."""

import re
from collections.abc import Callable

import keras
import numpy as np

from helpers.pruebas.dibujo import Dibujo
from helpers.pruebas.texto import sin_tildes

_EPOCAS = 30
# Cómo puede llamarse cada clave en un rótulo.
_NOMBRES = {"loss": "perdida|loss", "sensibilidad": "sens|recall", "especificidad": "espec|specif"}


class Historia:
    def __init__(self, dibujar: Callable[[keras.callbacks.History], Dibujo]) -> None:
        self._valores = _inventar().history
        self._dibujo = dibujar(_inventar())

    def debe_tener_curvas(self) -> None:
        curvas = [
            self._dibujo.debe_tener_puntos(f'history["{clave}"]', None, valores)
            for clave, valores in self._valores.items()
        ]
        for axes in {curva.axes for curva in curvas}:
            epocas = [curva.x for curva in curvas if curva.axes is axes]
            self._dibujo.exigir(
                any(np.allclose(epocas, np.arange(_EPOCAS) + primera) for primera in (0, 1)),
                "En el eje horizontal van las épocas, las mismas para las dos curvas, "
                "contadas desde 0 o desde 1.",
            )

    def debe_nombrar_curvas(self) -> None:
        """Solo mira las curvas que estén: las que falten ya restan en otra comprobación."""
        dibujo = self._dibujo
        dibujo.debe_rotular_ejes()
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
            titulos = [curva.axes.get_title(lado) for lado in ("left", "center", "right")]
            a_la_vista = " ".join([*titulos, curva.axes.get_ylabel(), curva.rotulo])
            dibujo.exigir(
                re.search(_NOMBRES[clave.removeprefix("val_")], sin_tildes(a_la_vista)),
                f'El título de la gráfica donde está history["{clave}"] no nombra esa métrica.',
            )


def _inventar() -> keras.callbacks.History:
    azar = np.random.default_rng(0)
    historia = keras.callbacks.History()
    historia.epoch = list(range(_EPOCAS))
    historia.set_params({"epochs": _EPOCAS})
    historia.history = {
        prefijo + clave: azar.uniform(0.05, 0.95, _EPOCAS).tolist()
        for prefijo in ("", "val_")
        for clave in _NOMBRES
    }
    return historia
