"""Lee las curvas y las marcas de unos ejes de matplotlib."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import same_color, to_rgb
from matplotlib.legend import Legend
from matplotlib.lines import AxLine, Line2D
from matplotlib.patches import Patch

from helpers.pruebas.fallos import incorrecta
from helpers.pruebas.numeros import Numeros, cercanos, coincide
from helpers.pruebas.texto import sin_tildes

_TOLERANCIA = 1e-4
# Los hitos se escriben con dos decimales.
_MARGEN_DE_HITO = 0.00501
# Con menos puntos es una marca o una recta de referencia, no una curva.
_PUNTOS_MINIMOS = 3


@dataclass(frozen=True)
class Curva:
    x: Numeros
    y: Numeros
    rotulo: str
    axes: Axes
    unida: bool = True  # Por una línea, y no en puntos sueltos.

    def debe_llamarse(self, nombre: str, patron: str) -> None:
        """`patron` es una expresión regular, en minúsculas y sin tildes."""
        if not re.search(patron, sin_tildes(self.rotulo)):
            actual = f"se llama «{self.rotulo}»" if self.rotulo else "no tiene nombre a la vista"
            raise incorrecta(
                f"La curva que tiene los valores de {nombre} {actual}.",
                "Cada nombre de la leyenda debe ir con su curva: ponlo con `label=` al dibujarla, "
                "y llama a `legend()` sin argumentos.",
            )

    def debe_verse(self, nombre: str, tramo: Any = True) -> None:
        """`tramo` dice qué puntos deben quedar dentro de los límites de los ejes."""
        for eje, valores, limites in [
            ("horizontal", self.x, self.axes.get_xlim()),
            ("vertical", self.y, self.axes.get_ylim()),
        ]:
            desde, hasta = sorted(map(float, limites))
            holgura = 0.02 * (hasta - desde)
            if (tramo & ((valores < desde - holgura) | (valores > hasta + holgura))).any():
                raise incorrecta(
                    f"El eje {eje} va de {desde:g} a {hasta:g}, y corta la curva de {nombre}.",
                    diagnostico="curva_fuera_de_la_vista",
                )

    def escalas(self) -> Iterator["Curva"]:
        """Un eje en porcentajes dice lo mismo que uno en proporciones."""
        for entre_x, entre_y in [(1, 1), (100, 100), (100, 1), (1, 100)]:
            yield replace(self, x=self.x / entre_x, y=self.y / entre_y)

    def traspuesta(self) -> "Curva":
        return replace(self, x=self.y, y=self.x)

    def sigue(self, funcion: Callable[[Numeros], Any]) -> bool:
        return any(escala.sigue_tal_cual(funcion) for escala in self.escalas())

    def sigue_tal_cual(self, funcion: Callable[[Numeros], Any]) -> bool:
        esperado = np.broadcast_to(np.asarray(funcion(self.x), dtype=float), self.x.shape)
        # Donde la función no existe (0/0), vale cualquier cosa.
        existe = np.isfinite(esperado)
        iguales = cercanos(self.y[existe], esperado[existe], _TOLERANCIA)
        return bool(existe.sum() >= _PUNTOS_MINIMOS and iguales.all())

    def abarca(self, xs: Collection[float]) -> bool:
        return any(e.x.min() <= min(xs) and max(xs) <= e.x.max() for e in self.escalas())

    def pasa_por(self, hitos: Mapping[float, float]) -> bool:
        return any(escala.pasa_tal_cual_por(hitos) for escala in self.escalas())

    def pasa_tal_cual_por(self, hitos: Mapping[float, float]) -> bool:
        """Cada altura debe quedar entre las de los dos puntos dibujados que rodean a su x."""
        visibles = np.isfinite(self.x) & np.isfinite(self.y)
        orden = np.argsort(self.x[visibles], kind="stable")
        xs, ys = self.x[visibles][orden], self.y[visibles][orden]
        for x, y in hitos.items():
            if len(xs) == 0 or not xs[0] - 1e-6 <= x <= xs[-1] + 1e-6:
                return False
            anterior = max(int(np.searchsorted(xs, x - 1e-6)) - 1, 0)
            vecinos = ys[anterior : np.searchsorted(xs, x + 1e-6) + 1]
            if not vecinos.min() - _MARGEN_DE_HITO <= y <= vecinos.max() + _MARGEN_DE_HITO:
                return False
        return True

    def une(self, x: Any, y: Any) -> bool:
        return any(
            coincide(escala.y[::sentido], y, _TOLERANCIA)
            and (x is None or coincide(escala.x[::sentido], x))
            for escala in self.escalas()
            for sentido in ([1] if x is None else [1, -1])
        )


def curvas_de(axes: Axes) -> list[tuple[Numeros, str, bool]]:
    """Los puntos y el rótulo de cada curva, y si una línea los une."""
    trazos = [(artista, xy) for artista, xy in _trazos(axes) if len(xy) >= _PUNTOS_MINIMOS]
    # A una curva que está sola en sus ejes le basta con el título o el rótulo vertical.
    cabecera = f"{axes.get_title()} {axes.get_ylabel()}".strip() if len(trazos) == 1 else ""
    return [(xy, _leyenda(axes, artista) or cabecera, _es_linea(artista)) for artista, xy in trazos]


def verticales_de(axes: Axes, solo_rectas: bool) -> list[float]:
    """Las x señaladas, a la vista, con una recta vertical o con un punto."""
    trazos = (xy for _, xy in _trazos(axes) if len(xy) > solo_rectas and np.ptp(xy[:, 0]) == 0)
    desde, hasta = sorted(axes.get_xlim())
    return [float(xy[0, 0]) for xy in trazos if desde <= xy[0, 0] <= hasta]


def defecto_a_la_vista(axes: Axes) -> str:
    """Lo que engañaría a quien mira la gráfica, aunque sus datos estén bien."""
    nombradas = [
        linea for linea in axes.lines if len(np.ravel(linea.get_xdata())) >= _PUNTOS_MINIMOS
    ]
    for una, otra in combinations(nombradas if axes.get_legend() else [], 2):
        iguales = _se_parecen(una, otra) and una.get_marker() == otra.get_marker()
        if iguales and una.get_linewidth() == otra.get_linewidth():
            return "Dos curvas tienen el mismo color y el mismo trazo: la leyenda no las distingue."
    return ""


def _es_linea(artista: Artist) -> bool:
    if isinstance(artista, Line2D):
        return artista.get_linestyle() != "None"
    return isinstance(artista, LineCollection)


def _trazos(axes: Axes) -> Iterator[tuple[Artist, Numeros]]:
    for artista in axes.get_children():
        if not artista.get_visible():
            continue
        if isinstance(artista, AxLine):  # Sus puntos no vienen en las unidades de los ejes.
            a_los_ejes = artista.get_transform() - axes.transData
            yield artista, a_los_ejes.transform(artista.get_xydata()).round(9)
        elif isinstance(artista, Line2D):
            yield artista, np.asarray(artista.get_xydata(), dtype=float)
        elif isinstance(artista, PathCollection):
            yield artista, np.asarray(artista.get_offsets(), dtype=float)
        elif isinstance(artista, LineCollection):
            yield from ((artista, segmento) for segmento in artista.get_segments())


def _leyenda(axes: Axes, artista: Artist) -> str:
    """Manda lo que se ve: `legend(["a", "b"])` rotula las líneas sin mirar su `label`."""
    propias = _entradas([axes.get_legend()])
    ajenas = [otro.get_legend() for otro in axes.figure.axes if otro is not axes]
    todas = propias + _entradas([*axes.figure.legends, *ajenas])
    a_ojo = [texto for muestra, texto in propias or todas if _se_parecen(muestra, artista)]
    if len(a_ojo) == 1:
        return a_ojo[0]
    if any(texto == artista.get_label() for _, texto in todas):
        return str(artista.get_label())
    return next((texto for muestra, texto in todas if _se_parecen(muestra, artista)), "")


def _entradas(leyendas: list[Legend | None]) -> list[tuple[Artist | None, str]]:
    return [
        (muestra, texto.get_text())
        for leyenda in filter(None, leyendas)
        for muestra, texto in zip(leyenda.legend_handles, leyenda.get_texts(), strict=False)
    ]


def _se_parecen(muestra: Artist | None, artista: Artist) -> bool:
    if isinstance(muestra, Patch) and isinstance(artista, Line2D):
        return same_color(to_rgb(muestra.get_facecolor()), to_rgb(artista.get_color()))
    if isinstance(muestra, PathCollection) and isinstance(artista, PathCollection):
        return np.array_equal(muestra.get_facecolor()[:1], artista.get_facecolor()[:1])
    return (
        isinstance(muestra, Line2D)
        and isinstance(artista, Line2D)
        and same_color(muestra.get_color(), artista.get_color())
        and muestra.get_linestyle() == artista.get_linestyle()
    )
