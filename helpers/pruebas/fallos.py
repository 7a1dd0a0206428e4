"""Las dos maneras de no superar una comprobación."""

from collections.abc import Iterable
from textwrap import fill
from typing import Any

from helpers.diagnosticos import conocidos
from helpers.tutor.errores import es_una_pista


class Fallo(AssertionError):
    estado = "hay algo que corregir"
    ya_mostrado = False  # En una tarjeta.
    rastro: Any = None  # Por dónde buscar la línea que lo causa: un `linea.Rastro`.

    def __init__(self, mensaje: str, nombres: Iterable[str | None] = (), titulo: str = "") -> None:
        hallados = conocidos(nombres)
        self.mensaje, self.diagnosticos = mensaje, [hallado.nombre for hallado in hallados]
        explicaciones = [f"\n{hallado}" for hallado in hallados]
        super().__init__("\n".join(filter(None, [titulo, mensaje, *explicaciones])))

    @property
    def hechos(self) -> str:
        """El mensaje, sin las conjeturas, que sobran cuando se sabe la causa."""
        return "\n".join(linea for linea in self.mensaje.splitlines() if not es_una_pista(linea))

    def _render_traceback_(self) -> list[str]:
        # IPython muestra esto en vez de la traza, que no ayuda y enseñaría las pruebas ocultas.
        # JupyterLab parte las líneas largas por mitad de una palabra.
        lineas = str(self).splitlines()[: 1 if self.ya_mostrado else None]
        return [
            linea if linea.startswith(" ") else fill(linea, 80, break_long_words=False)
            for linea in lineas
        ]


class SinResolver(Fallo):
    """El ejercicio no se ha intentado."""

    estado = "sin resolver"


class SinEjecutar(SinResolver):
    """Puede que la respuesta esté escrita, pero su celda no se ha ejecutado."""

    estado = "falta ejecutar tu respuesta"


class RespuestaIncorrecta(Fallo):
    """El ejercicio se ha intentado y algo no está bien."""


def incorrecta(*lineas: str, diagnostico: str | None = None) -> RespuestaIncorrecta:
    return RespuestaIncorrecta("\n".join(linea for linea in lineas if linea), [diagnostico])


def exigir(condicion: Any, mensaje: str, diagnostico: str | None = None) -> None:
    conocidos([diagnostico])
    if not condicion:
        raise incorrecta(mensaje, diagnostico=diagnostico)
