"""Un umbral que pasa por encima de los pacientes, uno a uno."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike, NDArray

from helpers import colores
from helpers.exploradores import mandos, pantalla
from helpers.exploradores.muestra import leer_muestra
from helpers.matriz import CLASES, plot_matriz_confusion


def explorar_umbral(
    y_true: ArrayLike, y_score: ArrayLike, threshold: float = 0.5, clases: Sequence[str] = CLASES
) -> None:
    """Arrastra el umbral y mira cómo lo siguen la matriz, las métricas y el punto ROC."""
    if pantalla.se_esta_corrigiendo():
        return
    enfermo, scores = leer_muestra(y_true, y_score)
    pantalla.mostrar(
        VistaUmbral(enfermo, scores, clases),
        [mandos.de_proporcion("Umbral", threshold)],
        "Los casos ordenados por su score, con la matriz y el punto ROC de un umbral.",
    )


class VistaUmbral:
    def __init__(self, enfermo: NDArray, scores: NDArray, clases: Sequence[str] = CLASES) -> None:
        self._enfermo, self._scores, self._clases = enfermo, scores, clases
        self.figura = Figure(figsize=(8.6, 6.2), dpi=90)
        self._casos = self.figura.add_axes((0.10, 0.66, 0.87, 0.28))
        self._matriz = self.figura.add_axes((0.10, 0.02, 0.44, 0.46))
        self._roc = self.figura.add_axes((0.66, 0.09, 0.31, 0.42))
        self._alturas = _apilar(enfermo, scores)
        self._iconos = _preparar_casos(self._casos, tamano=11 if len(scores) <= 30 else 6)
        self._casos.set_yticks([1, 0], clases)
        self._raya = self._casos.axvline(0, color=colores.TINTA, linewidth=2)
        self._punto = _preparar_roc(self._roc, enfermo, scores)

    def actualizar(self, umbral: float) -> None:
        from sklearn.metrics import precision_recall_fscore_support

        pasa = self._scores > umbral
        recuentos = {}
        for (sigla, realidad, prediccion), iconos in self._iconos.items():
            suyos = (self._enfermo == realidad) & (pasa == prediccion)
            iconos.set_data(self._scores[suyos], self._alturas[suyos])
            recuentos[sigla] = suyos.sum()
        self._raya.set_xdata([umbral, umbral])
        self._casos.set_title(
            f"← negativos (huecos)  |  umbral {umbral:.4g}  |  positivos (rellenos) →"
        )

        (vpp, vpn), (sensibilidad, especificidad), *_ = precision_recall_fscore_support(
            self._enfermo, pasa, labels=[True, False], zero_division=np.nan
        )
        self._punto.set_data([1 - especificidad], [sensibilidad])
        for artista in [*self._matriz.texts, *self._matriz.patches, *self._matriz.artists]:
            artista.remove()
        plot_matriz_confusion(
            self._matriz,
            **recuentos,
            vpp=vpp,
            vpn=vpn,
            sensibilidad=sensibilidad,
            especificidad=especificidad,
            prevalencia=self._enfermo.mean(),
            clases=self._clases,
        )


def _apilar(enfermo: NDArray, scores: NDArray) -> NDArray:
    """La altura de cada caso: los de score parecido se reparten en vertical para no taparse."""
    alturas = enfermo.astype(float)
    columnas = np.round(scores * 60) * 2 + enfermo
    for columna in np.unique(columnas):
        vecinos = np.flatnonzero(columnas == columna)
        paso = min(0.2, 0.84 / len(vecinos))
        alturas[vecinos] += paso * (np.arange(len(vecinos)) - (len(vecinos) - 1) / 2)
    return alturas


def _preparar_casos(axes: Axes, tamano: float) -> dict[tuple[str, bool, bool], Line2D]:
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.5, 1.5), xlabel="Score")
    axes.axhline(0.5, color=colores.GRIS, linewidth=0.5)
    estilos = {
        ("TP", True, True): ("s", colores.ROJO, colores.ROJO),
        ("FN", True, False): ("s", colores.ROJO, "white"),
        ("FP", False, True): ("o", colores.AZUL, colores.AZUL),
        ("TN", False, False): ("o", colores.AZUL, "white"),
    }
    return {
        grupo: axes.plot([], [], forma, color=borde, markerfacecolor=relleno, markersize=tamano)[0]
        for grupo, (forma, borde, relleno) in estilos.items()
    }


def _preparar_roc(axes: Axes, enfermo: NDArray, scores: NDArray) -> Line2D:
    from sklearn.metrics import roc_curve

    axes.plot([0, 1], [0, 1], ":", color=colores.GRIS)
    falsas_alarmas, sensibilidad, _ = roc_curve(enfermo, scores)
    axes.plot(falsas_alarmas, sensibilidad, color=colores.AZUL)
    axes.set(title="Curva ROC", xlabel="1 − especificidad", ylabel="Sensibilidad")
    axes.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    return axes.plot([], [], "o", color=colores.TINTA, markersize=10)[0]
