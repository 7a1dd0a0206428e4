"""Examina con qué optimizador, pérdida y métricas se ha compilado un modelo de Keras."""

from collections.abc import Callable, Sequence
from typing import Any

import keras
import numpy as np

from helpers.pruebas.fallos import exigir
from helpers.pruebas.llamada import llamar
from helpers.pruebas.modelos import red_de_juguete
from helpers.pruebas.numeros import coincide


class Compilacion:
    def __init__(self, modelo: keras.Model) -> None:
        exigir(modelo.compiled, "El modelo que recibe tu función sigue sin compilar.")
        self._modelo = modelo

    @classmethod
    def hecha_por(cls, compilar: Callable[..., Any]) -> "Compilacion":
        red = red_de_juguete()
        llamar(compilar, (red,), {})
        return cls(red)

    def debe_optimizar(self, optimizador: str, tasa: float, perdida: str) -> None:
        modelo = self._modelo
        exigir(modelo.trainable_weights, "El modelo tiene `trainable=False`: no aprendería nada.")
        suyo = modelo.optimizer
        exigir(
            type(suyo).__name__ == optimizador,
            f"El optimizador es {type(suyo).__name__}, y debe ser {optimizador}.",
        )
        suya = suyo.get_config()["learning_rate"]
        exigir(isinstance(suya, float), "La tasa de aprendizaje debe ser un número fijo.")
        exigir(
            np.isclose(suya, tasa, atol=0),
            f"La tasa de aprendizaje es {suya:.2g}, y debe ser {tasa:g}.",
            "tasa_por_defecto" if np.isclose(suya, 0.001) else None,
        )
        y, y_score = _columna([1, 0, 1]), _columna([0.9, 0.3, 0.2])
        exigir(
            modelo.loss is not None
            and coincide(
                modelo.compute_loss(y=y, y_pred=y_score),
                np.mean(keras.losses.get(perdida)(y, y_score)),
            ),
            f"La pérdida debe ser {perdida}, calculada sobre scores entre 0 y 1.",
        )

    def debe_medir(
        self, y_true: Sequence[int], y_score: Sequence[float], **esperadas: float
    ) -> None:
        """`esperadas` da, para cada clave de `history`, su valor con esos datos."""
        modelo = self._modelo
        modelo.reset_metrics()
        medidas = modelo.compute_metrics(None, _columna(y_true), _columna(y_score))
        for clave, esperada in esperadas.items():
            exigir(
                clave in medidas,
                f"En `history` no habrá una clave «{clave}». Habrá: {', '.join(medidas)}.",
                "metrica_sin_nombre" if set(medidas) - {"loss", *esperadas} else None,
            )
            exigir(
                coincide(medidas[clave], esperada),
                f"La métrica que se llama «{clave}» mide otra cosa: con y_true={list(y_true)} "
                f"e y_score={list(y_score)} da {np.round(medidas[clave], 3)}.",
            )


def _columna(datos: Sequence[float]) -> Any:
    return keras.ops.reshape(np.array(datos, "float32"), (-1, 1))
