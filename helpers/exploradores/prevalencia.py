"""Mil personas pasan una prueba: qué vale un resultado según cuántas estén enfermas."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from helpers import colores
from helpers.exploradores import mandos, pantalla
from helpers.matriz import CLASES
from helpers.personas import plot_personas

_PERSONAS = 1000
# Más puntos en los extremos, donde las curvas se empinan.
_EJE = (1 - np.cos(np.linspace(0, np.pi, 201))) / 2


def explorar_prevalencia(
    sensibilidad: float = 0.9,
    especificidad: float = 0.95,
    prevalencia: float = 0.2,
    clases: Sequence[str] = CLASES,
) -> None:
    """Mueve los tres valores y mira qué les pasa a 1000 personas, al VPP y al VPN."""
    if pantalla.se_esta_corrigiendo():
        return
    pantalla.mostrar(
        VistaPrevalencia(clases),
        [
            mandos.de_prevalencia(prevalencia),
            mandos.de_proporcion("Sensibilidad", sensibilidad),
            mandos.de_proporcion("Especificidad", especificidad),
        ],
        "Mil personas según su resultado, y las curvas de VPP y VPN frente a la prevalencia.",
    )


class VistaPrevalencia:
    def __init__(self, clases: Sequence[str] = CLASES) -> None:
        self._clases = clases
        self.figura = Figure(figsize=(9.4, 4.3), dpi=90)
        self._personas = self.figura.add_axes((0.01, 0.14, 0.56, 0.76))
        axes = self.figura.add_axes((0.65, 0.13, 0.33, 0.75))
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel="Prevalencia")
        axes.set_ylabel("Probabilidad de que el resultado sea cierto")
        axes.grid(alpha=0.3)
        self._curvas = [
            axes.plot([], [], "-", color=colores.MORADO, linewidth=2, label="VPP")[0],
            axes.plot([], [], "--", color=colores.VERDE, linewidth=2, label="VPN")[0],
        ]
        self._raya = axes.axvline(0, color=colores.GRIS, linewidth=1)
        self._puntos = axes.plot([], [], "o", color=colores.TINTA)[0]
        self._leyenda = axes.legend(
            loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False, fontsize="large"
        )

    def actualizar(self, prevalencia: float, sensibilidad: float, especificidad: float) -> None:
        prueba = np.array([[sensibilidad, 1 - sensibilidad], [1 - especificidad, especificidad]])
        aqui = _fiabilidad(prueba, [prevalencia])[0]
        for curva, alturas in zip(self._curvas, _fiabilidad(prueba, _EJE).T, strict=True):
            curva.set_data(_EJE, alturas)
        for curva, texto, valor in zip(self._curvas, self._leyenda.get_texts(), aqui, strict=True):
            texto.set_text(f"{curva.get_label()} {valor:.3f}")
        self._raya.set_xdata([prevalencia, prevalencia])
        self._puntos.set_data([prevalencia, prevalencia], aqui)

        # Se redondea por filas, para que no sobre ni falte nadie.
        enfermos = round(_PERSONAS * prevalencia)
        sanos = _PERSONAS - enfermos
        TP, TN = round(enfermos * sensibilidad), round(sanos * especificidad)
        FN, FP = enfermos - TP, sanos - TN
        for linea in list(self._personas.lines):
            linea.remove()
        # Al dibujarse, los ejes encogen para cuadrar la rejilla, y con ellos lo harían los iconos.
        self._personas.reset_position()
        titulo = f"{_PERSONAS} casos. Positivos: {TP + FP}; de ellos, ciertos: {TP}"
        plot_personas(
            self._personas, TP=TP, TN=TN, FP=FP, FN=FN, titulo=titulo, clases=self._clases
        )


def _fiabilidad(prueba: NDArray, prevalencias: ArrayLike) -> NDArray:
    """Qué parte de cada columna de la matriz cae en la diagonal; una fila por prevalencia."""
    poblaciones = np.column_stack([prevalencias, np.subtract(1, prevalencias)])
    with np.errstate(invalid="ignore"):
        return poblaciones * prueba.diagonal() / (poblaciones @ prueba)
