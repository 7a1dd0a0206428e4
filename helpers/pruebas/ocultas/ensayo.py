"""Llama a la respuesta con muchos casos, de una vez, y pone sus resultados junto a los buenos."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from helpers.pruebas.alumno import observador
from helpers.pruebas.fallos import RespuestaIncorrecta
from helpers.pruebas.llamada import observar_llamada, sin_compartir
from helpers.pruebas.numeros import coincide, como_numeros, sin_etiquetas
from helpers.pruebas.ocultas.referencia import Caso, Funcion, Partes, Referencia
from helpers.pruebas.resultado import Resultado, tiene_partes
from helpers.pruebas.texto import abreviar


@dataclass
class Ensayo:
    referencia: Referencia
    caso: Caso
    resultado: Resultado | None  # Ninguno, si se ha detenido con un error.

    @cached_property
    def esperado(self) -> Partes:
        return self.referencia.resolver(self.caso)

    @cached_property
    def dado(self) -> Partes:
        """Las partes de su resultado, si tiene la forma pedida."""
        if self.resultado is None or (valor := self.resultado.valor) is None:
            return {}
        if self.referencia.es_diccionario:
            claves = list(valor.keys()) if hasattr(valor, "keys") else []
            return {parte: valor[parte] for parte in self.esperado if parte in claves}
        if "" in self.esperado:
            return {"": valor}
        completo = tiene_partes(valor, self.esperado)
        return dict(zip(self.esperado, valor, strict=True)) if completo else {}

    @cached_property
    def fallos(self) -> list[str]:
        return [parte for parte, valor in self.esperado.items() if not self.da(parte, valor)]

    def da(self, parte: str, valor: Any, tolerancia: float | None = None) -> bool:
        if parte not in self.dado:
            return False
        dado, bueno = como_numeros(self.dado[parte]), sin_etiquetas(valor)
        if dado is not None and bueno is not None and dado.size == bueno.size == 1:
            if dado.ndim == 0 < bueno.ndim:
                return False
            if not tolerancia and self._debe_ser_exacto(dado.item()):
                escala = max(abs(n) for n in [1, *self.caso.values()] if isinstance(n, int | float))
                tolerancia = min(1e-7 * abs(bueno.item()) + 1e-14 * escala, 0.25)
        return coincide(self.dado[parte], valor, tolerancia or self.referencia.tolerancia)

    def _debe_ser_exacto(self, numero: float) -> bool:
        """El margen habitual es para los float32. No ampara un redondeo ni un épsilon."""
        if self.referencia.leer or float(np.float32(numero)) == numero:
            return False
        sin_arrays = all(np.isscalar(dato) or type(dato) is list for dato in self.caso.values())
        return round(numero, 8) == numero or (sin_arrays and not self.referencia.tolerancia)


def es_constante(ensayos: Iterable[Ensayo], partes: list[str]) -> bool:
    return len({abreviar([ensayo.dado.get(p) for p in partes]) for ensayo in ensayos}) == 1


def ensayar(referencia: Referencia, funcion: Funcion, casos: list[Caso]) -> list[Ensayo]:
    argumentos = [tuple(caso.values()) for caso in casos]
    vistos = _llamar_con_todos(referencia.leer or _leer, funcion, argumentos)
    return [
        Ensayo(referencia, caso, None if campos is None else Resultado(*campos))
        for caso, campos in zip(casos, vistos, strict=True)
    ]


def repetir(ensayo: Ensayo, funcion: Funcion) -> Resultado:
    """Esta vez, un error no se calla."""
    leer = ensayo.referencia.leer or _leer
    campos = leer(funcion, tuple(ensayo.caso.values()))
    return Resultado(*campos)


@observador
def _leer(funcion: Funcion, args: tuple[Any, ...]) -> tuple[Any, ...]:
    valor, *resto = observar_llamada(funcion, args, {})
    return sin_compartir(valor), *resto


@observador
def _llamar_con_todos(leer: Funcion, funcion: Funcion, casos: Iterable[Any]) -> list[Any]:
    vistos = []
    for args in casos:
        try:
            vistos.append(leer(funcion, args))
        except RespuestaIncorrecta:
            vistos.append(None)
    return vistos
