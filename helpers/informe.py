"""El informe de validación de un modelo, en una página."""

import textwrap
from dataclasses import dataclass
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray

from helpers import colores
from helpers.matriz import plot_matriz_confusion

_REMUESTRAS = 10_000
_NOTAS = (
    "Intervalos del 95 %: de Wilson para la sensibilidad y la especificidad; de bootstrap "
    "estratificado para el VPP y el VPN, que con pocos errores tienden a salir demasiado estrechos."
    " Solo recogen el azar de la muestra: dan por buena la prevalencia y suponen que los enfermos "
    "y los sanos de la población se parecen a los de estos datos."
)


@dataclass(frozen=True)
class _Medida:
    nombre: str
    valor: float
    inferior: float
    superior: float

    def __str__(self) -> str:
        intervalo = f"de {self.inferior:.3f} a {self.superior:.3f}"
        if np.isnan(self.inferior):
            intervalo = "sin intervalo fiable"
        return f"{self.nombre}: {self.valor:.3f}\n({intervalo})"


def plot_informe(
    y_true: ArrayLike, y_score: ArrayLike, threshold: float, prevalencia: float, poblacion: str
) -> None:
    """Dibuja en una figura nueva cómo rinde un modelo y qué cabe esperar de él en `poblacion`."""
    from sklearn.metrics import brier_score_loss, confusion_matrix, roc_auc_score

    realidad, scores = np.ravel(y_true), np.ravel(y_score)
    if len(realidad) != len(scores) or set(realidad) != {0, 1}:
        raise ValueError("y_true debe tener ceros y unos, de los dos, y un elemento por score.")
    if not 0 < prevalencia < 1:
        raise ValueError("La prevalencia debe ser una proporción mayor que 0 y menor que 1.")
    (TN, FP), (FN, TP) = matriz = confusion_matrix(realidad, scores > threshold)
    (_, alarmas), (perdidos, detectados) = 1000 * _en_poblacion(matriz, prevalencia)

    figura = plt.figure(figsize=(8.3, 9.5), layout="constrained")
    franjas = figura.subfigures(4, height_ratios=[1.3, 3.2, 3, 0.9], squeeze=False)
    cabecera, matrices, medidas, notas = franjas.flat
    en_datos, en_poblacion = matrices.subplots(1, 2)
    figura.suptitle("Informe de validación", fontsize=17, fontweight="bold")
    _escribir(
        cabecera.subplots(),
        f"Población: {poblacion}.",
        f"Prevalencia supuesta: {100 * prevalencia:g} %.",
        f"Datos: {TP + FN} enfermos y {TN + FP} sanos. Positivo si el score supera {threshold:g}.",
        f"Sin umbral: AUC {roc_auc_score(realidad, scores):.3f} y "
        f"Brier {brier_score_loss(realidad, scores):.3f}, en estos datos.",
    )
    plot_matriz_confusion(en_datos, TP, TN, FP, FN, fontsize=12, titulo="En los datos")
    TP, TN, FP, FN = _redondear_a_mil(TP=detectados, FP=alarmas, FN=perdidos)
    plot_matriz_confusion(
        en_poblacion, TP, TN, FP, FN, fontsize=12, titulo="Previsión por cada 1000 personas"
    )
    _dibujar_medidas(
        medidas.subplots(), [*_tasas(matriz), *_valores_predictivos(matriz, prevalencia)]
    )
    _escribir(notas.subplots(), _NOTAS, tamano=9)


def _en_poblacion(matriz: NDArray[Any], prevalencia: float) -> NDArray[np.float64]:
    """Reescala las filas de una o varias matrices de scikit-learn para que pesen como allí."""
    return matriz / matriz.sum(axis=-1, keepdims=True) * [[1 - prevalencia], [prevalencia]]


def _redondear_a_mil(TP: float, FP: float, FN: float) -> tuple[int, int, int, int]:
    enfermos = round(TP + FN)
    return round(TP), 1000 - enfermos - round(FP), round(FP), enfermos - round(TP)


def _tasas(matriz: NDArray[Any]) -> list[_Medida]:
    from scipy.stats import binomtest

    medidas = []
    for nombre, clase in [("Sensibilidad", 1), ("Especificidad", 0)]:
        prueba = binomtest(int(matriz[clase, clase]), int(matriz[clase].sum()))
        inferior, superior = prueba.proportion_ci(method="wilson")
        medidas.append(_Medida(nombre, prueba.statistic, inferior, superior))
    return medidas


def _valores_predictivos(matriz: NDArray[Any], prevalencia: float) -> list[_Medida]:
    rng = np.random.default_rng(0)
    filas = [rng.multinomial(fila.sum(), fila / fila.sum(), _REMUESTRAS) for fila in matriz]
    # La primera es la matriz observada; las demás, sus remuestras.
    tablas = _en_poblacion(np.concatenate([[matriz], np.stack(filas, axis=1)]), prevalencia)
    medidas = []
    for nombre, clase in [("VPP", 1), ("VPN", 0)]:
        with np.errstate(invalid="ignore"):
            valores = tablas[:, clase, clase] / tablas[:, :, clase].sum(axis=1)
        # Lo que no ha ocurrido nunca tampoco ocurre en las remuestras: el intervalo sería un punto.
        fiable = matriz[:, clase].all()
        extremos = np.nanquantile(valores[1:], [0.025, 0.975]) if fiable else [np.nan, np.nan]
        inferior, superior = extremos
        medidas.append(_Medida(f"{nombre} en la población", valores[0], inferior, superior))
    return medidas


def _dibujar_medidas(axes: Axes, medidas: list[_Medida]) -> None:
    for fila, medida in enumerate(medidas):
        axes.hlines(fila, medida.inferior, medida.superior, colores.CELESTE, lw=10)
        axes.plot(medida.valor, fila, "o", color=colores.TINTA)
    axes.set_yticks(range(len(medidas)), [str(medida) for medida in medidas])
    axes.set(xlim=(0, 1.02), ylim=(len(medidas) - 0.5, -0.5), xticks=np.linspace(0, 1, 11))
    axes.set_title("Estimaciones e intervalos del 95 %")
    axes.grid(axis="x", color=colores.FONDO_NEUTRO)


def _escribir(axes: Axes, *parrafos: str, tamano: float = 11) -> None:
    texto = "\n".join(textwrap.fill(parrafo, int(960 / tamano)) for parrafo in parrafos)
    axes.text(0, 0.9, texto, va="top", fontsize=tamano, linespacing=1.5, parse_math=False)
    axes.set_axis_off()
