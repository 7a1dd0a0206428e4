"""Un código, con el sitio que ocupa cada una de sus partes."""

import ast
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

Tramo = tuple[int, int]  # En bytes, como los cuenta `ast`.
Cambio = tuple[Tramo, str]
# El tramo que se le señala al alumno, seguido de los cambios.
Propuestas = Iterator[tuple[Any, ...]]

_SIGNO = re.compile(rb"#.*|([^\s()\\#]+(?: +(?:not|in)\b)?)")


class Fuente:
    def __init__(self, codigo: str) -> None:
        self.arbol, self._bytes = ast.parse(codigo), codigo.encode()
        self._inicios = [0, *accumulate(map(len, self._bytes.splitlines(keepends=True)))]

    def tramo(self, nodo: Any, ultimo: Any = None) -> Tramo:
        ultimo = ultimo or nodo
        inicio, fin = self._inicios[nodo.lineno - 1], self._inicios[ultimo.end_lineno - 1]
        return inicio + nodo.col_offset, fin + ultimo.end_col_offset

    def lineas(self, nodo: Any, ultimo: Any = None) -> Tramo:
        """Enteras, con su sangría y su salto."""
        return self._inicios[nodo.lineno - 1], self._inicios[(ultimo or nodo).end_lineno]

    def texto(self, que: ast.AST | Tramo) -> str:
        desde, hasta = que if isinstance(que, tuple) else self.tramo(que)
        return self._bytes[desde:hasta].decode()

    def signo(self, antes: ast.AST, despues: ast.AST) -> Tramo:
        """El operador que hay entre los dos."""
        hallados = _SIGNO.finditer(self._bytes, self.tramo(antes)[1], self.tramo(despues)[0])
        return next(hallado.span(1) for hallado in hallados if hallado[1])

    def poner(self, que: ast.AST | Tramo, *textos: str) -> Propuestas:
        """Cada uno de esos textos, en su lugar."""
        tramo = que if isinstance(que, tuple) else self.tramo(que)
        return ((tramo, (tramo, texto)) for texto in textos)

    def con(self, cambios: Iterable[Cambio]) -> str:
        nuevo = self._bytes
        for (desde, hasta), texto in sorted(cambios, reverse=True):
            nuevo = nuevo[:desde] + texto.encode() + nuevo[hasta:]
        return nuevo.decode()

    def sitio(self, tramo: Tramo) -> tuple[int, int, int]:
        """La línea en que empieza, y las columnas que ocupa en ella."""
        linea = sum(inicio <= tramo[0] for inicio in self._inicios)
        desde = len(self.texto((self._inicios[linea - 1], tramo[0])))
        return linea, desde, desde + len(self.texto(tramo).partition("\n")[0].rstrip())
