"""Lo que puede hacer una comprobación."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

from helpers.pruebas.dibujo import Dibujo
from helpers.pruebas.fallos import exigir
from helpers.pruebas.ficha import Ficha
from helpers.pruebas.llamada import llamar
from helpers.pruebas.modelos import ModeloDePega, Muestra, particion_de_pega
from helpers.pruebas.nombres import Nombres
from helpers.pruebas.opcion import Opcion
from helpers.pruebas.particion import Particion
from helpers.pruebas.remuestreo import Remuestras
from helpers.pruebas.resultado import Resultado
from helpers.pruebas.texto import abreviar

# Estos módulos cargan Keras o pandas, así que solo los importa el método que los usa.
if TYPE_CHECKING:
    from helpers.pruebas.compilacion import Compilacion
    from helpers.pruebas.entrenamiento import Entrenamiento
    from helpers.pruebas.guardado import Guardado
    from helpers.pruebas.historia import Historia
    from helpers.pruebas.red import Red
    from helpers.pruebas.tabla import Tabla

T = TypeVar("T")

# Respuestas correctas que las pruebas ocultas dejan a las de los ejercicios siguientes.
RELEVOS: dict[str, Any] = {}


class Prueba:
    def __init__(self) -> None:
        self._opciones: list[Opcion] = []
        self._sobran: set[str] = set()

    @property
    def solo_anota(self) -> bool:
        """Si ha visto una opción válida, sin mirar si es la correcta."""
        return bool(self._opciones) and not any(opcion.corregida for opcion in self._opciones)

    def llamar(self, funcion: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Resultado:
        """Llama a la función con una copia de los datos y entrega lo que devuelva."""
        resultado = llamar(funcion, args, kwargs)
        return replace(resultado, sin_usar=[n for n in resultado.sin_usar if n not in self._sobran])

    def sobra(self, parametro: str) -> None:
        """Una respuesta correcta no usa ese parámetro, así que no usarlo no delata nada."""
        self._sobran.add(parametro)

    def valor(self, nombre: str, valor: Any) -> Resultado:
        """Entrega para su examen una variable, u otro valor, llamándolo `nombre`."""
        return Resultado(valor, f"{nombre} vale {abreviar(valor)}.")

    def dibujar(self, funcion: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Dibujo:
        """Llama a la función y entrega lo que dibuje."""
        return Dibujo(funcion, args, kwargs)

    def remuestrear(self, funcion: Callable[..., Any], y_true: Any) -> Remuestras:
        """Llama muchas veces a la función y entrega las remuestras que sortee."""
        return Remuestras(funcion, y_true)

    def ficha(self, funcion: Callable[..., Any], /, *args: Any) -> Ficha:
        """Llama a la función y entrega el diccionario que devuelva."""
        return Ficha(self.llamar(funcion, *args))

    def nombres(self, funcion: Callable[..., Any], /, *args: Any) -> Nombres:
        """Llama a la función y entrega la lista de nombres que devuelva."""
        return Nombres(self.llamar(funcion, *args))

    def tabla(self, funcion: Callable[..., Any], /, *args: Any) -> "Tabla":
        """Llama a la función y entrega el `DataFrame` que devuelva."""
        from helpers.pruebas.tabla import Tabla

        return Tabla(self.llamar(funcion, *args))

    def particion(self, x_entrenamiento: Any, x_validacion: Any, x_test: Any) -> Particion:
        """Entrega para su examen un reparto de los pacientes de `cargar_cancer`."""
        return Particion(x_entrenamiento, x_validacion, x_test)

    def red(self, crear: Callable[..., Any]) -> "Red":
        """Llama a la función con unas medidas y entrega la red que construya."""
        from helpers.pruebas.red import Red

        return Red(crear)

    def metrica(self, clase: Any, y_true: Any, y_score: Any, lote: int) -> Resultado:
        """Pone la métrica a medir dentro de Keras, lote a lote, y entrega lo que dé."""
        from helpers.pruebas.metrica import medir

        return medir(clase, y_true, y_score, lote)

    def compilacion(self, compilar: Callable[..., Any]) -> "Compilacion":
        """Llama a la función con una red mínima y entrega cómo la ha compilado."""
        from helpers.pruebas.compilacion import Compilacion

        return Compilacion.hecha_por(compilar)

    def entrenamiento(self, entrenar: Callable[..., Any]) -> "Entrenamiento":
        """Llama a la función y entrega lo que le haya pedido a `fit`."""
        from helpers.pruebas.entrenamiento import Entrenamiento

        return Entrenamiento(entrenar)

    def historia(self, funcion: Callable[..., Any]) -> "Historia":
        """Llama a la función con un `History` inventado y entrega lo que dibuje."""
        from helpers.pruebas.historia import Historia

        return Historia(lambda historia: self.dibujar(funcion, historia))

    def guardado(self, funcion: Callable[..., Any]) -> "Guardado":
        """Entrega para su examen una función que guarda o que carga un modelo."""
        from helpers.pruebas.guardado import Guardado

        return Guardado(funcion)

    def modelo_de_pega(self, divisor: float = 1) -> ModeloDePega:
        """Un modelo instantáneo: su score es la primera medida de cada paciente entre `divisor`."""
        return ModeloDePega(divisor)

    def particion_de_pega(self, **conjuntos: Muestra) -> dict[str, Any]:
        """Recibe `(etiquetas, scores)` por conjunto. El que no se dé es una copia de `test`."""
        return particion_de_pega(**conjuntos)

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
