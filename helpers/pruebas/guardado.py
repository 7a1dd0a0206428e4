"""Examina las funciones que guardan un modelo de Keras en un archivo o lo cargan de él."""

from collections.abc import Callable
from typing import Any

import keras
import numpy as np

from helpers.pruebas.fallos import RespuestaIncorrecta, exigir, incorrecta
from helpers.pruebas.llamada import llamar
from helpers.pruebas.modelos import carpeta_vacia, red_de_juguete


class Guardado:
    def __init__(self, funcion: Callable[..., Any]) -> None:
        self._funcion = funcion

    def debe_guardar_en(self, nombre: str) -> None:
        """La función recibe un modelo."""
        red = red_de_juguete()
        with carpeta_vacia() as carpeta:
            llamar(self._funcion, (red,), {})
            archivos = [archivo.name for archivo in carpeta.iterdir()]
            exigir(
                nombre in archivos,
                f"He probado tu función en una carpeta vacía y ha dejado en ella: {archivos}.",
                "modelo_mal_guardado",
            )
            cargada = keras.models.load_model(nombre, compile=False)
        exigir(_misma_red(cargada, red), "Has guardado un modelo distinto del que recibes.")

    def debe_cargar(self, nombre: str, metrica_propia: bool = False) -> None:
        """La función recibe el nombre de un archivo."""
        red = red_de_juguete(metrica_propia)
        with carpeta_vacia():
            red.save(nombre)
            try:
                resultado = llamar(self._funcion, (nombre,), {})
            except RespuestaIncorrecta as fallo:
                if "could not be deserialized" in str(fallo):
                    raise incorrecta(
                        f"He guardado en {nombre} un modelo compilado con una métrica casera, "
                        "y tu función no ha podido cargarlo.",
                        diagnostico="metrica_propia_al_cargar",
                    ) from None
                if "File not found" in str(fallo):
                    raise incorrecta(str(fallo), "Abre justo la ruta que recibes.") from None
                raise
        resultado.exigir(
            _misma_red(resultado.valor, red),
            "Debe devolver el modelo que hay en ese archivo, con sus pesos.",
            "parametro_sin_usar" if resultado.sin_usar else None,
        )


def _misma_red(candidata: Any, red: keras.Model) -> bool:
    return (
        isinstance(candidata, keras.Model)
        and len(candidata.weights) == len(red.weights)
        and all(map(np.array_equal, candidata.get_weights(), red.get_weights()))
    )
