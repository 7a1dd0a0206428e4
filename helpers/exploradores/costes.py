"""Lo que cuesta cada error decide dónde conviene poner el umbral."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from helpers import colores
from helpers.exploradores import mandos, pantalla
from helpers.exploradores.muestra import leer_muestra
from helpers.matriz import CLASES

_UMBRALES = mandos.CENTESIMAS


def explorar_costes(
    y_true: ArrayLike,
    y_score: ArrayLike,
    coste_fp: float = 1,
    coste_fn: float = 1,
    prevalencia: float | None = None,
    clases: Sequence[str] = CLASES,
) -> None:
    """Cambia los costes y la prevalencia (si falta, la de los datos) y sigue al mejor umbral."""
    if pantalla.se_esta_corrigiendo():
        return
    enfermo, scores = leer_muestra(y_true, y_score)
    pantalla.mostrar(
        VistaCostes(enfermo, scores, clases),
        [
            mandos.de_coste("Coste de un FP", coste_fp),
            mandos.de_coste("Coste de un FN", coste_fn),
            mandos.de_prevalencia(enfermo.mean() if prevalencia is None else prevalencia),
        ],
        "Los scores de cada clase y el coste esperado frente al umbral, con su mínimo.",
    )


class VistaCostes:
    def __init__(self, enfermo: NDArray, scores: NDArray, clases: Sequence[str] = CLASES) -> None:
        # Una fila para los sanos y otra para los enfermos: qué parte falla con cada umbral.
        fallos = np.array([(scores > umbral) != enfermo for umbral in _UMBRALES])
        self._tasas = np.array([fallos[:, clase].mean(axis=1) for clase in (~enfermo, enfermo)])

        self.figura = Figure(figsize=(8.6, 5.4), dpi=90)
        self._scores = self.figura.add_axes((0.10, 0.70, 0.87, 0.22))
        self._costes = self.figura.add_axes((0.10, 0.16, 0.87, 0.51))
        _dibujar_scores(self._scores, enfermo, scores, clases)
        self._costes.set(xlim=(0, 1), xlabel="Umbral", ylabel="Coste esperado por caso")
        self._costes.grid(alpha=0.3)
        self._curvas = [
            self._costes.plot([], [], "--", color=colores.AZUL, label="Coste de los FP")[0],
            self._costes.plot([], [], "-.", color=colores.ROJO, label="Coste de los FN")[0],
            self._costes.plot([], [], color=colores.TINTA, linewidth=2, label="Coste total")[0],
        ]
        self.figura.legend(loc="lower center", ncols=5, frameon=False, columnspacing=1.2)
        self._rayas = [
            axes.axvline(0, color=colores.VERDE, linewidth=2, clip_on=False)
            for axes in (self._scores, self._costes)
        ]
        self._minimo = self._costes.plot([], [], "o", color=colores.VERDE, ms=10, clip_on=False)[0]

    def actualizar(self, coste_fp: float, coste_fn: float, prevalencia: float) -> None:
        pesos = np.multiply([coste_fp, coste_fn], [1 - prevalencia, prevalencia])
        partes = self._tasas * pesos[:, np.newaxis]
        total = partes.sum(axis=0)
        for curva, alturas in zip(self._curvas, [*partes, total], strict=True):
            curva.set_data(_UMBRALES, alturas)
        umbral, coste = _UMBRALES[total.argmin()], total.min()
        habitual = total[_UMBRALES.index(0.5)]
        for raya in self._rayas:
            raya.set_xdata([umbral, umbral])
        self._minimo.set_data([umbral], [coste])
        # Un extremo puede costar cien veces más que el otro, y aplastaría el valle.
        self._costes.set_ylim(0, 1.15 * min(total.max(), max(2 * pesos.min(), habitual)) or 1)
        self._scores.set_title(
            f"Umbral más barato: {umbral:.2f}. Coste por caso: {coste:.3g} "
            f"({habitual:.3g} con el umbral en 0.5)"
        )


def _dibujar_scores(axes: Axes, enfermo: NDArray, scores: NDArray, clases: Sequence[str]) -> None:
    tramos = np.linspace(0, 1, 26)
    for clase, nombre, color, trazo in [
        (~enfermo, clases[1], colores.AZUL, "--"),
        (enfermo, clases[0], colores.ROJO, "-"),
    ]:
        alturas = np.histogram(scores[clase], tramos, density=True)[0]
        axes.stairs(alturas, tramos, color=color, fill=True, alpha=0.25, label=nombre)
        axes.stairs(alturas, tramos, color=color, linestyle=trazo)
    axes.set(xlim=(0, 1), xticks=[], yticks=[], ylabel="Scores de\ncada clase")
