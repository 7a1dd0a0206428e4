"""Sigue las celdas que ejecuta el alumno, para saber qué nombres se han quedado sin definir."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from traceback import walk_tb
from typing import Any

from helpers.pruebas import progreso
from helpers.tutor import tarjeta
from helpers.tutor.errores import en_espanol

_NOMBRES = r"(\(?\w+(?:[ )]*,[ (]*\w+)*\)?)"
_DEFINE = re.compile(rf"(?:def|class)\s+(\w+)|{_NOMBRES}\s*=(?!=)|for {_NOMBRES} in ")


@dataclass(frozen=True)
class Tropiezo:
    """Por qué una celda no llegó a definir un nombre."""

    causa: str
    espera_a: str = ""  # El ejercicio sin resolver, si es por eso.


TROPIEZOS: dict[str, Tropiezo] = {}
EJERCICIOS: dict[str, str] = {}  # El que pide cada nombre.
_CELDAS: dict[str, str] = {}  # La última que ha dado cada respuesta.
_CON_TITULO: set[str] = set()  # Los nombres que ha definido una celda «# Respuesta».


def vigilar(shell: Any) -> None:
    shell.events.register("post_run_cell", _tras_una_celda)
    shell.set_custom_exc((NameError, NotImplementedError), _mostrar_error)


def tropiezo_de(nombres: Iterable[str]) -> Tropiezo | None:
    """El de una respuesta que se ha intentado, y cuya celda ha fallado."""
    tropiezos = (TROPIEZOS[nombre] for nombre in nombres if nombre in TROPIEZOS)
    return next((tropiezo for tropiezo in tropiezos if tropiezo.causa), None)


def _tras_una_celda(resultado: Any) -> None:
    codigo = resultado.info.raw_cell
    error = resultado.error_before_exec or resultado.error_in_exec
    lineas = codigo.lstrip("\n").splitlines()
    nombres = {
        nombre: numero
        for numero, linea in enumerate(lineas, 1)
        if (encaje := _DEFINE.match(linea))
        for nombre in re.findall(r"\w+", "".join(filter(None, encaje.groups())))
    }
    if titulo := re.search(r"^# Respuesta (\S+)", codigo, re.MULTILINE):
        EJERCICIOS.update(dict.fromkeys(nombres, titulo[1]))
    # Sin ese título puede ser la lección, que reutiliza sus variables, o un borrador.
    funciones = set(re.findall(r"^(?:def|class)\s+([^\W_]\w*)", codigo, re.MULTILINE))
    respondidos = set(nombres) if titulo else funciones
    progreso.caducar({nombre for nombre in respondidos if _CELDAS.get(nombre) != codigo})
    _CELDAS.update(dict.fromkeys(respondidos, codigo))
    if titulo:
        _CON_TITULO.update(nombres)
    else:
        nombres = {n: donde for n, donde in nombres.items() if not (error and n in _CON_TITULO)}
    for nombre in nombres:
        TROPIEZOS.pop(nombre, None)
    if not error or hasattr(error, "diagnosticos"):  # Una comprobación ya se ha explicado.
        return
    numero = getattr(error, "lineno", None) or next((n for _, n in _pasos(error)), 1)
    escrito = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
    espera, pista = _ejercicio_pendiente(error), en_espanol(escrito)
    linea = "".join(lineas[numero - 1 : numero]).strip()
    causa = f"Su celda se ha detenido en la línea {numero}:\n    {linea}\n{escrito[:200]}\n{pista}"
    es_plantilla = isinstance(error, NotImplementedError) and not espera
    tropiezo = Tropiezo("" if es_plantilla else causa.strip(), espera)
    desde = 0 if resultado.error_before_exec else numero
    TROPIEZOS.update({nombre: tropiezo for nombre, donde in nombres.items() if donde >= desde})
    if pista and not espera and tarjeta.hay_alguien_mirando():
        tarjeta.mostrar(f"! Línea {numero}", pista)


def _mostrar_error(shell: Any, tipo: Any, error: Any, traza: Any, tb_offset: Any = None) -> None:
    """Lo que solo espera a un ejercicio no necesita una traza."""
    ejercicio = _ejercicio_pendiente(error)
    es_plantilla = str(error).startswith("Sustituye")
    if not (ejercicio or es_plantilla) or not tarjeta.hay_alguien_mirando():
        shell.showtraceback((tipo, error, traza), tb_offset=tb_offset)
    elif ejercicio:
        tarjeta.mostrar(
            f"○ Esta celda espera al ejercicio {ejercicio}.",
            "Resuélvelo y ejecuta otra vez las celdas desde allí.",
        )
    else:
        tarjeta.mostrar(
            "○ Aquí va tu respuesta.", "Sustituye la línea `raise NotImplementedError`."
        )


def _ejercicio_pendiente(error: BaseException) -> str:
    if isinstance(error, NotImplementedError):
        funciones = (marco.f_code.co_qualname.partition(".")[0] for marco, _ in _pasos(error))
        return next((EJERCICIOS[f] for f in reversed([*funciones]) if f in EJERCICIOS), "")
    nombre = getattr(error, "name", None) if isinstance(error, NameError) else None
    return EJERCICIOS.get(nombre or "") or TROPIEZOS.get(nombre or "", Tropiezo("")).espera_a


def _pasos(error: BaseException) -> list[tuple[Any, int]]:
    """Los de la traza que están en el cuaderno."""
    pasos = walk_tb(error.__traceback__)
    return [paso for paso in pasos if paso[0].f_globals.get("__name__") == "__main__"]
