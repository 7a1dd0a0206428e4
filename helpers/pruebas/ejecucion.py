"""Ejecuta una comprobación y da su veredicto."""

from collections.abc import Callable, Iterator
from types import CodeType

from helpers.pruebas import alumno, progreso
from helpers.pruebas.averias import AVERIAS, anotar_averia
from helpers.pruebas.fallos import Fallo, RespuestaIncorrecta, SinResolver, incorrecta
from helpers.pruebas.prueba import RELEVOS, Prueba
from helpers.pruebas.silencio import silencio

Cuerpo = Callable[[Prueba], None]


def comprobar(ejercicio: str, aspecto: str = "") -> Callable[[Cuerpo], None]:
    """Ejecuta en el acto la función que decora, pasándole una `Prueba`, y dice cómo ha ido."""
    titulo = f"{ejercicio} ({aspecto})" if aspecto else ejercicio

    def ejecutar(cuerpo: Cuerpo) -> None:
        AVERIAS.clear()
        resultado = _intentar(cuerpo)
        if isinstance(resultado, Fallo):
            resultado = _intentar_con_relevos(cuerpo, resultado)
        for averia in AVERIAS:
            print(f"⚠ Aviso para tu docente, sobre esta comprobación: {averia}")
        progreso.anotar(ejercicio, aspecto, resultado if isinstance(resultado, Fallo) else None)
        if isinstance(resultado, SinResolver):
            raise SinResolver(resultado.mensaje, titulo=f"○ {titulo}: sin resolver.") from None
        if isinstance(resultado, Fallo):
            aviso = f"✗ {titulo}: hay algo que corregir."
            raise RespuestaIncorrecta(resultado.mensaje, resultado.diagnosticos, aviso) from None
        if resultado.solo_anota:
            progreso.SIN_CORREGIR.add((ejercicio, aspecto))
            print(f"✎ {titulo}: respuesta anotada. Sabrás si es la correcta después de entregar.")
        else:
            print(f"✓ {titulo}: comprobación superada.")

    return ejecutar


def _intentar(cuerpo: Cuerpo) -> Prueba | Fallo:
    variables = cuerpo.__globals__
    prueba = Prueba({n: variables[n] for n in _nombres(cuerpo.__code__) if n in variables})
    try:
        with silencio():
            cuerpo(prueba)
    except Fallo as fallo:
        return fallo
    except NotImplementedError:
        return SinResolver("Sustituye la línea `raise NotImplementedError` por tu respuesta.")
    except NameError as error:
        return SinResolver(
            f"No encuentro `{error.name}`. Escribe tu respuesta, con ese nombre exacto, "
            "y ejecuta su celda y las anteriores."
        )
    except Exception as error:
        anotar_averia(f"{type(error).__name__}: {str(error)[:300]}")
        return incorrecta(
            "Esta comprobación no ha sabido examinar tu respuesta. Si es del tipo que pide el "
            "enunciado, el fallo no es tuyo: lo revisará tu docente."
        )
    return prueba


def _intentar_con_relevos(cuerpo: Cuerpo, fallo: Fallo) -> Prueba | Fallo:
    """Repite con las respuestas anteriores corregidas, para que un error no reste dos veces."""
    examinados = set(_nombres(cuerpo.__code__))
    relevos = {nombre: valor for nombre, valor in RELEVOS.items() if nombre not in examinados}
    if not relevos:
        return fallo
    with alumno.actual.con_relevos(cuerpo.__globals__, relevos):
        resultado = _intentar(cuerpo)
    if isinstance(resultado, RespuestaIncorrecta) and str(resultado) != str(fallo):
        aviso = "Lo he probado con una versión correcta de tus ejercicios anteriores."
        return RespuestaIncorrecta(f"{aviso}\n{resultado.mensaje}", resultado.diagnosticos)
    return resultado


def _nombres(codigo: CodeType) -> Iterator[str]:
    yield from codigo.co_names
    for constante in codigo.co_consts:
        if isinstance(constante, CodeType):
            yield from _nombres(constante)
