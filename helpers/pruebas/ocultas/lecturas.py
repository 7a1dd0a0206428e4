"""Sacan, de lo que una respuesta dibuja o construye, datos que se puedan comparar.

Cada lectura devuelve los campos de un `Resultado`.
"""

from typing import Any

import numpy as np

from helpers.pruebas.alumno import observador
from helpers.pruebas.dibujo import Dibujo
from helpers.pruebas.llamada import llamar
from helpers.pruebas.ocultas.referencia import Funcion
from helpers.pruebas.texto import abreviar


@observador
def matriz(funcion: Funcion, args: tuple[Any, ...]) -> tuple[Any, ...]:
    """Los datos de la única matriz dibujada."""
    dibujo = Dibujo(funcion, args, {})
    (datos,) = dibujo.matrices(1)
    descripcion = f"{dibujo.llamada}\nLa matriz muestra {_en_linea(datos)}."
    return datos, descripcion, dibujo.llamada, "", dibujo.sin_usar


@observador
def matrices(funcion: Funcion, args: tuple[Any, ...]) -> tuple[Any, ...]:
    """Cada dato, en todas las matrices. Cada valor del último argumento titula una."""
    dibujo = Dibujo(funcion, args, {})
    todas = dibujo.matrices(len(args[-1]))
    datos = {n: [una[n] for una in todas] for n in todas[0] if all(n in una for una in todas)}
    datos["título"] = dibujo.numeros_en_los_titulos(args[-1])
    return datos, dibujo.llamada, dibujo.llamada


@observador
def columnas(funcion: Funcion, args: tuple[Any, ...]) -> tuple[Any, ...]:
    """Las de un `DataFrame`, con sus textos en minúsculas."""
    from helpers.pruebas.tabla import Tabla

    resultado = llamar(funcion, args, {})
    datos = {
        nombre: [dato.strip().lower() if isinstance(dato, str) else dato for dato in columna]
        for nombre, columna in Tabla(resultado).columnas.items()
    }
    return datos, resultado.llamada, resultado.llamada


@observador
def metrica(clase: Funcion, args: tuple[Any, ...]) -> tuple[Any, ...]:
    """Lo que da una métrica de Keras tras ver `y_true` e `y_score` por lotes."""
    import keras

    from helpers.pruebas.metrica import exigir_que_sea_metrica

    exigir_que_sea_metrica(clase)

    def medir(y_true: np.ndarray, y_score: np.ndarray, lote: int) -> float:
        medidor = clase()
        for inicio in range(0, len(y_true), lote):
            trozos = y_true[inicio : inicio + lote], np.c_[y_score[inicio : inicio + lote]]
            medidor.update_state(*(keras.ops.convert_to_tensor(t, "float32") for t in trozos))
        return float(np.asarray(medidor.result()).item())

    medir.__name__ = f"{abreviar(clase)}.update_state"
    valor = llamar(medir, args, {}).valor
    y_true, y_score, lote = map(abreviar, args)
    hecho = f"He pasado a tu métrica, en lotes de {lote}, y_true={y_true} e y_score={y_score}."
    return valor, f"{hecho}\nHa dado {abreviar(valor)}.", hecho


def _en_linea(datos: dict[str, float]) -> str:
    return ", ".join(f"{nombre}={valor:.4g}" for nombre, valor in datos.items())


LECTURAS = {lectura.__name__: lectura for lectura in (matriz, matrices, columnas, metrica)}
