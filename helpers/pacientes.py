"""Elige pacientes que enseñan cómo acierta y cómo falla un modelo."""

from typing import Any

import numpy as np

from helpers.cancer import cargar_cancer


def get_pacientes_a_probar(model: Any, threshold: float = 0.3) -> list[int]:
    """Los números de fila, en `cargar_cancer()`, de ocho pacientes: dos de cada resultado.

    Por su distancia al umbral, y en este orden: el TP más cercano y el más lejano; el FP más lejano
    y el más cercano; el TN más cercano y el más lejano; el FN más lejano y el más cercano.
    Si de algún tipo no hay dos, devuelve los que haya y lo avisa.
    """
    if not 0 <= threshold <= 1:
        raise ValueError(f"El umbral debe estar entre 0 y 1, y es {threshold}.")
    x, y = cargar_cancer()
    y_score = np.ravel(model.predict(x, verbose=0))
    if y_score.shape != y.shape:
        raise ValueError("El modelo debe dar un solo score por paciente: una unidad de salida.")
    if np.isnan(y_score).any():
        raise ValueError("El modelo da scores que son NaN. Revisa su entrenamiento.")

    enfermo, positivo = y == 1, y_score > threshold
    tipos = {
        "TP": enfermo & positivo,
        "FP": ~enfermo & positivo,
        "TN": ~enfermo & ~positivo,
        "FN": enfermo & ~positivo,
    }
    # Enfermos de menor a mayor score y sanos al revés: así cada pareja sale en el orden pedido.
    orden = np.argsort(np.where(enfermo, y_score, -y_score), kind="stable")
    pacientes = []
    for tipo, es_del_tipo in tipos.items():
        filas = orden[es_del_tipo[orden]].tolist()
        if len(filas) < 2:
            cuantos = "solo hay un" if filas else "no hay ningún"
            print(f"Con el umbral {threshold:g} {cuantos} {tipo}: saldrán menos de ocho pacientes.")
        pacientes += filas[:1] + filas[1:][-1:]
    return pacientes
