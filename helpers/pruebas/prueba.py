"""Lo que puede hacer una comprobación."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from helpers.pruebas.dibujo import Dibujo, capturar_figuras
from helpers.pruebas.fallos import exigir
from helpers.pruebas.llamada import llamar
from helpers.pruebas.opcion import Opcion
from helpers.pruebas.remuestreo import Remuestras
from helpers.pruebas.resultado import Resultado
from helpers.pruebas.texto import abreviar

T = TypeVar("T")

# Respuestas correctas que las pruebas ocultas dejan a las de los ejercicios siguientes.
RELEVOS: dict[str, Any] = {}


class Prueba:
    def __init__(self) -> None:
        self._opciones: list[Opcion] = []

    @property
    def veredicto(self) -> str:
        if self._opciones and not any(opcion.corregida for opcion in self._opciones):
            return "respuesta anotada. Sabrás si es la correcta después de entregar."
        return "comprobación superada."

    def llamar(self, funcion: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Resultado:
        """Llama a la función con una copia de los datos y entrega lo que devuelva."""
        return llamar(funcion, args, kwargs)

    def valor(self, nombre: str, valor: Any) -> Resultado:
        """Entrega para su examen una variable, u otro valor, llamándolo `nombre`."""
        return Resultado(valor, f"{nombre} vale {abreviar(valor)}.")

    def dibujar(self, funcion: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Dibujo:
        """Llama a la función y entrega lo que dibuje."""
        with capturar_figuras() as figuras:
            resultado = llamar(funcion, args, kwargs)
        return Dibujo(figuras, resultado.llamada)

    def remuestrear(self, funcion: Callable[..., Any], y_true: Any) -> Remuestras:
        """Llama muchas veces a la función y entrega las remuestras que sortee."""
        return Remuestras(funcion, y_true)

    def opcion(self, respuesta: Any, opciones: Iterable[str]) -> Opcion:
        """Exige que la respuesta sea una de las opciones, sin decir aún si es la correcta."""
        self._opciones.append(Opcion(respuesta, list(opciones)))
        return self._opciones[-1]

    def exigir(self, condicion: Any, mensaje: str, diagnostico: str | None = None) -> None:
        exigir(condicion, mensaje, diagnostico)

    def relevo(self, nombre: str) -> Callable[[T], T]:
        """Guarda la versión correcta de `nombre`, por si un ejercicio posterior depende de él."""

        def guardar(correcta: T) -> T:
            RELEVOS[nombre] = correcta
            return correcta

        return guardar
