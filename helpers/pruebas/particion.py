"""Examina un reparto de los pacientes en entrenamiento, validación y test."""

from itertools import combinations, product
from typing import Any

import numpy as np

from helpers.cancer import cargar_cancer
from helpers.pruebas.fallos import exigir
from helpers.pruebas.filas import identificar
from helpers.pruebas.numeros import Numeros, coincide, como_numeros

_CONJUNTOS = ("entrenamiento", "validacion", "test")
# Cada forma de redondear un porcentaje mueve alguna fila.
_HOLGURA = 2


class Particion:
    def __init__(self, *x: Any) -> None:
        """Recibe las medidas de entrenamiento, validación y test, en ese orden."""
        self._x, self._y = cargar_cancer()
        self._medidas = {
            conjunto: self._tabla(f"x_{conjunto}", medidas)
            for conjunto, medidas in zip(_CONJUNTOS, x, strict=True)
        }

    def debe_repartir(self, *proporciones: float) -> None:
        tamanos = np.array([len(medidas) for medidas in self._medidas.values()])
        esperados = np.multiply(proporciones, len(self._x))
        desviados = abs(tamanos - esperados) > _HOLGURA
        exigir(
            not desviados.any(),
            f"Tus conjuntos tienen {tamanos.tolist()} pacientes, y deberían rondar "
            f"{esperados.round().astype(int).tolist()}.",
            # Un corte bien y el otro mal.
            "proporcion_del_resto"
            if desviados.sum() == 2 and tamanos.sum() == len(self._x)
            else None,
        )

    def debe_ser_al_azar(self) -> None:
        """Al cortar la tabla en trozos, o tomar una fila de cada tantas, los saltos se repiten."""
        grupos = [np.arange(len(self._y)), *(np.flatnonzero(self._y == y) for y in (0, 1))]
        for (conjunto, filas), grupo in product(self._filas().items(), grupos):
            saltos = np.diff(np.flatnonzero(np.isin(grupo, filas)))
            seguidos = len(saltos) > 20 and np.bincount(saltos).max() > 0.92 * len(saltos)
            exigir(
                not seguidos and abs(self._y[filas].mean() - self._y.mean()) < 0.25,
                f"`x_{conjunto}` no parece una muestra al azar: sigue el orden de la tabla, "
                "o el de las etiquetas.",
                "reparto_sin_barajar",
            )

    def debe_estar_sin_escalar(self) -> None:
        for conjunto, filas in self._filas().items():
            exigir(
                np.allclose(self._medidas[conjunto], self._x[filas]),
                f"`x_{conjunto}` está escalado. Guárdalo tal cual: de eso se encargará la red.",
            )

    def debe_ser_disjunta(self) -> None:
        filas = self._filas()
        for uno, otro in combinations(_CONJUNTOS, 2):
            comunes = len(np.intersect1d(filas[uno], filas[otro]))
            exigir(
                not comunes,
                f"Pacientes que están a la vez en `x_{uno}` y en `x_{otro}`: {comunes}.",
                "fuga_entre_conjuntos",
            )
        for conjunto, suyas in filas.items():
            exigir(len(set(suyas)) == len(suyas), f"En `x_{conjunto}` hay pacientes repetidos.")

    def debe_tener_etiquetas(self, *y: Any) -> None:
        for (conjunto, filas), etiquetas in zip(self._filas().items(), y, strict=True):
            malignos = self._y[filas]
            exigir(
                not coincide(etiquetas, 1 - malignos),
                f"En `y_{conjunto}`, los unos son los tumores benignos.",
                "benigno_como_positivo",
            )
            cabrian = np.size(etiquetas) == len(filas) and np.isin(etiquetas, (0, 1)).all()
            exigir(
                coincide(etiquetas, malignos),
                f"`y_{conjunto}` debe tener un 0 o un 1 por cada fila de `x_{conjunto}`, "
                "el de ese mismo paciente.",
                "etiquetas_desalineadas" if cabrian else None,
            )

    def _tabla(self, nombre: str, medidas: Any) -> Numeros:
        tabla, columnas = como_numeros(medidas), self._x.shape[1]
        exigir(
            tabla is not None and tabla.shape[1:] == (columnas,) and len(tabla),
            f"`{nombre}` debe ser un array con una fila por paciente y sus {columnas} medidas.",
        )
        return np.asarray(tabla)

    def _filas(self) -> dict[str, np.ndarray]:
        tablas = list(self._medidas.values())
        filas = identificar(np.concatenate(tablas), self._x)
        exigir(
            filas is not None,
            "No reconozco a los pacientes de `load_breast_cancer` en tus conjuntos. "
            "Repártelos tal como vienen, sin escalarlos.",
        )
        cortes = np.cumsum([len(tabla) for tabla in tablas])[:-1]
        return dict(zip(_CONJUNTOS, np.split(np.asarray(filas), cortes), strict=True))
