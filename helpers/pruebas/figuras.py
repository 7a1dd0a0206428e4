"""Mira, junto al código del alumno, qué hay en las figuras que dibuja."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.matriz import Matriz
from helpers.pruebas.alumno import observador
from helpers.pruebas.curvas import curvas_de, defecto_a_la_vista, verticales_de
from helpers.pruebas.llamada import llamar
from helpers.pruebas.numeros import Numeros

_CREADAS: list[Figure] = []


@observador
def dibujar(
    funcion: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[str, list[str], list[tuple[Axes, list[tuple[Numeros, str, bool]]]]]:
    """Llama a la función. Da la llamada, los parámetros que no usa, y cada eje con sus curvas."""
    with _capturar_figuras() as figuras:
        resultado = llamar(funcion, args, kwargs)
    dibujado = [(axes, curvas_de(axes)) for figura in figuras for axes in figura.axes]
    return resultado.llamada, list(resultado.sin_usar), dibujado


@observador
def verticales(ejes: list[Axes], solo_rectas: bool) -> list[float]:
    return [x for axes in ejes for x in verticales_de(axes, solo_rectas)]


@observador
def matrices(ejes: list[Axes]) -> list[list[dict[str, float]]]:
    return [[a.datos for a in axes.artists if isinstance(a, Matriz)] for axes in ejes]


@observador
def defecto(axes: Axes) -> str:
    return defecto_a_la_vista(axes)


@observador
def primera_imagen(ejes: list[Axes]) -> list[Numeros]:
    """Sus datos en gris, los mismos según quedan en pantalla, y sus colores. O nada."""
    for axes in (con_imagen for con_imagen in ejes if con_imagen.images):
        imagen = axes.images[0]
        izquierda, derecha, abajo, arriba = imagen.get_extent()
        del_derecho = (arriba > abajo) != bool(axes.yaxis_inverted())
        filas = 1 if del_derecho == (imagen.origin == "upper") else -1
        columnas = 1 if (derecha > izquierda) != bool(axes.xaxis_inverted()) else -1
        datos = np.asarray(imagen.get_array())
        gris = np.atleast_3d(datos).mean(axis=2)
        return [gris, gris[::filas, ::columnas], imagen.to_rgba(datos)[..., :3]]
    return []


@observador
def titulo(axes: Axes) -> str:
    return " ".join([axes.get_title("left"), axes.get_title(), axes.get_title("right")]).strip()


@observador
def cuantas(ejes: list[Axes]) -> int:
    """Las figuras distintas en las que están esos ejes."""
    return len({id(axes.get_figure(root=True)) for axes in ejes})


@observador
def rotulo_horizontal(axes: Axes) -> str:
    """El suyo, el de otros ejes con la misma x o el de la figura."""
    vecinos = [*axes.get_shared_x_axes().get_siblings(axes), axes]
    return "".join(otro.get_xlabel() for otro in vecinos) or axes.figure.get_supxlabel()


def _anotar(figura: Figure) -> None:
    _CREADAS.append(figura)


@contextmanager
def _capturar_figuras() -> Iterator[list[Figure]]:
    """Recoge las figuras al nacer, porque `plt.show()` las cierra antes de poder mirarlas."""
    import matplotlib.pyplot as plt

    figuras: list[Figure] = []
    ganchos = matplotlib.rcParams["figure.hooks"]
    plt.close("all")
    matplotlib.rcParams["figure.hooks"] = [*ganchos, f"{__name__}:_anotar"]
    try:
        yield figuras
    finally:
        matplotlib.rcParams["figure.hooks"] = ganchos
        figuras += _CREADAS
        _CREADAS.clear()
        plt.close("all")
