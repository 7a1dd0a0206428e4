"""Un modelo de Keras que anota lo que le piden en vez de aprender."""

import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

import keras
import numpy as np

from helpers.pruebas.alumno import observador
from helpers.pruebas.llamada import observar_llamada
from helpers.pruebas.modelos import MEDIDAS, carpeta_vacia

RECETA = ("Adam", 0.00001, "binary_crossentropy")
_CLAVES = ("loss", "sensibilidad", "especificidad")
_ALTERAN_EL_PLAN = (
    keras.callbacks.EarlyStopping,
    keras.callbacks.LearningRateScheduler,
    keras.callbacks.ReduceLROnPlateau,
)


class Orden(NamedTuple):
    """Lo que pide una llamada a `fit`."""

    epocas: int
    alteran_el_plan: list[str]
    recorta_para_validar: bool
    valida_cada_epoca: bool


class Visto(NamedTuple):
    modelo: keras.Model
    ordenes: list[Orden]
    lotes: dict[str, list[Any]]
    resultado: tuple[Any, ...]  # Sus campos.
    devuelve_history: bool


@observador
def espiar(entrenar: Callable[..., Any], *datos: np.ndarray) -> Visto:
    """El `fit` es el de Keras, pero de las épocas pedidas recorre solo una."""
    ordenes: list[Orden] = []
    lotes: dict[str, list[Any]] = {"entrenamiento": [], "validacion": []}
    dentro_de_fit = False

    def anotar(fase: str, lote: Any) -> dict[str, Any]:
        if dentro_de_fit:  # Un `evaluate` suelto no es la validación de `fit`.
            lotes[fase].append([np.asarray(parte) for parte in lote[:2]])
        return dict.fromkeys(_CLAVES, keras.ops.convert_to_tensor(0.5))

    class Espia(keras.Sequential):
        def fit(self, *args: Any, **kwargs: Any) -> Any:
            nonlocal dentro_de_fit
            ligados = inspect.signature(keras.Model.fit).bind(self, *args, **kwargs)
            ligados.apply_defaults()
            epocas = range(ligados.arguments["initial_epoch"], ligados.arguments["epochs"])
            ordenes.append(_orden(len(epocas), ligados.arguments))
            ligados.arguments.update(initial_epoch=0, epochs=min(len(epocas), 1), verbose=0)
            self.run_eagerly = dentro_de_fit = True
            historia = keras.Model.fit(*ligados.args, **ligados.kwargs)
            dentro_de_fit = False
            historia.epoch = list(epocas)
            historia.history = {clave: v * len(epocas) for clave, v in historia.history.items()}
            return historia

        def train_step(self, lote: Any) -> dict[str, Any]:
            return anotar("entrenamiento", lote)

        def test_step(self, lote: Any) -> dict[str, Any]:
            return anotar("validacion", lote)

    salida = keras.layers.Dense(1, activation="sigmoid")
    modelo = Espia([keras.Input((MEDIDAS,)), keras.layers.Normalization(), salida])
    optimizador, tasa, perdida = RECETA
    modelo.compile(getattr(keras.optimizers, optimizador)(tasa), perdida, run_eagerly=True)
    with carpeta_vacia():
        campos = observar_llamada(entrenar, (modelo, *datos), {})
    return Visto(modelo, ordenes, lotes, campos, isinstance(campos[0], keras.callbacks.History))


def _orden(epocas: int, pedido: dict[str, Any]) -> Orden:
    callbacks = keras.tree.flatten(pedido["callbacks"])
    alteran = [type(uno).__name__ for uno in callbacks if isinstance(uno, _ALTERAN_EL_PLAN)]
    return Orden(epocas, alteran, bool(pedido["validation_split"]), pedido["validation_freq"] == 1)
