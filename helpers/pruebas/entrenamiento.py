"""Mira qué hace una función de entrenamiento con el modelo y los datos que recibe."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.pruebas.compilacion import Compilacion
from helpers.pruebas.espia import RECETA, Orden, Visto, espiar
from helpers.pruebas.fallos import exigir
from helpers.pruebas.filas import identificar
from helpers.pruebas.modelos import pacientes_inventados
from helpers.pruebas.numeros import coincide
from helpers.pruebas.resultado import Resultado

# Los pacientes anteriores al corte son los de entrenamiento; los demás, los de validación.
_PACIENTES, _CORTE = 110, 60


class Entrenamiento:
    """Llama a `entrenar(modelo, x_entrenamiento, y_entrenamiento, x_validacion, y_validacion)`.

    El modelo es un espía, así que la comprobación es inmediata y no depende de la suerte.
    """

    def __init__(self, entrenar: Callable[..., Any]) -> None:
        self._x, self._y = pacientes_inventados(_PACIENTES)
        datos = self._x[:_CORTE], self._y[:_CORTE], self._x[_CORTE:], self._y[_CORTE:]
        self._visto = Visto(*espiar(entrenar, *datos))
        self._lotes = self._visto.lotes
        self._ordenes = [Orden(*orden) for orden in self._visto.ordenes]
        exigir(
            self._lotes["entrenamiento"],
            "Tu función no ha entrenado, con `fit`, el modelo que recibe.",
            "modelo_sin_entrenar",
        )

    def debe_durar(self, epocas: int) -> None:
        pedidas = sum(int(orden.epocas) for orden in self._ordenes)
        exigir(pedidas == epocas, f"Épocas pedidas: {pedidas}. Deben ser {epocas}.")
        for callback in (nombre for orden in self._ordenes for nombre in orden.alteran_el_plan):
            exigir(False, f"Quita `{callback}`: las épocas y la tasa son fijas.")
        # Por si lo ha vuelto a compilar de otra manera.
        optimizador, tasa, perdida = RECETA
        Compilacion(self._visto.modelo).debe_optimizar(optimizador, tasa, perdida)
        Resultado(*self._visto.resultado).exigir(
            self._visto.devuelve_history,
            "Debe devolver el objeto `History` que da `fit`.",
        )

    def debe_aprender_de_entrenamiento(self) -> None:
        filas = self._filas("entrenamiento")
        exigir(
            filas.max() < _CORTE,
            "El modelo ha entrenado con pacientes de validación.",
            "fuga_entre_conjuntos",
        )
        # `validation_split` recorta el entrenamiento, pero ese error ya resta al validar.
        exigir(
            len(set(filas)) == _CORTE or self._ordenes[0].recorta_para_validar,
            f"El modelo solo ha visto {len(set(filas))} de los {_CORTE} pacientes "
            "de entrenamiento.",
        )

    def debe_validar_con_validacion(self) -> None:
        exigir(
            self._lotes["validacion"] and all(orden.valida_cada_epoca for orden in self._ordenes),
            "`fit` no ha medido el modelo en validación al final de cada época.",
        )
        filas = self._filas("validacion")
        exigir(
            filas.min() >= _CORTE,
            "`fit` ha validado con pacientes de `x_entrenamiento`, no con los de `x_validacion`.",
            None if self._ordenes[0].recorta_para_validar else "fuga_entre_conjuntos",
        )
        exigir(
            len(set(filas)) == _PACIENTES - _CORTE,
            "`fit` ha validado solo con una parte de los pacientes de validación.",
        )

    def _filas(self, fase: str) -> np.ndarray:
        x, y = (np.concatenate(partes) for partes in zip(*self._lotes[fase], strict=True))
        filas = identificar(np.asarray(x, float), self._x)
        exigir(
            filas is not None,
            "A `fit` le han llegado pacientes que no son los que recibe tu función.",
            "parametro_sin_usar",
        )
        exigir(
            coincide(y, self._y[filas]),
            "Las etiquetas que le han llegado a `fit` no son las que recibe tu función "
            "para esos pacientes.",
        )
        return np.asarray(filas)
