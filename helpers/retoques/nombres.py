"""Retoques de un nombre: otra variable, otra función, o dos en el orden contrario."""

import ast
from functools import lru_cache
from itertools import combinations

from helpers.retoques.fuente import Fuente, Propuestas

_PARECIDAS = [
    set(grupo.split())
    for grupo in """
        min max argmin argmax nanmin nanmax nanargmin nanargmax idxmin idxmax
        minimum maximum min max
        sum mean len size count_nonzero median prod cumsum std var count nunique
        nanmean mean
        any all
        floor ceil round int
        sort sorted argsort unique
        percentile quantile
        log log2 log10 exp sqrt
        zeros ones
        append extend
        keys values
        logical_and logical_or
        predict predict_proba decision_function
        fit_transform transform
        accuracy_score precision_score recall_score f1_score
        roc_auc_score average_precision_score
        """.strip().splitlines()
]


def funciones(fuente: Fuente, nodo: ast.AST, raiz: ast.AST) -> Propuestas:
    match nodo:
        case ast.Call(func=ast.Name(id=nombre) | ast.Attribute(attr=nombre) as funcion):
            fin = fuente.tramo(funcion)[1]
            otras = {otra for grupo in _PARECIDAS if nombre in grupo for otra in grupo}
            yield from fuente.poner((fin - len(nombre.encode()), fin), *sorted(otras))


def parejas(fuente: Fuente, nodo: ast.AST, raiz: ast.AST) -> Propuestas:
    match nodo:
        case ast.Tuple(elts=partes) | ast.List(elts=partes) | ast.Dict(values=partes):
            pass
        case ast.Call():
            partes = [*nodo.args, *(con_nombre.value for con_nombre in nodo.keywords)]
        case ast.BinOp(op=ast.Sub() | ast.Div() | ast.FloorDiv() | ast.Mod()):
            partes = [nodo.left, nodo.right]
        case ast.IfExp():
            partes = [nodo.body, nodo.orelse]
        case _:
            partes = []
    for una, otra in combinations(partes[:6], 2):
        textos = [
            f"({fuente.texto(p)})" if _es_compuesta(p) else fuente.texto(p) for p in (una, otra)
        ]
        cambios = (fuente.tramo(una), textos[1]), (fuente.tramo(otra), textos[0])
        yield fuente.tramo(una, otra), *cambios
    if isinstance(nodo, ast.Assign | ast.AugAssign | ast.Return) and nodo.value:
        leidas = [n for n in ast.walk(nodo.value) if type(n) is ast.Name and n.id in propias(raiz)]
        for a, b in combinations(sorted({leida.id for leida in leidas})[:6], 2):
            cruce = {a: b, b: a}
            cruzadas = ((fuente.tramo(n), cruce[n.id]) for n in leidas if n.id in cruce)
            yield fuente.tramo(nodo.value), *cruzadas


def variables(fuente: Fuente, nodo: ast.AST, raiz: ast.AST) -> Propuestas:
    """Entre las que se leen y no son de la función están las del cuaderno y las mal escritas."""
    if isinstance(nodo, ast.AugAssign) and isinstance(nodo.target, ast.Name):
        yield from fuente.poner(nodo.target, *propias(raiz))
    if not isinstance(nodo, ast.Name) or not isinstance(nodo.ctx, ast.Load):
        return
    if nodo.id in propias(raiz) or nodo not in _modulos_y_funciones(raiz):
        ya_existen = (n for n, linea in propias(raiz).items() if linea <= nodo.lineno)
        yield from fuente.poner(nodo, *ya_existen)


@lru_cache(maxsize=8)
def propias(raiz: ast.AST) -> dict[str, int]:
    """Sus parámetros y sus variables, con la primera línea en que aparecen."""
    halladas: dict[str, int] = {}
    for nodo in ast.walk(raiz):
        match nodo:
            case ast.arg(arg=nombre) | ast.Name(id=nombre, ctx=ast.Store()) if nombre != "_":
                halladas[nombre] = min(nodo.lineno, halladas.get(nombre, nodo.lineno))
    return halladas


@lru_cache(maxsize=8)
def _modulos_y_funciones(raiz: ast.AST) -> set[ast.AST]:
    nodos = list(ast.walk(raiz))
    return {n.func for n in nodos if isinstance(n, ast.Call)} | {
        n.value for n in nodos if isinstance(n, ast.Attribute)
    }


def _es_compuesta(parte: ast.expr) -> bool:
    return isinstance(parte, ast.BinOp | ast.BoolOp | ast.Compare | ast.IfExp)
