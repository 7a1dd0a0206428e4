"""Las versiones que una comprobación da como texto: la solución, y los cambios que la estropean."""

import ast
import inspect
import linecache
import textwrap
import zlib
from functools import lru_cache
from typing import Any

from helpers.pruebas.ocultas.referencia import Funcion


@lru_cache(maxsize=64)
def funcion_escrita(codigo: str, nombre: str) -> Funcion:
    archivo = f"<solución {zlib.crc32(codigo.encode())}>"
    linecache.cache[archivo] = len(codigo), None, codigo.splitlines(keepends=True), archivo
    variables: dict[str, Any] = {"__name__": "__main__"}
    exec(compile(codigo, archivo, "exec"), variables)
    return variables[nombre]


def con_el_cambio(correcta: Funcion, antes: str, despues: str) -> Funcion:
    """El malentendido de quien escribe `despues` dondequiera que la solución dice `antes`."""
    cabecera, _, cuerpo = textwrap.dedent(inspect.getsource(correcta)).partition(":\n")
    if antes not in cuerpo:
        raise ValueError(f"`{antes}` no está en la solución de `{correcta.__name__}`")
    variables = correcta.__globals__ | dict(inspect.getclosurevars(correcta).nonlocals)
    exec(f"{cabecera}:\n{cuerpo.replace(antes, despues)}", variables)
    equivocada = variables[correcta.__name__]
    return lambda caso: equivocada(**caso)


def enteros_de(codigo: str) -> list[int]:
    """Los escritos en él, salvo los que están en todas partes."""
    valores = (nodo.value for nodo in ast.walk(ast.parse(codigo)) if isinstance(nodo, ast.Constant))
    return sorted({valor for valor in valores if type(valor) is int and valor > 2})
