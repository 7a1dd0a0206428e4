"""El único camino entre una comprobación y el código del alumno.

En el cuaderno, los dos comparten proceso. Al corregir, la comprobación corre aparte y `actual`
es un alumno remoto, del que solo llegan datos: lo que no lo es queda allí, y se maneja por
referencia.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, TypeVar, cast

Funcion = TypeVar("Funcion", bound=Callable[..., Any])


class Alumno:
    def ejecutar(self, observador: Any, *args: Any) -> Any:
        return observador.__wrapped__(*args)

    @contextmanager
    def con_relevos(self, variables: dict[str, Any], relevos: dict[str, Any]) -> Iterator[None]:
        """Mientras dura, su código encuentra los relevos en lugar de sus propias respuestas."""
        originales = {nombre: variables[nombre] for nombre in relevos if nombre in variables}
        variables.update(relevos)
        try:
            yield
        finally:
            for nombre in relevos:
                variables.pop(nombre, None)
            variables.update(originales)


actual = Alumno()


def observador(funcion: Funcion) -> Funcion:
    """Marca una función que se ejecuta junto al código del alumno y cuenta lo que ve.

    No debe recibir nada que él no pueda saber, como un valor esperado. Puede suspender, pero no
    aprobar: lo que devuelve puede ser falso y tener cualquier forma, y hay que compararlo fuera.
    """

    @wraps(funcion)
    def observar(*args: Any) -> Any:
        return actual.ejecutar(observar, *args)

    return cast(Funcion, observar)
