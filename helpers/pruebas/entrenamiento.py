"""Mira qué hace una función de entrenamiento con el modelo y los datos que recibe."""

import inspect
from collections.abc import Callable
from typing import Any

import keras
import numpy as np

from helpers.pruebas.compilacion import Compilacion
from helpers.pruebas.fallos import exigir
from helpers.pruebas.filas import identificar
from helpers.pruebas.llamada import llamar
from helpers.pruebas.modelos import MEDIDAS, carpeta_vacia, pacientes_inventados
from helpers.pruebas.numeros import coincide

_ALTERAN_EL_PLAN = (
    keras.callbacks.EarlyStopping,
    keras.callbacks.LearningRateScheduler,
    keras.callbacks.ReduceLROnPlateau,
)
# Los pacientes anteriores al corte son los de entrenamiento; los demás, los de validación.
_PACIENTES, _CORTE = 48, 32
_CLAVES = ("loss", "sensibilidad", "especificidad")
_RECETA = ("Adam", 0.00001, "binary_crossentropy")


class Entrenamiento:
    """Llama a `entrenar(modelo, x_entrenamiento, y_entrenamiento, x_validacion, y_validacion)`.

    El `fit` es el de Keras, pero el modelo anota los lotes en vez de aprender de ellos, y de las
    épocas pedidas recorre solo una. Así la comprobación es inmediata y no depende de la suerte.
    """

    def __init__(self, entrenar: Callable[..., Any]) -> None:
        self._x, self._y = pacientes_inventados(_PACIENTES)
        self._epocas = 0
        self._dentro_de_fit = False
        self._lotes: dict[str, list[Any]] = {"entrenamiento": [], "validacion": []}
        self._ordenes: list[dict[str, Any]] = []
        self._modelo = self._modelo_espia()
        datos = self._x[:_CORTE], self._y[:_CORTE], self._x[_CORTE:], self._y[_CORTE:]
        with carpeta_vacia():
            self._resultado = llamar(entrenar, (self._modelo, *datos), {})
        exigir(
            self._lotes["entrenamiento"],
            "Tu función no ha entrenado, con `fit`, el modelo que recibe.",
            "modelo_sin_entrenar",
        )

    def debe_durar(self, epocas: int) -> None:
        exigir(self._epocas == epocas, f"Épocas pedidas: {self._epocas}. Deben ser {epocas}.")
        for orden in self._ordenes:
            for callback in keras.tree.flatten(orden["callbacks"]):
                exigir(
                    not isinstance(callback, _ALTERAN_EL_PLAN),
                    f"Quita `{type(callback).__name__}`: las épocas y la tasa son fijas.",
                )
        # Por si lo ha vuelto a compilar de otra manera.
        Compilacion(self._modelo).debe_optimizar(*_RECETA)
        self._resultado.exigir(
            isinstance(self._resultado.valor, keras.callbacks.History),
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
            len(set(filas)) == _CORTE or self._ordenes[0]["validation_split"],
            f"El modelo solo ha visto {len(set(filas))} de los {_CORTE} pacientes "
            "de entrenamiento.",
        )

    def debe_validar_con_validacion(self) -> None:
        exigir(
            self._lotes["validacion"]
            and all(orden["validation_freq"] == 1 for orden in self._ordenes),
            "`fit` no ha medido el modelo en validación al final de cada época.",
        )
        filas = self._filas("validacion")
        exigir(
            filas.min() >= _CORTE,
            "`fit` ha validado con pacientes de `x_entrenamiento`, no con los de `x_validacion`.",
            None if self._ordenes[0]["validation_split"] else "fuga_entre_conjuntos",
        )
        exigir(
            len(set(filas)) == _PACIENTES - _CORTE,
            "`fit` ha validado solo con una parte de los pacientes de validación.",
        )

    def _filas(self, fase: str) -> np.ndarray:
        x, y = (np.concatenate(partes) for partes in zip(*self._lotes[fase], strict=True))
        filas = identificar(x.astype(float), self._x)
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

    def _modelo_espia(self) -> keras.Model:
        def anotar(fase: str, lote: Any) -> dict[str, Any]:
            # Un `evaluate` suelto no es la validación de `fit`.
            if self._dentro_de_fit:
                self._lotes[fase].append([np.asarray(parte) for parte in lote[:2]])
            return dict.fromkeys(_CLAVES, keras.ops.convert_to_tensor(0.5))

        def ajustar(modelo: keras.Model, *args: Any, **kwargs: Any) -> Any:
            ligados = inspect.signature(keras.Model.fit).bind(modelo, *args, **kwargs)
            ligados.apply_defaults()
            orden = dict(ligados.arguments)
            self._ordenes.append(orden)
            epocas = range(orden["initial_epoch"], orden["epochs"])
            self._epocas += len(epocas)
            ligados.arguments.update(initial_epoch=0, epochs=min(len(epocas), 1), verbose=0)
            modelo.run_eagerly = True
            self._dentro_de_fit = True
            historia = keras.Model.fit(*ligados.args, **ligados.kwargs)
            self._dentro_de_fit = False
            historia.epoch = list(epocas)
            historia.history = {clave: v * len(epocas) for clave, v in historia.history.items()}
            return historia

        class Espia(keras.Sequential):
            fit = ajustar

            def train_step(self, lote: Any) -> dict[str, Any]:
                return anotar("entrenamiento", lote)

            def test_step(self, lote: Any) -> dict[str, Any]:
                return anotar("validacion", lote)

        salida = keras.layers.Dense(1, activation="sigmoid")
        modelo = Espia([keras.Input((MEDIDAS,)), keras.layers.Normalization(), salida])
        optimizador, tasa, perdida = _RECETA
        modelo.compile(getattr(keras.optimizers, optimizador)(tasa), perdida, run_eagerly=True)
        return modelo
