"""Los cambios pequeños que separan un código correcto de un descuido.

Aplicados a una respuesta, encuentran su línea equivocada; aplicados a la solución, lo que una
comprobación no ve. Aquí solo se reescribe texto: nada se ejecuta.
"""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from helpers.retoques import calculos, nombres, sentencias
from helpers.retoques.fuente import Fuente

# Por su diagnóstico. Si varios retoques arreglan una respuesta, se cuenta el primero.
CLASES = {
    "linea_parentesis": calculos.parentesis,
    "linea_bucle": sentencias.bucles,
    "linea_sobra": sentencias.sobras,
    "linea_comparacion": calculos.comparaciones,
    "linea_operador": calculos.operadores,
    "linea_funcion": nombres.funciones,
    "linea_orden": nombres.parejas,
    "linea_nombre": nombres.variables,
    "linea_contrario": calculos.contrarios,
    "linea_constante": calculos.constantes,
    "linea_falta": calculos.faltas,
}


@dataclass(frozen=True)
class Retoque:
    clase: str
    linea: int
    desde: int  # Las columnas que se señalan en esa línea.
    hasta: int
    codigo: str  # Todo el código, ya cambiado. Puede no ser Python válido.


def retoques(codigo: str, solo: list[str] | None = None) -> Iterator[Retoque]:
    """Siempre los mismos y en el mismo orden. `solo` nombra las funciones que se retocan."""
    codigo = codigo.rstrip("\n") + "\n"
    fuente, vistos = Fuente(codigo), {codigo}
    raices = [n for n in fuente.arbol.body if solo is None or getattr(n, "name", "") in solo]
    for clase, proponer in CLASES.items():
        for raiz in raices:
            for nodo in _en_orden(raiz):
                for senal, *cambios in proponer(fuente, nodo, raiz):
                    if (nuevo := fuente.con(cambios)) not in vistos:
                        vistos.add(nuevo)
                        yield Retoque(clase, *fuente.sitio(senal), nuevo)


def _en_orden(nodo: ast.AST) -> Iterator[ast.AST]:
    """Sin entrar en los textos con formato, cuyas posiciones cambian de un Python a otro."""
    yield nodo
    if not isinstance(nodo, ast.JoinedStr):
        for hijo in ast.iter_child_nodes(nodo):
            yield from _en_orden(hijo)
