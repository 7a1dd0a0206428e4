"""Examina las funciones que guardan un modelo de Keras en un archivo o lo cargan de él."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import keras
import numpy as np

from helpers.pruebas.alumno import observador
from helpers.pruebas.fallos import RespuestaIncorrecta, exigir, incorrecta
from helpers.pruebas.llamada import llamar, observar_llamada
from helpers.pruebas.modelos import carpeta_vacia, pesos_al_azar, red_de_juguete
from helpers.pruebas.numeros import Numeros, coincide
from helpers.pruebas.resultado import Resultado


class Guardado:
    def __init__(self, funcion: Callable[..., Any]) -> None:
        self._funcion = funcion

    def debe_guardar_en(self, nombre: str) -> None:
        """La función recibe un modelo."""
        pesos = pesos_al_azar()
        guardados = _guardar(self._funcion, pesos, nombre)
        exigir(
            coincide(guardados, pesos), "El archivo no tiene los pesos del último modelo recibido."
        )

    def debe_cargar(self, nombre: str, metrica_propia: bool = False) -> None:
        """La función recibe el nombre de un archivo."""
        pesos = pesos_al_azar()  # Otros cada vez: no vale recordar un archivo anterior.
        campos, cargados = _cargar(self._funcion, pesos, nombre, metrica_propia)
        resultado = Resultado(*campos)
        resultado.exigir(
            coincide(cargados, pesos),
            "Debe devolver el modelo que hay en ese archivo, con sus pesos.",
            "parametro_sin_usar" if resultado.sin_usar else None,
        )


@observador
def _guardar(funcion: Callable[..., Any], pesos: list[Numeros], nombre: str) -> list[np.ndarray]:
    """Devuelve los pesos que hay en el archivo que deja la función."""
    with carpeta_vacia() as carpeta:
        for unos in (pesos_al_azar(), pesos):  # El segundo debe sustituir al primero.
            llamar(funcion, (red_de_juguete(unos),), {})
        archivos = [archivo.name for archivo in carpeta.iterdir()]
        exigir(
            nombre in archivos,
            f"He probado tu función en una carpeta vacía y ha dejado en ella: {archivos}.",
            "modelo_mal_guardado",
        )
        return keras.models.load_model(nombre, compile=False).get_weights()


@observador
def _cargar(
    funcion: Callable[..., Any], pesos: list[Numeros], nombre: str, metrica_propia: bool
) -> tuple[tuple[Any, ...], list[np.ndarray]]:
    """Devuelve los campos del `Resultado` y los pesos del modelo que carga la función."""
    with carpeta_vacia():
        Path(nombre).parent.mkdir(exist_ok=True)
        red_de_juguete(pesos, metrica_propia).save(nombre)
        try:
            campos = observar_llamada(funcion, (nombre,), {})
        except RespuestaIncorrecta as fallo:
            if "could not be deserialized" in fallo.mensaje:
                raise incorrecta(
                    f"He guardado en {nombre} un modelo compilado con una métrica casera, "
                    "y tu función no ha podido cargarlo.",
                    diagnostico="metrica_propia_al_cargar",
                ) from None
            if "File not found" in fallo.mensaje:
                raise incorrecta(fallo.mensaje, "Abre justo la ruta que recibes.") from None
            raise
    return campos, campos[0].get_weights() if isinstance(campos[0], keras.Model) else []
