"""Cuenta por qué falla una respuesta: el caso más sencillo, y lo que se sabe de la causa."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from helpers.pruebas.fallos import RespuestaIncorrecta
from helpers.pruebas.linea import Exigencia, Rastro
from helpers.pruebas.llamada import parametros_sin_usar
from helpers.pruebas.numeros import coincide, como_numeros, sin_etiquetas
from helpers.pruebas.ocultas.causas import causa_de
from helpers.pruebas.ocultas.ensayo import Ensayo, es_constante, repetir
from helpers.pruebas.ocultas.referencia import Funcion
from helpers.pruebas.resultado import Resultado, defecto, que_no_usa, que_partes
from helpers.pruebas.texto import abreviar, enumerar

_BASTANTES = 4  # Casos.


def suspenso(
    funcion: Funcion,
    ensayos: Sequence[Ensayo],
    fallidos: Sequence[Ensayo],
    miradas: list[str],
    nombres: list[str],
) -> RespuestaIncorrecta:
    """`nombres` son los malentendidos que se sabe que lo explican."""
    fallidos = sorted(fallidos, key=lambda ensayo: _dificultad(ensayo, miradas))
    frase, delatado = ("", None) if nombres else causa_de(funcion, fallidos, miradas)
    fallo = _contar(funcion, ensayos, fallidos, miradas, nombres, frase, delatado)
    es_de_nan = _por_nan(fallidos, miradas) == fallidos[0].referencia.si_falta_nan is not None
    if not (nombres or delatado or es_de_nan):
        fallo.rastro = _rastro(funcion, ensayos, fallidos, miradas)
    return fallo


def _rastro(
    funcion: Funcion, ensayos: Sequence[Ensayo], fallidos: Sequence[Ensayo], miradas: list[str]
) -> Rastro:
    """Un retoque debe arreglar lo que aquí se mira, sin estropear nada que ya estuviera bien."""

    def exigencia(ensayo: Ensayo) -> Exigencia:
        def admite(valor: Any) -> bool:
            con_valor = Ensayo(ensayo.referencia, ensayo.caso, Resultado(valor, ""))
            con_valor.esperado = ensayo.esperado
            return set(con_valor.fallos) <= permitidos

        sin_perdonar = Ensayo(ensayo.referencia, ensayo.caso, ensayo.resultado).fallos
        exigidos = set(miradas) & set(ensayo.fallos) if id(ensayo) in son_fallidos else set()
        permitidos = set(sin_perdonar) - exigidos
        return Exigencia(tuple(ensayo.caso.values()), {}, admite)

    son_fallidos = set(map(id, fallidos))
    buenos = [ensayo for ensayo in ensayos if id(ensayo) not in son_fallidos and ensayo.resultado]
    primeros = [fallidos[0], fallidos[len(fallidos) // 2]]
    exigencias = list(map(exigencia, [*primeros, *fallidos[1:], *buenos]))
    return Rastro(funcion, exigencias, len(ensayos) >= _BASTANTES, ensayos[0].referencia.leer)


def _contar(
    funcion: Funcion,
    ensayos: Sequence[Ensayo],
    fallidos: Sequence[Ensayo],
    miradas: list[str],
    nombres: list[str],
    frase: str,
    delatado: str | None,
) -> RespuestaIncorrecta:
    ensayo = fallidos[0]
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
        lineas.append(que_no_usa(sin_usar))
    elif not nombres and len(fallidos) > 2 and _da_siempre_lo_mismo(ensayos, miradas):
        frase, nombres = "Da lo mismo, reciba lo que reciba.", ["parametro_sin_usar"]
    if not nombres:
        lineas.append(_tendencia(fallidos, len(ensayos), miradas))
    return RespuestaIncorrecta("\n".join(filter(None, [*lineas, frase])), nombres)


def _dificultad(ensayo: Ensayo, miradas: list[str]) -> tuple[bool, int]:
    """Un error se entiende peor que un resultado, salvo donde debía salir NaN."""
    return not ensayo.resultado and not _por_nan([ensayo], miradas), len(repr(ensayo.caso))


def _defectos(ensayo: Ensayo, miradas: list[str]) -> list[str]:
    malas = [parte for parte in miradas if parte in ensayo.fallos]
    if faltan := [f'"{parte}"' for parte in malas if parte not in ensayo.dado]:
        if ensayo.referencia.leer and ensayo.dado:
            return [f"No veo {enumerar(faltan)}."]
        if ensayo.referencia.es_diccionario:
            return [f"Le falta {enumerar(faltan)}; las mayúsculas y las tildes cuentan."]
        return [] if "" in malas else [que_partes(ensayo.esperado)]
    return [_defecto(parte, ensayo.dado[parte], ensayo.esperado[parte]) for parte in malas]


def _defecto(parte: str, dado: Any, esperado: Any) -> str:
    sujeto = f"El valor de {parte}" if parte else "El resultado"
    suyos, buenos = como_numeros(dado), sin_etiquetas(esperado)
    if suyos is not None and buenos is not None and suyos.size == buenos.size == 1:
        if suyos.ndim < buenos.ndim:
            return f"{sujeto} es un número suelto, y debería ser un array de un elemento."
        return f"{sujeto} es {suyos.item():.10g}, y debería ser {buenos.item():.10g}."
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


def _da_siempre_lo_mismo(ensayos: Sequence[Ensayo], miradas: list[str]) -> bool:
    son_numeros = all(como_numeros(ensayos[0].dado.get(parte)) is not None for parte in miradas)
    return son_numeros and es_constante(ensayos, miradas)


def _sin_usar(ensayo: Ensayo, suyos: Sequence[str]) -> list[str]:
    referencia = ensayo.referencia
    necesarios = set(referencia.parametros) - {*parametros_sin_usar(referencia.correcta.__code__)}
    return [nombre for nombre in suyos if nombre in necesarios]


def _tendencia(fallidos: Sequence[Ensayo], total: int, miradas: list[str]) -> str:
    """En qué partes falla, y en qué se parecen sus errores."""
    frase = f"Falla en {len(fallidos)} de los {total} casos que he probado"
    if total == 1:
        return ""
    malas = [parte for parte in miradas if any(parte in ensayo.fallos for ensayo in fallidos)]
    frase += f", y solo en {enumerar(malas)}." if len(malas) < len(miradas) else "."
    parejas = [
        (como_numeros(ensayo.dado.get(parte)), sin_etiquetas(ensayo.esperado[parte]))
        for ensayo in fallidos
        for parte in malas
        if parte in ensayo.fallos
    ]
    if any(a is None or b is None or a.size != b.size for a, b in parejas):
        return frase
    dado, bueno = (np.concatenate([np.ravel(par[lado]) for par in parejas]) for lado in (0, 1))  # type: ignore[arg-type]
    dado, bueno = np.array([dado, bueno])[:, ~np.isclose(dado, bueno, 1e-9, 0, equal_nan=True)]
    if not len(dado):
        return frase
    patrones = {
        "Cuando falla, da NaN donde sí hay un valor.": np.isnan(dado).all(),
        "Cuando falla, solo se equivoca en el signo.": np.allclose(dado, -bueno),
        "Cuando falla, es por muy poco.": (
            np.allclose(dado, bueno, 0.01, 1e-3) and (bueno % 1).any()
        ),
        f"Cuando falla, siempre da {abreviar(dado[0])}.": len(dado) > 2 and not np.ptp(dado),
        f"Siempre da lo correcto multiplicado por {dado[0] / bueno[0]:.4g}.": (
            len(set(bueno)) > 2 and np.allclose(dado / bueno, dado[0] / bueno[0])
        ),
        "Cuando falla, siempre se pasa.": len(dado) > 4 and (dado > bueno).all(),
        "Cuando falla, siempre se queda corto.": len(dado) > 4 and (dado < bueno).all(),
    }
    patron = next((patron for patron, se_da in patrones.items() if se_da), None)
    return f"{frase} {patron}" if patron else frase
