"""Dice qué tienen en común los casos en los que una respuesta falla, o en los que acierta."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from numbers import Real
from typing import Any

import numpy as np

from helpers.examen.ensayo import Ensayo
from helpers.pruebas.numeros import como_numeros
from helpers.pruebas.texto import abreviar

_CASUALIDAD = 0.005
# Fallar solo con estos rasgos ya es un diagnóstico.
_DELATAN = {"una lista": "lista_en_vez_de_array", "una columna": "broadcasting"}


def en_comun(fallidos: Sequence[Ensayo], buenos: Sequence[Ensayo]) -> tuple[str, str | None]:
    """La frase, si no puede ser una casualidad, y el diagnóstico que le corresponda."""
    malos, sanos = ([dict.fromkeys(_rasgos(e)) for e in grupo] for grupo in (fallidos, buenos))
    hallazgos = []
    for verbo, unos, otros in [("falla", malos, sanos), ("acierta", sanos, malos)]:
        for rasgo in unos[0] if unos else ():
            otros_con_el = sum(rasgo in rasgos for rasgos in otros)
            azar = ((len(unos) + otros_con_el) / (len(unos) + len(otros))) ** len(unos)
            es_de_todos = all(rasgo in rasgos for rasgos in unos)
            if es_de_todos and otros_con_el <= len(unos) and azar < _CASUALIDAD:
                hallazgos.append((verbo != "falla", otros_con_el, verbo, rasgo))
    if not hallazgos:
        return "", None
    *_, verbo, rasgo = min(hallazgos, key=lambda hallazgo: hallazgo[:2])
    delata = (nombre for final, nombre in _DELATAN.items() if rasgo.endswith(final))
    return f"Solo {verbo} cuando {rasgo}.", next(delata, None) if verbo == "falla" else None


def _rasgos(ensayo: Ensayo) -> Iterator[str]:
    """De los más reveladores a los que menos."""
    datos = dict(par for nombre, dato in ensayo.caso.items() for par in _sueltos(nombre, dato))
    numeros = {n: v for n, dato in datos.items() if (v := como_numeros(dato)) is not None}
    for dato in datos.values():
        yield from ["recibe una lista"] * isinstance(dato, list)
        yield from ["recibe una columna"] * (getattr(dato, "shape", ())[1:] == (1,))
    for (uno, varios), (otro, limite) in permutations(numeros.items(), 2):
        es_entero = np.asarray(datos[uno]).dtype.kind != "f"
        if varios.size and varios.ndim > limite.ndim == 0 and not es_entero:
            distancia = abs(varios - limite).min()
            yield from [f"hay un empate entre `{uno}` y `{otro}`"] * bool(distancia == 0)
            yield from [f"algún valor de `{uno}` roza `{otro}`"] * bool(0 < distancia < 0.005)
    for nombre, dato in datos.items():
        yield from (f"`{nombre}` {rasgo}" for rasgo in _de_un_dato(dato))
    for parte, valor in ensayo.esperado.items():
        if isinstance(valor, Real) and (valor in (0, 1) or np.isnan(float(valor))):
            yield f"{parte or 'el resultado'} debería valer {abreviar(valor)}"
    for (uno, mayor), (otro, menor) in permutations(numeros.items(), 2):
        if mayor.ndim == menor.ndim == 0 and mayor >= menor:
            yield f"`{uno}` es {'igual' if mayor == menor else 'mayor'} que `{otro}`"


def _sueltos(nombre: str, dato: Any) -> Iterator[tuple[str, Any]]:
    if hasattr(dato, "columns"):
        dato = {columna: valores.to_numpy() for columna, valores in dato.items()}
    if not isinstance(dato, Mapping | tuple):
        yield nombre, dato
        return
    for clave, parte in dato.items() if isinstance(dato, Mapping) else enumerate(dato):
        yield from _sueltos(f"{nombre}[{clave!r}]", parte)


def _de_un_dato(dato: Any) -> list[str]:
    rasgos: dict[str, Any] = {"es un texto": isinstance(dato, str)}
    if isinstance(dato, Real):
        valor = float(dato)
        rasgos = {f"vale {valor:g}": valor in (0, 0.5, 1) or np.isnan(valor)}
        rasgos |= {"es menor que 0.01": valor < 0.01, "pasa de 100": valor > 100}
        rasgos |= {"es menor que 0.5": valor < 0.5, "pasa de 0.5": valor > 0.5}
    elif isinstance(dato, list | np.ndarray):
        filas = [abreviar(fila) for fila in dato[:300]]
        numeros = como_numeros(dato)
        rasgos = {
            "está vacío": not filas,
            "tiene un solo elemento": len(filas) == 1,
            "tiene todos sus valores iguales": len(set(filas)) == 1,
            "tiene algún NaN": "nan" in filas,
            "tiene textos": filas and isinstance(dato[0], str),
            "tiene booleanos": filas and isinstance(dato[0], bool | np.bool_),
            "tiene valores repetidos": len(set(filas)) < len(filas),
            "tiene más de dos valores distintos": len(set(filas)) > 2,
            "tiene más de 100 elementos": len(filas) > 100,
        }
        if numeros is not None and numeros.size:
            rasgos["tiene valores negativos"] = (numeros < 0).any()
            rasgos["no va de menor a mayor"] = (np.diff(numeros.ravel()) < 0).any()
            rasgos["tiene algún 0"] = (numeros == 0).any()
    return [rasgo for rasgo, lo_tiene in rasgos.items() if lo_tiene]
