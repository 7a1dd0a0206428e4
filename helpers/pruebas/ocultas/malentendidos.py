"""Busca el malentendido, o la pareja de ellos, que explica una respuesta en todos los casos."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np

from helpers.pruebas.numeros import como_numeros
from helpers.pruebas.ocultas.ensayo import Ensayo, es_constante
from helpers.pruebas.ocultas.referencia import (
    Caso,
    Funcion,
    Partes,
    Referencia,
    Version,
    nombres_de,
)
from helpers.pruebas.resultado import CONFUSIONES, RECUENTOS


def _sin_los_empatados(f: Funcion, y_true: Any, y_score: Any, threshold: float) -> Any:
    quedan = np.ravel(y_score) != threshold
    return f(y_true=np.asarray(y_true)[quedan], y_score=np.asarray(y_score)[quedan])


def _por_cien(f: Funcion) -> Any:
    if isinstance(correcto := f(), dict):
        return {parte: np.multiply(valor, 100) for parte, valor in correcto.items()}
    return np.multiply(correcto, 100)


# Se prueba cada uno en los ejercicios que tienen los parámetros que nombra.
_HABITUALES: dict[str, Funcion] = {
    "umbral_ignorado": lambda f, threshold: f(threshold=0.5),
    "mayor_o_igual": lambda f, y_score, threshold: f(y_score=np.asarray(y_score, float) + 1e-6),
    "empate_sin_casilla": _sin_los_empatados,
    "porcentaje": _por_cien,
}


@dataclass(frozen=True)
class Explicacion:
    nombres: list[str]
    version: Version
    es_entera: bool = False  # Un cambio de orden no explica unas partes sin las otras.
    margen: float | None = None

    def de(self, caso: Caso) -> Partes:
        """Vacío, si quien tuviera ese malentendido no llegaría a devolver nada."""
        with suppress(Exception):
            return self.version(caso)
        return {}


def explicar(ensayos: Sequence[Ensayo], partes: Sequence[str]) -> Explicacion | None:
    """Cada una de las partes que fallan debe ser, en todos los casos, la del malentendido."""
    malas = [parte for parte in partes if any(parte in ensayo.fallos for ensayo in ensayos)]
    ensayos = sorted(ensayos, key=lambda ensayo: not set(malas) & set(ensayo.fallos))

    def encaja(explicacion: Explicacion, miradas: Sequence[str]) -> bool:
        for ensayo in ensayos:
            suyo = explicacion.de(ensayo.caso)
            with suppress(TypeError):  # Lo que no se puede comparar no coincide.
                if all(p in suyo and ensayo.da(p, suyo[p], explicacion.margen) for p in miradas):
                    continue
            return False
        return True

    if not malas or not all(parte in ensayo.dado for ensayo in ensayos for parte in malas):
        return None
    if set(malas) & set(RECUENTOS):  # Los cuatro salen de las mismas predicciones.
        malas += [parte for parte in RECUENTOS if parte in partes and parte not in malas]
    todas = [parte for parte in ensayos[0].esperado if parte in ensayos[0].dado]
    buenas = [parte for parte in todas if not any(parte in ensayo.fallos for ensayo in ensayos)]
    for candidatas in _candidatas(ensayos, malas):
        posibles = [c for c in candidatas if encaja(c, todas if c.es_entera else malas)]
        # Con dos a la vez es más fácil acertar de rebote: no pueden tocar lo que está bien.
        posibles = [c for c in posibles if len(c.nombres) == 1 or c.margen or encaja(c, buenas)]
        if posibles:
            return next((c for c in posibles if encaja(c, todas)), posibles[0])
    return None


def _candidatas(ensayos: Sequence[Ensayo], malas: list[str]) -> Iterator[list[Explicacion]]:
    """Por tandas, de las más sencillas a las que menos."""
    referencia = ensayos[0].referencia
    errores, correcta = _errores(referencia), Explicacion([], referencia.resolver)

    def con(clave: str, base: Explicacion) -> Explicacion:
        nombre = clave.partition(":")[0]
        return Explicacion(
            list(dict.fromkeys([*base.nombres, nombre])),
            referencia.con_error(errores[clave], base.version),
            base.es_entera or nombre in CONFUSIONES,
        )

    sueltas = {clave: con(clave, correcta) for clave in errores}
    yield list(sueltas.values())
    yield list(_desordenada(ensayos))
    if margen := _margen_de_redondeo(ensayos, malas):
        for bases in ([correcta], list(sueltas.values())):
            yield [Explicacion([*b.nombres, "redondeo"], b.version, margen=margen) for b in bases]
    if len(ensayos) < 3 or not es_constante(ensayos, malas):  # Un cero sale de muchas parejas.
        yield [con(otra, sueltas[una]) for una, otra in permutations(errores, 2)]


def _errores(referencia: Referencia) -> dict[str, Funcion]:
    disponibles = {"f", *referencia.parametros}
    errores = {n: error for n, error in _HABITUALES.items() if disponibles >= {*nombres_de(error)}}
    if set(RECUENTOS) <= referencia.resolver(referencia.casos[0]).keys():
        for nombre, orden in CONFUSIONES.items():
            errores[nombre] = _con_orden(dict(zip(RECUENTOS, orden, strict=True)))
    propios = dict(referencia.errores)
    return propios | {nombre: error for nombre, error in errores.items() if nombre not in propios}


def _con_orden(sitios: dict[str, str]) -> Callable[[Funcion], Partes]:
    return lambda f: {sitio: f()[parte] for sitio, parte in sitios.items()}


def _desordenada(ensayos: Sequence[Ensayo]) -> Iterator[Explicacion]:
    referencia, partes = ensayos[0].referencia, list(ensayos[0].esperado)
    nombre = "valores_cambiados" if referencia.es_diccionario else "orden_de_resultados"
    sitios = {
        sitio: parte
        for sitio in partes
        for parte in partes
        if all(ensayo.da(sitio, ensayo.esperado[parte]) for ensayo in ensayos)
    }
    if len(set(sitios.values())) == len(partes):
        version = referencia.con_error(_con_orden(sitios), referencia.resolver)
        yield Explicacion([nombre], version, es_entera=True)


def _margen_de_redondeo(ensayos: Sequence[Ensayo], malas: list[str]) -> float | None:
    """Media unidad del último decimal, si la respuesta da pocos y los correctos son más."""

    def decimales(resultados: list[Partes]) -> int:
        numeros = [como_numeros(resultado[parte]) for resultado in resultados for parte in malas]
        todos = np.concatenate([np.ravel(np.pi if n is None else n) for n in numeros])
        todos = todos[np.isfinite(todos)]
        ruido = [1e-7] * 6 + [1e-13] * 3  # Hasta cinco decimales, se ven también en un float32.
        cifras = (n for n, r in enumerate(ruido) if np.allclose(todos, todos.round(n), r, r / 10))
        return next(cifras, len(ruido))

    suyos = decimales([ensayo.dado for ensayo in ensayos])
    return 0.5001 * 10**-suyos if suyos < decimales([e.esperado for e in ensayos]) else None
