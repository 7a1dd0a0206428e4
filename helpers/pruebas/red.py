"""Examina cómo está construida una red de Keras, sin entrenarla."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import keras
import numpy as np

from helpers.pruebas.alumno import observador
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


class Capa(NamedTuple):
    tipo: str
    unidades: int  # Cero, si no es densa.
    prepara: bool
    activa: bool
    entrenable: bool


class Red:
    def __init__(self, crear: Callable[..., Any]) -> None:
        """`crear` recibe las medidas de entrenamiento y devuelve la red."""
        self._crear = crear
        self._x, _ = pacientes_inventados(40)
        self._modelo, capas = _construir(crear, self._x)
        self._capas = [Capa(*capa) for capa in capas]
        self._densas = [capa for capa in self._capas if capa.unidades]
        exigir(self._densas, "La red no tiene ninguna capa `Dense`.")

    def debe_tener_unidades(self, unidades: Sequence[int]) -> None:
        suyas = [int(densa.unidades) for densa in self._densas]
        exigir(
            suyas == list(unidades),
            f"Tus capas densas tienen {suyas} unidades, y deben tener {list(unidades)}.",
            "entrada_como_capa" if suyas == list(unidades[1:]) else None,
        )
        primera = self._capas.index(self._densas[0])
        for posicion, capa in enumerate(self._capas):
            exigir(
                capa.prepara if posicion < primera else capa.unidades or capa.activa,
                f"Sobra una capa `{capa.tipo}`: no está en el enunciado.",
            )
        exigir(
            all(densa.entrenable for densa in self._densas),
            "Hay capas con `trainable=False`, que no aprenderían nada.",
        )

    def debe_activarse_con(self, ocultas: str, salida: str) -> None:
        *en_ocultas, en_salida = _respuestas_a_la_sonda(self._modelo)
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

    def debe_ser_nueva(self) -> None:
        exigir(not self._modelo.compiled, "La red ya viene compilada, y eso es el paso 4.")
        exigir(
            not _comparten_capas(self._modelo, _construir(self._crear, self._x)[0]),
            "Dos llamadas dan redes con las mismas capas, que aprenderían juntas. "
            "Créalas dentro de la función.",
        )

    def debe_estandarizar_si_lo_intenta(self) -> None:
        for salida in _normalizadas(self._modelo, self._x):
            exigir(
                np.allclose([np.mean(salida, 0), np.std(salida, 0) - 1], 0, atol=0.05),
                "`Normalization` no deja cada medida con media 0 y desviación 1. Llama a su "
                "`adapt`, con las opciones por defecto.",
            )

    def debe_ajustarse_solo_a_sus_datos(self) -> None:
        forma, medias = _entrada(self._modelo)
        exigir(
            forma is None or tuple(forma[1:]) in (self._x.shape[1:], (*self._x.shape[1:], 1)),
            f"La entrada de la red tiene forma {forma}, y cada paciente trae "
            f"{self._x.shape[1]} medidas.",
        )
        # Con media cero no se ha ajustado a nada: es como no escalar.
        admitidas = (0, self._x.mean(axis=0), self._x.mean())
        for media in medias:
            exigir(
                any(np.allclose(media, admitida, rtol=1e-3) for admitida in admitidas),
                "`Normalization` no se ha ajustado con los datos que recibe la función.",
                "fuga_entre_conjuntos",
            )


@observador
def _construir(crear: Callable[..., Any], x: np.ndarray) -> tuple[keras.Model, list[Capa]]:
    resultado = llamar(crear, (x,), {})
    resultado.exigir(isinstance(resultado.valor, keras.Model), "Esperaba un modelo de Keras.")
    return resultado.valor, [
        Capa(
            type(capa).__name__,
            capa.units if isinstance(capa, keras.layers.Dense) else 0,
            isinstance(capa, _PREPARACION),
            isinstance(capa, keras.layers.Activation),
            capa.trainable,
        )
        for capa in _capas(resultado.valor)
    ]


@observador
def _comparten_capas(una: keras.Model, otra: keras.Model) -> bool:
    return bool({id(peso) for peso in una.weights} & {id(peso) for peso in otra.weights})


@observador
def _normalizadas(modelo: keras.Model, x: np.ndarray) -> list[Any]:
    capas = (capa for capa in _capas(modelo) if isinstance(capa, keras.layers.Normalization))
    return [capa(x) for capa in capas][:1]


@observador
def _entrada(modelo: keras.Model) -> tuple[Any, list[np.ndarray]]:
    """Su forma, y las medias con que la normaliza."""
    escalas = (capa for capa in _capas(modelo) if isinstance(capa, keras.layers.Normalization))
    return getattr(modelo, "input_shape", None), [np.ravel(c.mean) for c in escalas if c.built]


@observador
def _respuestas_a_la_sonda(modelo: keras.Model) -> list[Any]:
    """Por sus valores, una activación se reconoce con cualquier nombre y en capa aparte."""
    respuestas = []
    for capa in _capas(modelo):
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
