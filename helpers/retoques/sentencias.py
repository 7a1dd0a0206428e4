"""Retoques que mueven o quitan algo."""

import ast
import textwrap

from helpers.retoques.fuente import Fuente, Propuestas


def bucles(fuente: Fuente, nodo: ast.AST, raiz: ast.AST) -> Propuestas:
    """Saca de un bloque su principio o su final, o mete en él lo que tiene al lado."""
    cuerpo = getattr(nodo, "body", None)
    for numero, bloque in enumerate(cuerpo if isinstance(cuerpo, list) else []):
        if not isinstance(bloque, ast.For | ast.While | ast.If) or bloque.orelse:
            continue
        dentro, fuera = bloque.body[0].col_offset, bloque.col_offset
        inicio, fin = fuente.lineas(bloque)
        for resto in range(1, len(bloque.body)):
            final = fuente.lineas(bloque.body[resto], bloque.body[-1])
            yield fuente.tramo(bloque.body[resto]), (final, _sangrado(fuente.texto(final), fuera))
        if isinstance(bloque, ast.If):
            continue
        for sentencia in bloque.body[:-1]:
            suya = fuente.lineas(sentencia)
            antes = (inicio, inicio), _sangrado(fuente.texto(suya), fuera)
            yield fuente.tramo(sentencia), (suya, ""), antes
        vecinas = [(cuerpo[numero + 1 : numero + 2], fin)]  # type: ignore[index]
        vecinas += [(cuerpo[max(numero - 2, 0) : numero], fuente.lineas(bloque.body[0])[0])]  # type: ignore[index]
        for sentencias, sitio in vecinas:
            for sentencia in sentencias:
                if not isinstance(sentencia, ast.Return):
                    suya = fuente.lineas(sentencia)
                    metida = (sitio, sitio), _sangrado(fuente.texto(suya), dentro)
                    yield fuente.tramo(sentencia), (suya, ""), metida


def sobras(fuente: Fuente, nodo: ast.AST, raiz: ast.AST) -> Propuestas:
    """Un término, una llamada, un recorte, un argumento o una sentencia."""
    todo = fuente.tramo(nodo) if isinstance(nodo, ast.expr | ast.stmt) else (0, 0)
    match nodo:
        case ast.BinOp(left=ast.Constant(value=1), op=ast.Sub()):
            pass  # Eso es tomar lo contrario.
        case ast.BinOp(left=uno, right=otro) | ast.BoolOp(values=[uno, otro]):
            for queda, sobra in ((uno, otro), (otro, uno)):
                yield fuente.tramo(sobra), (todo, f"({fuente.texto(queda)})")
        case ast.Call(func=funcion):
            if nodo.args:
                yield fuente.tramo(funcion), (todo, f"({fuente.texto(nodo.args[0])})")
            if isinstance(funcion, ast.Attribute):
                metodo = fuente.tramo(funcion)[1] - len(funcion.attr.encode()), todo[1]
                yield metodo, (todo, f"({fuente.texto(funcion.value)})")
            for argumento in nodo.keywords:
                sin_el = ast.Call(funcion, nodo.args, [a for a in nodo.keywords if a != argumento])
                yield fuente.tramo(argumento), (todo, ast.unparse(sin_el))
        case ast.Subscript(value=dato, slice=ast.Slice() as recorte, ctx=ast.Load()):
            yield fuente.tramo(recorte), (todo, f"({fuente.texto(dato)})")
        case ast.Assign() | ast.AugAssign() | ast.Break() | ast.Continue() | ast.If(orelse=[]):
            yield from fuente.poner(nodo, "pass")
        case ast.Expr(value=ast.Call()):
            yield from fuente.poner(nodo, "pass")


def _sangrado(lineas: str, columna: int) -> str:
    return textwrap.indent(textwrap.dedent(lineas), " " * columna).rstrip("\n") + "\n"
