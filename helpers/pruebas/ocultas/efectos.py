"""Lo que una función no debe hacer, además de dar su resultado: tocar sus datos, o recordar."""

import copy
from typing import Any

from helpers.pruebas.alumno import observador
from helpers.pruebas.fallos import Fallo, incorrecta
from helpers.pruebas.llamada import contenido, exigir_que_no_modifique
from helpers.pruebas.ocultas.referencia import Caso, Funcion, Referencia
from helpers.pruebas.texto import abreviar


def exigir_que_no_deje_huella(referencia: Referencia, funcion: Funcion) -> None:
    """No se le exige lo que tampoco cumple la versión correcta."""
    casos = referencia.casos
    muestra = [_args(caso) for caso in casos[:2] + casos[len(casos) // 2 :][:2]]
    if not all(_son_datos(args) for args in muestra):
        return
    for args in muestra:
        _como_la_correcta(exigir_que_no_modifique, referencia, funcion, args)
    _como_la_correcta(_exigir_que_no_comparta, referencia, funcion, muestra)


def _como_la_correcta(exigir: Any, referencia: Referencia, funcion: Funcion, datos: Any) -> None:
    try:
        exigir(funcion, datos)
    except Fallo:
        try:
            exigir.__wrapped__(referencia.correcta, datos)
        except Fallo:
            return
        referencia.deja_huella = True
        raise


def _args(caso: Caso) -> tuple[Any, ...]:
    return tuple(caso.values())


def _son_datos(args: tuple[Any, ...]) -> bool:
    """Un modelo o un generador de azar cambian con solo usarlos."""
    return not any(hasattr(arg, "fit") or hasattr(arg, "random") or callable(arg) for arg in args)


@observador
def _exigir_que_no_comparta(funcion: Funcion, llamadas: list[tuple[Any, ...]]) -> None:
    try:
        primero = funcion(*copy.deepcopy(llamadas[0]))
        antes, escrito = contenido(primero), abreviar(primero)
        for args in llamadas[1:]:
            funcion(*copy.deepcopy(args))
    except Exception:  # Un error ya lo cuenta la comparación.
        return
    if contenido(primero) != antes:
        raise incorrecta(
            f"Una llamada ha devuelto {escrito}.",
            f"Tras llamarla con otros datos, aquel resultado ha pasado a ser {abreviar(primero)}.",
            diagnostico="depende_de_otras_llamadas",
        )
