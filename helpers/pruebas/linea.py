"""Busca la línea de una respuesta en la que un solo retoque hace pasar toda la comprobación."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.pruebas.fallos import Fallo, RespuestaIncorrecta
from helpers.pruebas.numeros import como_numeros

_TANDA = 100
_DE_UNO_EN_UNO = 2  # Casos que criban los retoques, antes de pasar a todos los demás.
_FINALISTAS = 30  # Los que llegan a la comprobación entera.
_CIFRAS = 6  # Las que deben sumar unos ejemplos para que acertarlos no sea casualidad.

Lectura = Callable[..., Any] | None  # Saca los datos de lo que la función dibuja o construye.
SE_BUSCA = False  # Al corregir, solo cuando la nota ya está puesta.
EXIGIDO: list[Any] = []  # Lo que la última comprobación ha pedido que devuelvan sus llamadas.


@dataclass(frozen=True)
class Exigencia:
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    admite: Callable[[Any], bool]


@dataclass(frozen=True)
class Rastro:
    """Lo que deja un fallo que ningún malentendido explica. Primero, las exigencias que fallan."""

    funcion: Any
    exigencias: Sequence[Exigencia]
    basta: bool = False  # Son tantas que un retoque no las cumple por casualidad.
    leer: Lectura = None


@dataclass(frozen=True)
class Hallazgo:
    clase: str
    linea: int
    texto: str
    desde: int
    hasta: int

    def __str__(self) -> str:
        sangria = len(self.texto) - len(self.texto.lstrip())
        marca = " " * (self.desde - sangria) + "^" * max(self.hasta - self.desde, 1)
        return f"Mira la línea {self.linea}:\n    {self.texto.strip()}\n    {marca}"


def con_su_linea(fallo: Fallo, se_supera: Callable[[], bool]) -> Fallo:
    """El mismo fallo, si no hay una línea de la que se pueda asegurar que es su causa."""
    if not (fallo.rastro and (hallazgo := _buscar(fallo.rastro, se_supera))):
        return fallo
    return RespuestaIncorrecta(f"{fallo.hechos}\n{hallazgo}", [hallazgo.clase])


def _buscar(rastro: Rastro, se_supera: Callable[[], bool]) -> Hallazgo | None:
    from helpers.pruebas import banco

    primera, hallazgos, finalistas = rastro.exigencias[0], [], 0
    total = banco.cuantos_caben(rastro.funcion, (primera.args, primera.kwargs), rastro.leer)
    for inicio in range(0, total, _TANDA):
        for numero in _cribar(rastro, list(range(inicio, min(inicio + _TANDA, total)))):
            if (finalistas := finalistas + 1) > _FINALISTAS:
                return None
            try:
                hallazgo = Hallazgo(*banco.poner(rastro.funcion, numero))
                EXIGIDO.clear()
                if not se_supera():
                    continue
            finally:
                banco.quitar()
            if rastro.basta:
                return hallazgo
            if _cifras_de(EXIGIDO) < _CIFRAS:
                return None
            hallazgos.append(hallazgo)
    # Con unos pocos ejemplos, solo vale si todo lo que los arregla está en la misma línea.
    return hallazgos[0] if len({hallazgo.linea for hallazgo in hallazgos}) == 1 else None


def _cribar(rastro: Rastro, numeros: list[int]) -> list[int]:
    from helpers.pruebas import banco

    sueltas = [[exigencia] for exigencia in rastro.exigencias[:_DE_UNO_EN_UNO]]
    for exigencias in [*sueltas, rastro.exigencias[_DE_UNO_EN_UNO:]]:
        if numeros and exigencias:
            llamadas = [(exigencia.args, exigencia.kwargs) for exigencia in exigencias]
            vistos = banco.probar(rastro.funcion, numeros, llamadas, rastro.leer)
            numeros = [n for n, v in zip(numeros, vistos, strict=True) if _cumplen(v, exigencias)]
    return numeros


def _cumplen(valores: Any, exigencias: Sequence[Exigencia]) -> bool:
    with suppress(Exception):  # Un retoque puede devolver cualquier cosa, o nada.
        return all(e.admite(valor) for e, valor in zip(exigencias, valores, strict=True))
    return False


def _cifras_de(esperados: list[Any]) -> int:
    """Las significativas de sus números distintos. Un 0 o un 1 salen de cualquier manera."""
    partes = (p for e in esperados for p in (e.values() if isinstance(e, dict) else [e]))
    numeros = {n for p in partes if (v := como_numeros(p)) is not None for n in v.flat}
    escritos = (f"{abs(n):.5e}" for n in numeros - {0, 1} if np.isfinite(n))
    return sum(1 + len(n.partition("e")[0].replace(".", "").rstrip("0")) for n in escritos)
