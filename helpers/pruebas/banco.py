"""Prueba retoques en una función del alumno, a su lado. Cada uno se deshace al terminar."""

import ast
import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from types import CodeType, FunctionType
from typing import Any

from helpers.pruebas.alumno import observador
from helpers.pruebas.fallos import Fallo
from helpers.pruebas.linea import Lectura
from helpers.pruebas.llamada import observar_llamada, sin_compartir
from helpers.retoques import Retoque, retoques

# El límite se cuenta en pasos y no en segundos, para que el resultado sea siempre el mismo.
_RETOQUES = 1200
_PASOS = 8_000_000
_VUELTAS = 20_000
Llamada = tuple[tuple[Any, ...], dict[str, Any]]
_ORIGINALES: dict[FunctionType, CodeType] = {}


@observador
def cuantos_caben(funcion: Callable[..., Any], llamada: Llamada, leer: Lectura) -> int:
    """Los retoques que se van a probar: menos, cuanto más trabaja la función."""
    if not isinstance(funcion, FunctionType):
        return 0
    pasos, anterior = 0, sys.getprofile()

    def contar(*_: Any) -> None:
        nonlocal pasos
        pasos += 1

    sys.setprofile(contar)
    try:
        _resultado(funcion, llamada, leer)
    finally:
        sys.setprofile(anterior)
    return min(len(_retoques_de(funcion)), _PASOS // pasos)


@observador
def probar(
    funcion: FunctionType, numeros: list[int], llamadas: list[Llamada], leer: Lectura
) -> list[Any]:
    """De cada retoque, lo que devuelve cada llamada; o None, si alguna se detiene."""
    vistos: list[Any] = []
    for numero in numeros:
        try:
            resultados = [
                _resultado(funcion, ll, leer) for ll in llamadas if _poner(funcion, numero)
            ]
            vistos.append([r[0] for r in resultados] if resultados and all(resultados) else None)
        finally:
            _quitar()
    return vistos


@observador
def poner(funcion: FunctionType, numero: int) -> tuple[str, int, str, int, int]:
    """Deja puesto ese retoque. Da su clase, su línea con lo que decía, y las columnas."""
    _poner(funcion, numero)
    retoque = _retoques_de(funcion)[numero]
    texto = _celda_de(funcion).splitlines()[retoque.linea - 1]
    return retoque.clase, retoque.linea, texto, retoque.desde, retoque.hasta


@observador
def quitar() -> None:
    _quitar()


def _resultado(funcion: Callable[..., Any], llamada: Llamada, leer: Lectura) -> list[Any]:
    with suppress(Fallo):
        visto = leer(funcion, llamada[0]) if leer else observar_llamada(funcion, *llamada)
        return [sin_compartir(visto[0])]
    return []


def _poner(funcion: FunctionType, numero: int) -> bool:
    """Cambia el código sin cambiar de objeto, para que lo note todo el que la llame."""
    suyas = _funciones_de(funcion)
    archivo = funcion.__code__.co_filename
    codigos = _compilar(_retoques_de(funcion)[numero].codigo, archivo, tuple(suyas))
    for nombre, codigo in codigos.items():
        _ORIGINALES.setdefault(suyas[nombre], suyas[nombre].__code__)
        suyas[nombre].__code__ = codigo
    return bool(codigos)


def _quitar() -> None:
    while _ORIGINALES:
        funcion, codigo = _ORIGINALES.popitem()
        funcion.__code__ = codigo


def _celda_de(funcion: FunctionType) -> str:
    return "".join(linecache.getlines(funcion.__code__.co_filename))


def _retoques_de(funcion: FunctionType) -> list[Retoque]:
    return _retoques(_celda_de(funcion), tuple(_funciones_de(funcion)))


@lru_cache(maxsize=8)
def _retoques(celda: str, nombres: tuple[str, ...]) -> list[Retoque]:
    with suppress(SyntaxError, RecursionError):
        return list(islice(retoques(celda, list(nombres)), _RETOQUES))
    return []


@lru_cache(maxsize=8)
def _funciones_de(funcion: FunctionType) -> dict[str, FunctionType]:
    """Ella, y las de su misma celda a las que llama."""
    suyas, pendientes = {}, [funcion]
    while pendientes:
        if (una := pendientes.pop()).__name__ not in suyas and not una.__closure__:
            suyas[una.__name__] = una
            pendientes += [
                otra
                for otra in map(una.__globals__.get, _nombres_en(una.__code__))
                if isinstance(otra, FunctionType)
                and otra.__code__.co_filename == funcion.__code__.co_filename
            ]
    return suyas


def _nombres_en(codigo: CodeType) -> Iterator[str]:
    yield from codigo.co_names
    for constante in codigo.co_consts:
        if isinstance(constante, CodeType):
            yield from _nombres_en(constante)


@lru_cache(maxsize=_RETOQUES)
def _compilar(celda: str, archivo: str, nombres: tuple[str, ...]) -> dict[str, CodeType]:
    try:
        arbol = _ConFreno().visit(ast.parse(celda)) if "while" in celda else celda
        modulo = compile(arbol, archivo, "exec")
    except SyntaxError:
        return {}
    return {c.co_name: c for c in modulo.co_consts if getattr(c, "co_name", None) in nombres}


class _ConFreno(ast.NodeTransformer):
    """Un retoque puede dejar un `while` sin salida."""

    def visit_While(self, bucle: ast.While) -> ast.AST:
        self.generic_visit(bucle)
        molde = f"for _vuelta in range({_VUELTAS}):\n if not x: break\nelse: raise RuntimeError"
        nuevo: Any = ast.parse(molde).body[0]
        nuevo.body[0].test.operand = bucle.test
        nuevo.body += bucle.body
        return nuevo
