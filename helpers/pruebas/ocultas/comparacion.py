"""Decide si una respuesta se comporta como la referencia."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from helpers.diagnosticos import conocidos
from helpers.pruebas.averias import anotar_averia
from helpers.pruebas.numeros import coincide, como_numeros
from helpers.pruebas.ocultas.ensayo import Ensayo, ensayar, es_constante
from helpers.pruebas.ocultas.limites import LIMITES
from helpers.pruebas.ocultas.malentendidos import Explicacion, explicar
from helpers.pruebas.ocultas.referencia import Funcion, Referencia
from helpers.pruebas.ocultas.suspenso import suspenso

Cambio = str | Funcion
_DE_MUESTRA = 3  # Casos corrientes que acompañan a los límites: una constante no los supera.
_REVISADOS: set[object] = set()  # Un mismo proceso corrige a toda la clase.


def revisar(referencia: Referencia) -> None:
    """Avisa de los malentendidos mal escritos, aunque ninguna respuesta los necesite."""
    conocidos(clave.partition(":")[0] for clave in referencia.errores)
    conocidos([referencia.si_falta_nan])
    for clave, error in referencia.errores.items():
        try:
            if (codigo := (referencia.correcta.__code__, clave, error.__code__)) not in _REVISADOS:
                referencia.con_error(error, referencia.resolver)(referencia.casos[0])
                _REVISADOS.add(codigo)
        except ArithmeticError:
            pass  # Con ese malentendido y ese caso, le pasaría también al alumno.
        except Exception as causa:
            anotar_averia(f"«{clave}» da {type(causa).__name__}: {causa}")


def comparar(
    referencia: Referencia, funcion: Funcion, partes: str, con: Sequence[Cambio], si_acierta: str
) -> None:
    miradas = _partes(referencia, partes)
    ensayos = ensayar(referencia, funcion, referencia.cambiados(*_funciones(con)))
    ensayos = [ensayo for ensayo in ensayos if not set(si_acierta.split()) & set(ensayo.fallos)]
    if fallidos := _que_fallan(ensayos, miradas):
        explicacion = explicar(ensayos, miradas)
        nombres = explicacion.nombres if explicacion else []
        raise suspenso(funcion, ensayos, fallidos, miradas, nombres)


def limite(
    referencia: Referencia,
    funcion: Funcion,
    cambios: Sequence[Cambio],
    partes: str,
    con: Sequence[Cambio],
    diagnostico: str | None,
) -> None:
    miradas, previos = _partes(referencia, partes), _funciones(con)
    origenes = referencia.cambiados(*previos)
    casos = [caso for uno in _funciones(cambios) for caso in referencia.cambiados(*previos, uno)]
    ensayos = ensayar(referencia, funcion, casos + origenes[:_DE_MUESTRA])
    if not _que_fallan(ensayos, miradas):
        return
    limites, corrientes = ensayos[: len(casos)], ensayar(referencia, funcion, origenes)
    if es_constante(corrientes, miradas):
        comparar(referencia, funcion, partes, con, "")  # Lo que no calcula nada no acierta nada.

    previa = explicar(corrientes, miradas)
    malas = {parte for ensayo in corrientes for parte in ensayo.fallos}
    for inicio, parte in product(range(0, len(limites), len(corrientes)), malas):
        _perdonar(list(zip(limites[inicio:], corrientes, strict=False)), parte, previa)
    if fallidos := _que_fallan(limites, miradas):
        explicacion = explicar(corrientes + limites, miradas)
        propuestos = [diagnostico] if diagnostico and not malas else []
        nombres = explicacion.nombres if explicacion else propuestos
        nuevos = [n for n in nombres if n and not (previa and n in previa.nombres)]
        raise suspenso(funcion, corrientes + limites, fallidos, miradas, nuevos)


def _perdonar(parejas: list[tuple[Ensayo, Ensayo]], parte: str, previa: Explicacion | None) -> None:
    """Quita de cada caso límite el fallo que ya se daba en los corrientes, de los que sale."""
    es_lo_mismo = all(coincide(e.esperado[parte], o.esperado[parte]) for e, o in parejas)
    for ensayo, origen in (pareja for pareja in parejas if parte in pareja[0].fallos):
        dado, esperado = como_numeros(ensayo.dado.get(parte)), como_numeros(ensayo.esperado[parte])
        if parte not in ensayo.dado:
            ya_fallaba = bool(ensayo.dado) and parte not in origen.dado
        elif previa and parte in (previsto := previa.de(ensayo.caso)):
            ya_fallaba = ensayo.da(parte, previsto[parte], previa.margen)
        elif dado is None or esperado is None:
            ya_fallaba = esperado is None
        elif es_lo_mismo:
            ya_fallaba = coincide(origen.dado.get(parte), dado)
        else:  # No se sabe qué calcula, pero sí dónde debe dar un número y dónde NaN.
            ya_fallaba = coincide(np.isnan(dado), np.isnan(esperado))
        if ya_fallaba:
            ensayo.fallos.remove(parte)


def _funciones(cambios: Sequence[Cambio]) -> list[Any]:
    return [LIMITES[cambio] if isinstance(cambio, str) else cambio for cambio in cambios]


def _partes(referencia: Referencia, partes: str) -> list[str]:
    todas = referencia.resolver(referencia.casos[0])
    if sobran := set(partes.split()) - todas.keys():
        raise LookupError(f"la referencia no devuelve {', '.join(sorted(sobran))}")
    return partes.split() or list(todas)


def _que_fallan(ensayos: Sequence[Ensayo], miradas: list[str]) -> list[Ensayo]:
    return [ensayo for ensayo in ensayos if set(miradas) & set(ensayo.fallos)]
