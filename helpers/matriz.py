"""El dibujo de la matriz de confusión."""

from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.patches import Rectangle
from matplotlib.text import Text

from helpers import colores

CLASES = ("Enfermo", "Sano")
_CASILLAS = {"TP": (0, 0), "FN": (1, 0), "FP": (0, 1), "TN": (1, 1)}
_MARGENES = {
    "vpp": ("VPP\n(precisión)", 0, 2),
    "vpn": ("VPN", 1, 2),
    "sensibilidad": ("Sensibilidad", 2, 0),
    "especificidad": ("Especificidad", 2, 1),
}
_ESQUINA = {"prevalencia": "Prevalencia", "f1_score": "F1", "mcc": "MCC", "auc": "AUC"}


class Matriz(Artist):
    """Guarda los datos de una matriz dibujada y encoge los textos que no quepan en su casilla."""

    def __init__(self, datos: dict[str, float]) -> None:
        super().__init__()
        self.datos = datos
        self.grupos: list[tuple[float, list[Text]]] = []
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        # El tamaño de la casilla solo se sabe ahora, con la figura ya maquetada.
        ancho, alto = abs(self.get_transform().get_matrix().diagonal()[:2])
        for tamano, textos in self.grupos:
            escala = 1.0
            for texto in textos:
                texto.set_fontsize(tamano)
                caja = texto.get_window_extent(renderer)
                escala = min(escala, 0.92 * ancho / caja.width, 0.9 * alto / caja.height)
            for texto in textos:
                texto.set_fontsize(tamano * escala)


def plot_matriz_confusion(
    axes: Axes,
    TP: float = 0,
    TN: float = 0,
    FP: float = 0,
    FN: float = 0,
    fontsize: float = 15,
    titulo: str | None = None,
    vpp: float | None = None,
    vpn: float | None = None,
    sensibilidad: float | None = None,
    especificidad: float | None = None,
    f1_score: float | None = None,
    mcc: float | None = None,
    auc: float | None = None,
    prevalencia: float | None = None,
    clases: Sequence[str] = CLASES,
) -> None:
    """Dibuja en `axes` la matriz [[TP, FN], [FP, TN]], con la realidad en las filas.

    Si le das alguna métrica, añade una fila y una columna para mostrarlas. `clases` nombra las
    filas, con la positiva primero.
    """
    if not isinstance(axes, Axes):
        raise TypeError(
            "El primer argumento de plot_matriz_confusion son unos ejes: créalos con "
            "`figura, axes = plt.subplots()`. Si tienes varios, pasa solo uno."
        )
    metricas = {
        "vpp": vpp,
        "vpn": vpn,
        "sensibilidad": sensibilidad,
        "especificidad": especificidad,
        "f1_score": f1_score,
        "mcc": mcc,
        "auc": auc,
        "prevalencia": prevalencia,
    }
    dados: dict[str, Any] = {"TP": TP, "TN": TN, "FP": FP, "FN": FN}
    dados |= {nombre: valor for nombre, valor in metricas.items() if valor is not None}
    datos = {nombre: _numero(nombre, valor) for nombre, valor in dados.items()}
    lado = 2 if len(datos) == len(_CASILLAS) else 3

    matriz = Matriz(datos)
    matriz.grupos.append((fontsize * 1.2, _recuentos(axes, datos)))
    if lado == 3:
        margenes, esquina = _metricas(axes, datos)
        matriz.grupos += [(fontsize * 0.8, margenes), (fontsize * 0.8, esquina)]
    axes.add_artist(matriz)
    _rotular(axes, lado, fontsize, titulo, clases)


def _numero(nombre: str, valor: Any) -> float:
    try:
        return float(valor.item() if hasattr(valor, "item") else valor)
    except (TypeError, ValueError):
        raise TypeError(
            f"plot_matriz_confusion necesita que {nombre} sea un solo número, "
            f"y ha recibido un {type(valor).__name__}."
        ) from None


def _casilla(axes: Axes, x: int, y: int, fondo: str) -> None:
    # `add_patch` tarda mucho en calcular unos límites que aquí son fijos.
    axes.add_artist(Rectangle((x, y), 1, 1, facecolor=fondo, edgecolor="white", linewidth=2))


def _texto(axes: Axes, x: int, y: int, texto: str, **estilo: Any) -> Text:
    estilo.setdefault("color", colores.TINTA)
    return axes.text(x + 0.5, y + 0.5, texto, ha="center", va="center", in_layout=False, **estilo)


def _recuentos(axes: Axes, datos: dict[str, float]) -> list[Text]:
    textos = []
    for nombre, (x, y) in _CASILLAS.items():
        acierto = x == y
        _casilla(axes, x, y, colores.FONDO_ACIERTO if acierto else colores.FONDO_ERROR)
        color = colores.TINTA if acierto else "white"
        rotulo = f"{round(datos[nombre], 2):.12g} {nombre}"
        textos.append(_texto(axes, x, y, rotulo, color=color, fontweight="bold"))
    return textos


def _metricas(axes: Axes, datos: dict[str, float]) -> tuple[list[Text], list[Text]]:
    margenes = []
    for nombre, (rotulo, x, y) in _MARGENES.items():
        _casilla(axes, x, y, colores.FONDO_NEUTRO)
        if nombre in datos:
            margenes.append(_texto(axes, x, y, f"{rotulo}\n{datos[nombre]:.2f}"))
    _casilla(axes, 2, 2, colores.FONDO_NEUTRO)
    lineas = [f"{_ESQUINA[nombre]} {datos[nombre]:.2f}" for nombre in _ESQUINA if nombre in datos]
    if len(lineas) == 1:
        return [*margenes, _texto(axes, 2, 2, lineas[0].replace(" ", "\n"))], []
    return margenes, [_texto(axes, 2, 2, "\n".join(lineas))] if lineas else []


def _rotular(
    axes: Axes, lado: int, fontsize: float, titulo: str | None, clases: Sequence[str]
) -> None:
    puntos_por_casilla = min(axes.bbox.size) * 72 / axes.figure.dpi / lado
    tamano = min(fontsize * 0.8, max(puntos_por_casilla / 5, 6))
    axes.set(xlim=(0, lado), ylim=(lado, 0))
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.set_xticks([0.5, 1.5], ["Positivo", "Negativo"], fontsize=tamano)
    axes.set_yticks([0.5, 1.5], clases, fontsize=tamano, rotation=90, va="center")
    axes.set_xlabel("Predicción", fontsize=tamano * 1.1, fontweight="bold", x=1 / lado)
    axes.set_ylabel("Realidad", fontsize=tamano * 1.1, fontweight="bold", y=1 - 1 / lado)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.grid(False)
    if titulo is not None:
        axes.set_title(titulo, fontsize=min(fontsize, tamano * 1.3), x=1 / lado)
