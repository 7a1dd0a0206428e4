"""Pone una métrica del alumno a medir dentro de Keras, lote a lote, como hará al entrenar."""

from typing import Any

import keras
import numpy as np

from helpers.pruebas.alumno import observador
from helpers.pruebas.fallos import exigir, incorrecta
from helpers.pruebas.resultado import Resultado
from helpers.pruebas.texto import abreviar


def medir(clase: Any, y_true: Any, y_score: Any, lote: int) -> Resultado:
    """Evalúa con `clase()` un modelo que da esos scores. `y_true` le llega con su misma forma."""
    valor, descripcion = _evaluar(clase, y_true, y_score, lote)
    return Resultado(valor, descripcion)


@observador
def _evaluar(clase: Any, y_true: Any, y_score: Any, lote: int) -> tuple[np.ndarray, str]:
    exigir_que_sea_metrica(clase)
    metrica = clase()
    modelo = keras.Sequential([keras.Input((1,)), keras.layers.Identity()])
    modelo.compile(optimizer=None, loss="mae", metrics=[metrica])
    y, x = np.asarray(y_true), np.array(y_score, "float32").reshape(-1, 1)
    hecho = (
        f"He evaluado tu métrica en lotes de {lote}, con y_true={abreviar(y.ravel().tolist())} "
        f"de forma {y.shape} e y_score={abreviar(list(y_score))} de forma {x.shape}."
    )
    try:
        # Una época anterior, con los scores al revés, no debe dejar rastro.
        valores = []
        for scores in (x, 1 - x, x):
            modelo.evaluate(scores, y, batch_size=lote, verbose=0)
            valores.append(np.asarray(metrica.result()))
    except Exception as error:
        # TensorFlow también lanza NotImplementedError, pero con un mensaje.
        if isinstance(error, NotImplementedError) and not str(error):
            raise
        raise incorrecta(
            hecho,
            f"Se ha detenido con este error: {type(error).__name__}: {str(error).strip()[-400:]}",
            "Dentro de una métrica, calcula con `keras.ops`: no sirven NumPy ni `keras.backend`.",
        ) from None
    valor, _, despues = valores
    hecho += f"\nHa dado {abreviar(valor[()])}."
    if abreviar(despues) != abreviar(valor):
        otra_vez = f"Dos épocas después, con los mismos datos, da {abreviar(despues[()])}."
        raise incorrecta(hecho, otra_vez, diagnostico="contador_sin_reiniciar")
    return valor, hecho


def exigir_que_sea_metrica(clase: Any) -> None:
    exigir(
        isinstance(clase, type) and issubclass(clase, keras.metrics.Metric),
        f"`{abreviar(clase)}` debe ser una clase que herede de `keras.metrics.Metric`.",
        "especificidad_por_lotes" if callable(clase) and not isinstance(clase, type) else None,
    )
