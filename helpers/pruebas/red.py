"""Examina cómo está construida una red de Keras, sin entrenarla."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import keras
import numpy as np

from helpers.pruebas.fallos import exigir
from helpers.pruebas.llamada import llamar
from helpers.pruebas.modelos import pacientes_inventados
from helpers.pruebas.numeros import coincide

_SONDA = np.array([[-3, -1, 0.5, 2]], dtype="float32")
_PREPARACION = (
    keras.layers.InputLayer,
    keras.layers.Normalization,
    keras.layers.Rescaling,
    keras.layers.Lambda,
    keras.layers.Flatten,
)


class Red:
    def __init__(self, crear: Callable[..., Any]) -> None:
        """`crear` recibe las medidas de entrenamiento y devuelve la red."""
        x, _ = pacientes_inventados(40)
        resultado = llamar(crear, (x,), {})
        resultado.exigir(isinstance(resultado.valor, keras.Model), "Esperaba un modelo de Keras.")
        self._modelo, self._x = resultado.valor, x
        self._capas = list(_capas(self._modelo))
        self._densas = [capa for capa in self._capas if isinstance(capa, keras.layers.Dense)]
        exigir(self._densas, "La red no tiene ninguna capa `Dense`.")

    def debe_tener_unidades(self, unidades: Sequence[int]) -> None:
        suyas = [densa.units for densa in self._densas]
        exigir(
            suyas == list(unidades),
            f"Tus capas densas tienen {suyas} unidades, y deben tener {list(unidades)}.",
            "entrada_como_capa" if suyas == list(unidades[1:]) else None,
        )
        primera = self._capas.index(self._densas[0])
        for posicion, capa in enumerate(self._capas):
            admitidas = (keras.layers.Dense, keras.layers.Activation)
            exigir(
                isinstance(capa, _PREPARACION if posicion < primera else admitidas),
                f"Sobra una capa `{type(capa).__name__}`: no está en el enunciado.",
            )
        exigir(
            all(densa.trainable for densa in self._densas),
            "Hay capas con `trainable=False`, que no aprenderían nada.",
        )

    def debe_activarse_con(self, ocultas: str, salida: str) -> None:
        *en_ocultas, en_salida = self._respuestas_a_la_sonda()
        exigir(en_ocultas, "La red no tiene capas ocultas.")
        for numero, respuesta in enumerate(en_ocultas, start=1):
            exigir(
                coincide(respuesta, keras.activations.get(ocultas)(_SONDA)),
                f"La activación de la capa densa n.º {numero} no es {ocultas}.",
            )
        exigir(
            coincide(en_salida, keras.activations.get(salida)(_SONDA)),
            f"La activación de la última capa no es {salida}.",
            "salida_sin_sigmoide",
        )

    def debe_ajustarse_solo_a_sus_datos(self) -> None:
        forma = getattr(self._modelo, "input_shape", None)
        exigir(
            forma is None or tuple(forma[1:]) in (self._x.shape[1:], (*self._x.shape[1:], 1)),
            f"La entrada de la red tiene forma {forma}, y cada paciente trae "
            f"{self._x.shape[1]} medidas.",
        )
        for capa in self._capas:
            if isinstance(capa, keras.layers.Normalization) and capa.built:
                media = np.ravel(capa.mean)
                # Con media cero no se ha ajustado a nada: es como no escalar.
                admitidas = (0, self._x.mean(axis=0), self._x.mean())
                exigir(
                    any(np.allclose(media, admitida, rtol=1e-3) for admitida in admitidas),
                    "`Normalization` no se ha ajustado con los datos que recibe la función.",
                    "fuga_entre_conjuntos",
                )

    def _respuestas_a_la_sonda(self) -> list[Any]:
        """Por sus valores, una activación se reconoce con cualquier nombre y en capa aparte."""
        respuestas = []
        for capa in self._capas:
            if isinstance(capa, keras.layers.Dense):
                respuestas.append(capa.activation(keras.ops.convert_to_tensor(_SONDA)))
            elif isinstance(capa, keras.layers.Activation) and respuestas:
                respuestas[-1] = capa(respuestas[-1])
        return respuestas


def _capas(modelo: keras.Model) -> Iterator[keras.Layer]:
    for capa in modelo.layers:
        if isinstance(capa, keras.Model):
            yield from _capas(capa)
        else:
            yield capa
