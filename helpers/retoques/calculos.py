"""Retoques de una cuenta: sus paréntesis, sus signos y sus números."""

import ast
from itertools import combinations, pairwise, product

from helpers.retoques.fuente import Cambio, Fuente, Propuestas, Tramo
from helpers.retoques.nombres import propias

_COMPARACIONES = ["<", "<=", ">", ">=", "==", "!="]
_OTRA_COMPARACION = {"is": ["=="], "is not": ["!="], "in": ["not in"], "not in": ["in"]}
_OTRO_SIGNO = {
    "+": "- * &",
    "-": "+ /",
    "*": "+ / @ |",
    "/": "* // -",
    "//": "/ %",
    "%": "// /",
    "**": "*",
    "^": "& |",
    "@": "*",
    "&": "| ==",
    "|": "&",
    "and": "or",
    "or": "and",
}
_LARGA = 9  # Términos. Una cadena mayor tiene demasiadas maneras de agruparse.


def parentesis(fuente: Fuente, nodo: ast.AST, raiz: ast.AST) -> Propuestas:
    if isinstance(nodo, ast.Compare):  # `a > b & c > d`
        todo = fuente.tramo(nodo)
        for medio in nodo.comparators[:-1]:
            if isinstance(medio, ast.BinOp):
                desde, hasta = fuente.signo(medio.left, medio.right)
                yield todo, *_entre((todo[0], desde)), *_entre((hasta, todo[1]))
    if not isinstance(nodo, ast.BinOp) or len(signos := _signos(fuente, nodo)) >= _LARGA:
        return
    todo = fuente.tramo(nodo)
    if isinstance(nodo.left, ast.Call) and nodo.left.args:  # `mean(a) ** 2`, por `mean(a ** 2)`
        dato, resto = nodo.left.args[0], (fuente.signo(nodo.left, nodo.right)[0], todo[1])
        dentro = f"({fuente.texto(dato)}) {fuente.texto(resto)}"
        yield todo, (fuente.tramo(dato), dentro), (resto, "")
    inicios, finales = [todo[0], *(s[1] for s in signos)], [*(s[0] for s in signos), todo[1]]
    grupos = [(inicios[a], finales[b]) for a, b in combinations(range(len(inicios)), 2)]
    for grupo in grupos:
        if grupo != todo:
            yield todo, *_entre(grupo)
    for signo, (uno, otro) in product(signos, combinations(grupos, 2)):
        if (uno[1], otro[0]) == signo and fuente.texto(signo) in "*/":
            yield todo, *_entre(uno), *_entre(otro)
    for lado in (nodo.left, nodo.right):
        desde, hasta = fuente.tramo(lado)
        if isinstance(lado, ast.BinOp) and fuente.texto((todo[0], desde)).endswith("("):
            yield todo, ((desde - 1, hasta + 1), fuente.texto(lado))


def comparaciones(fuente: Fuente, nodo: ast.AST, raiz: ast.AST) -> Propuestas:
    if isinstance(nodo, ast.Compare):
        for lados in pairwise([nodo.left, *nodo.comparators]):
            signo = fuente.signo(*lados)
            yield from fuente.poner(
                signo, *_OTRA_COMPARACION.get(fuente.texto(signo), _COMPARACIONES)
            )


def operadores(fuente: Fuente, nodo: ast.AST, raiz: ast.AST) -> Propuestas:
    if isinstance(nodo, ast.stmt) and (signos := _potencias_mal_escritas(fuente, nodo)):
        yield signos[0], *((signo, "**") for signo in signos)
    match nodo:
        case ast.BinOp(left=uno, right=otro) | ast.BoolOp(values=[uno, otro, *_]):
            signo = fuente.signo(uno, otro)
            yield from fuente.poner(signo, *_OTRO_SIGNO.get(fuente.texto(signo), "").split())
            a, b = fuente.texto(uno), fuente.texto(otro)
            if b in ("2", "0.5"):  # Con otro exponente, la cuenta podría no acabar.
                yield from fuente.poner(signo, "**")
            if isinstance(nodo, ast.BoolOp):
                de_arrays = "&" if isinstance(nodo.op, ast.And) else "|"
                yield signo, (fuente.tramo(nodo), f"({a}) {de_arrays} ({b})")
        case ast.AugAssign(target=uno, value=otro):
            signo = fuente.signo(uno, otro)
            otros = _OTRO_SIGNO.get(fuente.texto(signo)[:-1], "").split()
            yield from fuente.poner(signo, "=", *(f"{s}=" for s in otros if s != "=="))
        case ast.Assign(targets=[ast.Name() | ast.Subscript() as uno], value=otro):
            if _va_en_un_bucle(nodo, raiz):
                yield from fuente.poner(fuente.signo(uno, otro), "+=", "*=")
        case ast.UnaryOp(op=ast.Invert() | ast.Not() | ast.USub(), operand=uno):
            desde = fuente.tramo(nodo)[0]
            senal, dato = (desde, desde + (3 if type(nodo.op) is ast.Not else 1)), fuente.texto(uno)
            for nuevo in (f"(1 - ({dato}))", f"(({dato}) == 0)", f"({dato})"):
                yield senal, (fuente.tramo(nodo), nuevo)


def constantes(fuente: Fuente, nodo: ast.AST, raiz: ast.AST) -> Propuestas:
    match nodo:
        case ast.Constant(value=bool(valor)):
            yield from fuente.poner(nodo, str(not valor))
        case ast.Constant(value=int(valor) | float(valor)):
            otros = [valor + 1, valor - 1, 0, 1, 2, valor * 2, valor / 2, valor * 100, valor / 100]
            otros += [*_constantes_de(raiz, int, float), *([1 - valor] if 0 < valor < 1 else [])]
            textos = (f"({otro})" if otro < 0 else str(otro) for otro in otros if otro != valor)
            yield from fuente.poner(nodo, *textos)
            if valor > 2:  # Suele ser un dato del ejemplo, escrito en lugar del que se recibe.
                datos = [nombre for nombre, linea in propias(raiz).items() if linea < nodo.lineno]
                yield from fuente.poner(nodo, *datos, *(f"len({dato})" for dato in datos))
            if valor in (0, 1) or abs(valor) > 9:
                yield from fuente.poner(nodo, 'float("nan")', 'float("inf")', '-float("inf")')
        case ast.Constant(value=str(valor)) if len(valor) < 30:
            otros = [otro for otro in _constantes_de(raiz, str) if len(otro) < 30 and otro != valor]
            yield from fuente.poner(nodo, *map(repr, otros))
        case ast.Call(func=ast.Name(id="range"), args=limites):
            for limite in limites:
                texto = fuente.texto(limite)
                yield from fuente.poner(limite, f"{texto} + 1", f"{texto} - 1")
            if len(limites) == 1:
                yield from fuente.poner(limites[0], f"1, {texto}", f"1, {texto} + 1")


def contrarios(fuente: Fuente, nodo: ast.AST, raiz: ast.AST) -> Propuestas:
    """Una proporción por la que le falta hasta 1, o al revés."""
    match nodo:
        case ast.BinOp(left=ast.Constant(value=1), op=ast.Sub(), right=resto):
            yield from fuente.poner(nodo, f"({fuente.texto(resto)})")
        case ast.BinOp() | ast.Call() | ast.Assign() | ast.Return():
            for hijo in ast.iter_child_nodes(nodo):
                es_un_dato = isinstance(hijo, ast.Name | ast.Subscript | ast.BinOp | ast.Call)
                se_lee = not isinstance(getattr(hijo, "ctx", None), ast.Store)
                if es_un_dato and se_lee and hijo is not getattr(nodo, "func", None):
                    yield from fuente.poner(hijo, f"(1 - ({fuente.texto(hijo)}))")


def faltas(fuente: Fuente, nodo: ast.AST, raiz: ast.AST) -> Propuestas:
    """Un cuadrado, una raíz, un valor absoluto, una negación, una comparación o un término."""
    match nodo:
        case ast.BinOp(op=ast.BitAnd() | ast.BitOr()):
            for lado in (nodo.left, nodo.right):
                yield from fuente.poner(lado, f"~({fuente.texto(lado)})")
            return
        case ast.Subscript(slice=ast.Name() | ast.BinOp() as indice, ctx=ast.Load()):
            yield from fuente.poner(indice, f"({fuente.texto(indice)}) == 1")
            return
        case ast.BinOp(op=ast.Add() | ast.Sub()):
            for lado in (nodo.left, nodo.right):
                yield from fuente.poner(lado, f"2 * ({fuente.texto(lado)})")
            return
        case ast.BinOp(op=ast.Mult() | ast.Div()):
            lados = [nodo.left, nodo.right]
        case ast.Assign(value=valor) | ast.Return(value=valor) if valor:
            lados = valor.elts if isinstance(valor, ast.Tuple) else [valor]
        case _:
            return
    otras = [nombre for nombre, linea in propias(raiz).items() if linea < nodo.lineno]
    for lado in (lado for lado in lados if not isinstance(lado, ast.Constant)):
        dato = f"({fuente.texto(lado)})"
        pasos = [
            f"{dato}**2",
            f"{dato}**0.5",
            f"abs{dato}",
            f"-{dato}",
            f"{dato} + 1",
            f"{dato} - 1",
        ]
        pasos += [f"{dato} * 2", f"{dato} / 2", *(f"{dato} {s} {n}" for s in "+*/" for n in otras)]
        yield from fuente.poner(lado, *(f"({paso})" for paso in pasos))


def _potencias_mal_escritas(fuente: Fuente, nodo: ast.AST) -> list[Tramo]:
    """Quien escribe `^` o `*2` por `**` suele hacerlo todas las veces."""
    cuentas = [n for n in ast.walk(nodo) if isinstance(n, ast.BinOp)]
    raras = [n for n in cuentas if type(n.op) is ast.BitXor]
    dobles = [n for n in cuentas if type(n.op) is ast.Mult and fuente.texto(n.right) == "2"]
    return sorted(fuente.signo(n.left, n.right) for n in raras or dobles)


def _signos(fuente: Fuente, cuenta: ast.BinOp) -> list[Tramo]:
    """Los que no quedan dentro de un paréntesis, de izquierda a derecha."""
    todo, signos = fuente.tramo(cuenta), [fuente.signo(cuenta.left, cuenta.right)]
    if isinstance(cuenta.left, ast.BinOp) and fuente.tramo(cuenta.left)[0] == todo[0]:
        signos[:0] = _signos(fuente, cuenta.left)
    if isinstance(cuenta.right, ast.BinOp) and fuente.tramo(cuenta.right)[1] == todo[1]:
        signos += _signos(fuente, cuenta.right)
    return signos


def _entre(tramo: Tramo) -> list[Cambio]:
    return [((tramo[0], tramo[0]), "("), ((tramo[1], tramo[1]), ")")]


def _constantes_de(raiz: ast.AST, *tipos: type) -> list:
    return [n.value for n in ast.walk(raiz) if type(n) is ast.Constant and type(n.value) in tipos]


def _va_en_un_bucle(nodo: ast.AST, raiz: ast.AST) -> bool:
    bucles = (otro for otro in ast.walk(raiz) if isinstance(otro, ast.For | ast.While))
    return any(nodo in ast.walk(bucle) for bucle in bucles)
