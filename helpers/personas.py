"""Un grupo de personas, con un icono por cada una."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from helpers import colores
from helpers.matriz import CLASES


def plot_personas(
    axes: Axes,
    TP: int = 0,
    TN: int = 0,
    FP: int = 0,
    FN: int = 0,
    titulo: str | None = None,
    clases: Sequence[str] = CLASES,
) -> None:
    """La forma y el color dicen la realidad; el relleno, si la prueba dio positivo."""
    enfermo, sano = map(str.lower, clases)
    grupos = [
        (TP, f"TP: {enfermo}, positivo", "s", colores.ROJO, colores.ROJO),
        (FN, f"FN: {enfermo}, negativo", "s", colores.ROJO, "white"),
        (FP, f"FP: {sano}, positivo", "o", colores.AZUL, colores.AZUL),
        (TN, f"TN: {sano}, negativo", "o", colores.CELESTE, "white"),
    ]
    total = max(int(TP + TN + FP + FN), 1)
    columnas = 10 * max(round(math.sqrt(total * 2) / 10), 1)
    filas = math.ceil(total / columnas)
    paso = min(axes.bbox.width / columnas, axes.bbox.height / filas) * 72 / axes.figure.dpi
    tamano = min(0.62 * paso, 22)
    primero = 0
    for cuantos, rotulo, forma, borde, relleno in grupos:
        fila, columna = np.divmod(np.arange(primero, primero + int(cuantos)), columnas)
        primero += int(cuantos)
        axes.plot(
            columna,
            fila,
            forma,
            markersize=tamano,
            markeredgecolor=borde,
            markerfacecolor=relleno,
            markeredgewidth=min(max(tamano / 8, 0.6), 2),
            label=f"{int(cuantos)} {rotulo}",
        )
    axes.set(xlim=(-0.7, columnas - 0.3), ylim=(filas - 0.3, -0.7), aspect="equal")
    axes.set_axis_off()
    axes.set_title(titulo or "")
    axes.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=2,
        frameon=False,
        fontsize="small",
        markerscale=8 / tamano,
        columnspacing=0.8,
        handletextpad=0.2,
    )
