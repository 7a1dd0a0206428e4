"""Examina con qué optimizador, pérdida y métricas se ha compilado un modelo de Keras."""

from collections.abc import Callable, Sequence
from typing import Any

import keras
import numpy as np

from helpers.pruebas.alumno import observador
from helpers.pruebas.fallos import exigir
from helpers.pruebas.llamada import llamar
from helpers.pruebas.modelos import pesos_al_azar, red_de_juguete
from helpers.pruebas.numeros import coincide


class Compilacion:
    def __init__(self, modelo: keras.Model) -> None:
        exigir(modelo.compiled, "El modelo que recibe tu función sigue sin compilar.")
        self._modelo = modelo

    @classmethod
    def hecha_por(cls, compilar: Callable[..., Any]) -> "Compilacion":
        return cls(_compilar(compilar))

    def debe_optimizar(self, optimizador: str, tasa: float, perdida: str) -> None:
        entrenables, suyo, suya = _optimizador(self._modelo)
        exigir(entrenables, "El modelo tiene `trainable=False`: no aprendería nada.")
        exigir(str(suyo) == optimizador, f"El optimizador es {suyo}, y debe ser {optimizador}.")
        exigir(isinstance(suya, float), "La tasa de aprendizaje debe ser un número fijo.")
        exigir(
            np.isclose(suya, tasa, atol=0),
            f"La tasa de aprendizaje es {suya:.2g}, y debe ser {tasa:g}.",
            "tasa_por_defecto" if np.isclose(suya, 0.001) else None,
        )
        y, y_score = [1, 0, 1], [0.9, 0.3, 0.2]
        esperada = np.mean(keras.losses.get(perdida)(_columna(y), _columna(y_score)))
        exigir(
            coincide(_perdida(self._modelo, y, y_score), esperada),
            f"La pérdida debe ser {perdida}, calculada sobre scores entre 0 y 1.",
        )

    def debe_estrenar_optimizador(self, otra: "Compilacion") -> None:
        exigir(
            self._modelo.optimizer is not otra._modelo.optimizer,
            "Dos modelos reciben el mismo optimizador, y el segundo no podría entrenarse. "
            "Créalo dentro de la función.",
        )

    def debe_medir(
        self, y_true: Sequence[int], y_score: Sequence[float], **esperadas: float
    ) -> None:
        """`esperadas` da, para cada clave de `history`, su valor con esos datos."""
        medidas = _medidas(self._modelo, y_true, y_score)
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


@observador
def _compilar(compilar: Callable[..., Any]) -> keras.Model:
    llamar(compilar, (red := red_de_juguete(pesos_al_azar()),), {})
    return red


@observador
def _optimizador(modelo: keras.Model) -> tuple[int, str, Any]:
    """Cuántos pesos entrena, cómo se llama y cuál es su tasa de aprendizaje."""
    suyo = modelo.optimizer
    return (
        len(modelo.trainable_weights),
        type(suyo).__name__,
        suyo and suyo.get_config()["learning_rate"],
    )


@observador
def _perdida(modelo: keras.Model, y_true: Sequence[int], y_score: Sequence[float]) -> Any:
    if modelo.loss is None:
        return None
    return modelo.compute_loss(y=_columna(y_true), y_pred=_columna(y_score))


@observador
def _medidas(modelo: keras.Model, y_true: Sequence[int], y_score: Sequence[float]) -> Any:
    modelo.reset_metrics()
    return modelo.compute_metrics(None, _columna(y_true), _columna(y_score))


def _columna(datos: Sequence[float]) -> Any:
    return keras.ops.reshape(np.array(datos, "float32"), (-1, 1))
