"""La versión correcta de un ejercicio, con sus casos y sus malentendidos."""

import inspect
import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from helpers.pruebas.ocultas.azar import Azar

Funcion = Callable[..., Any]
Caso = dict[str, Any]  # Los argumentos, por su nombre.
Partes = dict[str, Any]  # Un resultado. Si no tiene partes, la única se llama "".
Version = Callable[[Caso], Partes]
_INTENTOS = 1000


@dataclass(kw_only=True)
class Referencia:
    correcta: Funcion
    generar: Callable[[Azar], Any]
    partes: list[str]
    errores: Mapping[str, Funcion]
    si_falta_nan: str | None
    leer: Funcion | None
    cuantos: int
    tolerancia: float | None
    cifras: list[int] | None = None  # Los enteros escritos en la solución, en la forma corta.
    deja_huella: bool = False  # La respuesta ya ha suspendido por cambiar lo que no debe.
    _calculados: dict[bytes, Any] = field(default_factory=dict)

    @cached_property
    def parametros(self) -> list[str]:
        return nombres_de(self.correcta)

    @cached_property
    def casos(self) -> list[Caso]:
        """Siempre los mismos. Si `generar` devuelve None, ese caso se sortea otra vez."""
        casos, obligatorios = [], len(self.parametros) - len(self.correcta.__defaults__ or ())
        for numero in range(self.cuantos):
            azares = (Azar(numero, self.cuantos, n, self.cifras) for n in range(_INTENTOS))
            sorteos = map(self.generar, azares)
            if (datos := next((datos for datos in sorteos if datos is not None), None)) is None:
                raise ValueError(f"al sortear un caso, {_INTENTOS} intentos han dado None")
            datos = datos if isinstance(datos, tuple) else (datos,)
            if not obligatorios <= len(datos) <= len(self.parametros):
                raise TypeError(
                    f"al sortear un caso hay que devolver: {', '.join(self.parametros)}"
                )
            if numero % 2:  # El orden de un diccionario no es parte del trato.
                datos = [dict(reversed(d.items())) if isinstance(d, dict) else d for d in datos]
            casos.append(dict(zip(self.parametros, datos, strict=False)))
        return casos

    @cached_property
    def es_diccionario(self) -> bool:
        return isinstance(self._llamar(self.casos[0]), Mapping)

    def cambiados(self, *cambios: Funcion) -> list[Caso]:
        """Cada caso, con los argumentos que le ponen esas funciones, una tras otra."""
        casos = []
        for numero, caso in enumerate(self.casos):
            azar = Azar(numero, self.cuantos, _INTENTOS, self.cifras)
            for cambio in cambios:
                nuevos = con_nombres(cambio, {"azar": azar, "caso": caso} | caso)
                if not isinstance(nuevos, dict) or nuevos.keys() - set(self.parametros):
                    raise TypeError("un cambio debe devolver {nombre de un parámetro: su valor}")
                caso = caso | nuevos
            casos.append({nombre: caso[nombre] for nombre in self.parametros if nombre in caso})
        return casos

    def resolver(self, caso: Caso) -> Partes:
        return self._en_partes(self._llamar(caso))

    def con_error(self, error: Funcion, version: Version) -> Version:
        """Lo que daría `version` si además tuviera ese malentendido."""

        def equivocada(caso: Caso) -> Partes:
            def f(**cambios: Any) -> Any:
                partes = version(caso | cambios)
                return partes.get("", partes)

            datos = dict.fromkeys(self.parametros) | caso | {"f": f, "caso": caso}
            return version(caso) | self._en_partes(con_nombres(error, datos))

        return equivocada

    def _llamar(self, caso: Caso) -> Any:
        if (clave := pickle.dumps(caso)) not in self._calculados:
            self._calculados[clave] = self.correcta(**pickle.loads(clave))
        return self._calculados[clave]

    def _en_partes(self, valor: Any) -> Partes:
        if isinstance(valor, Mapping):
            return dict(valor)
        if self.partes and len(valor) != len(self.partes):
            raise ValueError(f"`partes` nombra {len(self.partes)} valores, y salen {len(valor)}")
        return dict(zip(self.partes, valor, strict=True)) if self.partes else {"": valor}


def con_nombres(funcion: Funcion, datos: Mapping[str, Any]) -> Any:
    """Llama a la función con los datos que se llaman como sus parámetros."""
    if faltan := [nombre for nombre in nombres_de(funcion) if nombre not in datos]:
        raise LookupError(f"una función pide `{faltan[0]}`, y solo hay: {', '.join(datos)}")
    return funcion(*(datos[nombre] for nombre in nombres_de(funcion)))


@lru_cache(maxsize=256)
def nombres_de(funcion: Funcion) -> list[str]:
    return list(inspect.signature(funcion).parameters)
