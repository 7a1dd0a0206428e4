"""Cuenta por qué falla una respuesta: el caso más sencillo, y lo que se sabe de la causa."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from helpers.examen.ensayo import Ensayo, repetir
from helpers.examen.rasgos import en_comun
from helpers.examen.referencia import Funcion
from helpers.pruebas.fallos import RespuestaIncorrecta
from helpers.pruebas.llamada import parametros_sin_usar
from helpers.pruebas.numeros import coincide, como_numeros
from helpers.pruebas.resultado import defecto, que_partes
from helpers.pruebas.texto import abreviar, enumerar


def suspenso(
    funcion: Funcion,
    ensayos: Sequence[Ensayo],
    fallidos: Sequence[Ensayo],
    miradas: list[str],
    nombres: list[str],
) -> RespuestaIncorrecta:
    ensayo = min(fallidos, key=lambda ensayo: len(repr(ensayo.caso)))
    buenos = [otro for otro in ensayos if not any(otro is fallido for fallido in fallidos)]
    frase, delatado = ("", None) if nombres else en_comun(fallidos, buenos)
    por_nan = _por_nan(fallidos, miradas)
    try:
        otra_vez = repetir(ensayo, funcion)
    except RespuestaIncorrecta as error:
        # Donde no debe salir NaN, una división por cero tiene otra causa.
        sintomas = [s for s in error.diagnosticos if s != "denominador_cero"]
        por_nan = por_nan if sintomas == error.diagnosticos else _por_nan([ensayo], miradas)
        lineas, nombres = [error.mensaje], sintomas or list(filter(None, [delatado or por_nan]))
        return RespuestaIncorrecta("\n".join(filter(None, [*lineas, frase])), nombres)

    resultado = ensayo.resultado or otra_vez
    lineas = [resultado.descripcion, *_defectos(ensayo, miradas)]
    if resultado.valor is None and (resultado.impreso.strip() or not por_nan):
        nombres = [resultado.por_que_no_devuelve]
    elif abreviar(otra_vez.valor) != abreviar(resultado.valor):
        frase, nombres = "", ["depende_de_otras_llamadas"]
        lineas.append(f"Al repetir la llamada, ha dado {abreviar(otra_vez.valor)}.")
    elif not nombres and (causa := delatado or por_nan):
        nombres = [causa]
    elif not nombres and (sin_usar := _sin_usar(ensayo, resultado.sin_usar)):
        nombres = ["parametro_sin_usar"]
        lineas.append(f"No usas {enumerar(sin_usar, 'ni')}.")
    if not nombres and not frase:
        frase = _tendencia(fallidos, len(ensayos), miradas)
    return RespuestaIncorrecta("\n".join(filter(None, [*lineas, frase])), nombres)


def _defectos(ensayo: Ensayo, miradas: list[str]) -> list[str]:
    malas = [parte for parte in miradas if parte in ensayo.fallos]
    if faltan := [f'"{parte}"' for parte in malas if parte not in ensayo.dado]:
        if ensayo.referencia.es_diccionario:
            return [f"Le falta {enumerar(faltan)}; las mayúsculas y las tildes cuentan."]
        return [] if "" in malas else [que_partes(ensayo.esperado)]
    return [_defecto(parte, ensayo.dado[parte], ensayo.esperado[parte]) for parte in malas]


def _defecto(parte: str, dado: Any, esperado: Any) -> str:
    sujeto = f"El valor de {parte}" if parte else "El resultado"
    suyos, buenos = como_numeros(dado), como_numeros(esperado)
    if suyos is not None and buenos is not None and suyos.size == buenos.size == 1:
        return f"{sujeto} es {abreviar(dado)}, y debería ser {abreviar(esperado)}."
    return f"{sujeto} {defecto(dado, esperado, None)}. Esperaba {abreviar(esperado)}."


def _por_nan(fallidos: Sequence[Ensayo], miradas: list[str]) -> str | None:
    """El diagnóstico, si solo falla donde algo debería ser NaN."""

    def nan_en(partes: dict[str, Any]) -> set[str]:
        return {parte for parte, valor in partes.items() if coincide(valor, np.nan)}

    if not all(nan_en(ensayo.esperado) for ensayo in fallidos):
        return None
    malas = [(ensayo, set(miradas) & set(ensayo.fallos)) for ensayo in fallidos]
    if all(not ensayo.dado or partes <= nan_en(ensayo.esperado) for ensayo, partes in malas):
        return fallidos[0].referencia.si_falta_nan
    return "nan_de_mas" if all(partes <= nan_en(e.dado) for e, partes in malas) else None


def _sin_usar(ensayo: Ensayo, suyos: Sequence[str]) -> list[str]:
    referencia = ensayo.referencia
    necesarios = set(referencia.parametros) - {*parametros_sin_usar(referencia.correcta.__code__)}
    return [f"`{nombre}`" for nombre in suyos if nombre in necesarios]


def _tendencia(fallidos: Sequence[Ensayo], total: int, miradas: list[str]) -> str:
    frase = f"Falla en {len(fallidos)} de los {total} casos que he probado"
    malas = [parte for parte in miradas if any(parte in ensayo.fallos for ensayo in fallidos)]
    if len(malas) < len(miradas):
        frase += f", y solo en {enumerar(malas)}"
    signos: set[float] = set()
    for ensayo, parte in ((e, p) for e in fallidos for p in malas if p in e.fallos):
        dado, esperado = como_numeros(ensayo.dado.get(parte)), como_numeros(ensayo.esperado[parte])
        if dado is None or esperado is None or dado.size != esperado.size:
            return f"{frase}."
        signos.update(np.sign((dado.ravel() - esperado.ravel()).round(9)))
    sentido: dict[float, str] = {1: ": siempre se pasa", -1: ": siempre se queda corto"}
    signos.discard(0)
    return frase + (sentido.get(signos.pop(), "") if len(signos) == 1 < len(fallidos) else "") + "."
