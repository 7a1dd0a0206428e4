"""Dice qué tienen en común los casos en los que una respuesta falla."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, permutations
from math import comb
from numbers import Real
from typing import Any

import numpy as np

from helpers.pruebas.numeros import como_numeros, es_de_pandas
from helpers.pruebas.ocultas.ensayo import Ensayo
from helpers.pruebas.texto import abreviar

_CASUALIDAD = 0.002
# Fallar solo con estos rasgos ya es un diagnóstico.
_DELATAN = {"recibe una lista": "lista_en_vez_de_array", "recibe una columna": "broadcasting"}
_ETIQUETAS = ("y_true", "y_pred")
Casos = frozenset[int]


def en_comun(fallidos: Sequence[Ensayo], buenos: Sequence[Ensayo]) -> tuple[str, str | None]:
    """La frase, si no puede ser una casualidad, y el diagnóstico que le corresponda.

    Vale un rasgo, o dos juntos, de todos los casos que fallan y de pocos de los demás.
    """
    ensayos, malos = [*fallidos, *buenos], frozenset(range(len(fallidos)))
    con: dict[str, Casos] = {}
    for numero, ensayo in enumerate(ensayos):
        for rasgo in _rasgos(ensayo):
            con[rasgo] = con.get(rasgo, frozenset()) | {numero}
    sueltos = {rasgo: casos for rasgo, casos in con.items() if casos >= malos}
    # Lo que pasa en casi todos los casos no aclara nada.
    raros = [rasgo for rasgo, casos in sueltos.items() if len(casos) < 0.8 * len(ensayos)]
    parejas = {f"{a} y {b}": sueltos[a] & sueltos[b] for a, b in combinations(raros, 2)}
    seguros = [rasgo for rasgo, casos in con.items() if casos <= malos and " es " in rasgo]
    pares = combinations(sorted(seguros, key=lambda rasgo: -len(con[rasgo]))[:12], 2)
    alternativas = {f"{a} o {b}": malos for a, b in pares if con[a] | con[b] == malos}
    # Cuanto más rebuscada es una frase, menos casos buenos puede abarcar.
    for frases, holgura, exigencia in [
        (sueltos, 0, 1),
        (parejas, 0, 10),
        (sueltos, 1, 1),
        (dict(_cortes(ensayos, len(malos))), 0.25, 10),
        (alternativas, 0, 1e4),
        (sueltos, 3, 10),
    ]:
        for frase, casos in sorted(frases.items(), key=lambda par: len(par[1])):
            azar = comb(len(casos), len(malos)) / comb(len(ensayos), len(malos))
            if len(casos - malos) <= holgura * len(malos) and azar * exigencia < _CASUALIDAD:
                return f"En mis casos, solo falla cuando {frase}.", _DELATAN.get(frase)
    return "", None


def _rasgos(ensayo: Ensayo) -> Iterator[str]:
    """De los más reveladores a los que menos."""
    datos = _datos(ensayo)
    for dato in datos.values():
        if isinstance(dato, list):
            yield "recibe una lista"
        if getattr(dato, "shape", ())[1:] == (1,):
            yield "recibe una columna"
    numeros = {n: v for n, dato in datos.items() if (v := como_numeros(dato)) is not None}
    for (uno, varios), (otro, limite) in permutations(numeros.items(), 2):
        if varios.ndim > limite.ndim == 0 and (varios % 1).any() and not uno.startswith(_ETIQUETAS):
            distancia = abs(varios - limite).min()
            if distancia == 0:
                yield f"hay un empate entre `{uno}` y `{otro}`"
            elif distancia < 0.005:
                yield f"algún valor de `{uno}` roza `{otro}`"
    for nombre, dato in [*datos.items(), *_diccionarios(ensayo)]:
        yield from (f"`{nombre}` {rasgo}" for rasgo in _de_un_dato(dato))
    for parte, valor in ensayo.esperado.items():
        rasgos = _de_un_dato(valor) if isinstance(valor, Real) else []
        yield from (f"{_correcto(parte)} {rasgo}" for rasgo in rasgos)
    enteros = {n: v for n, v in (datos | ensayo.esperado).items() if n and _es_entero(v)}
    yield from (
        f"{a} es igual a {b}" for a, b in combinations(enteros, 2) if enteros[a] == enteros[b]
    )


def _cortes(ensayos: Sequence[Ensayo], fallidos: int) -> Iterator[tuple[str, Casos]]:
    """Cada cantidad, de su valor más bajo entre los fallos en adelante, y al revés."""
    medidas = [dict(_cantidades(ensayo)) for ensayo in ensayos]
    for nombre in (n for n in medidas[0] if all(n in suyas for suyas in medidas)):
        valores = np.array([suyas[nombre] for suyas in medidas], float)
        menor, mayor = valores[:fallidos].min(), valores[:fallidos].max()
        yield f"{nombre} es {menor:.3g} o más", frozenset(np.flatnonzero(~(valores < menor)))
        yield f"{nombre} es {mayor:.3g} o menos", frozenset(np.flatnonzero(~(valores > mayor)))


def _cantidades(ensayo: Ensayo) -> Iterator[tuple[str, Any]]:
    yield from (
        (f"el número de filas de `{n}`", len(d)) for n, d in ensayo.caso.items() if es_de_pandas(d)
    )
    for nombre, dato in _datos(ensayo).items():
        if isinstance(dato, Real):
            yield f"`{nombre}`", dato
        elif isinstance(dato, list | np.ndarray):
            yield f"la longitud de `{nombre}`", len(dato)
    yield from ((_correcto(p), v) for p, v in ensayo.esperado.items() if isinstance(v, Real))


def _correcto(parte: str) -> str:
    return f"el valor correcto de {parte}" if parte else "el resultado correcto"


def _es_entero(valor: Any) -> bool:
    return isinstance(valor, int | np.integer) and valor != 0


def _datos(ensayo: Ensayo) -> dict[str, Any]:
    return dict(par for nombre, dato in ensayo.caso.items() for par in _sueltos(nombre, dato))


def _diccionarios(ensayo: Ensayo) -> list[tuple[str, list[Any]]]:
    """Los valores de cada diccionario de números."""
    todos = ((n, list(d.values())) for n, d in ensayo.caso.items() if isinstance(d, Mapping))
    return [(n, valores) for n, valores in todos if all(isinstance(v, Real) for v in valores)]


def _sueltos(nombre: str, dato: Any) -> Iterator[tuple[str, Any]]:
    if hasattr(dato, "columns"):
        dato = {columna: valores.to_numpy() for columna, valores in dato.items()}
    if not isinstance(dato, Mapping | tuple):
        yield nombre, dato.to_numpy() if hasattr(dato, "iloc") else dato
        return
    for clave, parte in dato.items() if isinstance(dato, Mapping) else enumerate(dato):
        yield from _sueltos(f"{nombre}[{clave!r}]", parte)


def _de_un_dato(dato: Any) -> list[str]:
    rasgos: dict[str, Any] = {"es un texto": isinstance(dato, str)}
    if isinstance(dato, Real):
        valor = float(dato)
        rasgos = {f"es {abreviar(valor)}": valor in (0, 1) or np.isnan(valor)}
        rasgos["es negativo"] = valor < 0
    elif isinstance(dato, list | np.ndarray):
        filas = [abreviar(fila) for fila in dato[:120]]
        rasgos = {
            "está vacío": not filas,
            "tiene un solo elemento": len(filas) == 1,
            f"solo contiene el valor {''.join(filas[:1])}": len(set(filas)) == 1,
            "tiene todos sus valores iguales": len(set(filas)) == 1,
            "tiene algún NaN": "nan" in filas,
            "tiene textos": filas and isinstance(dato[0], str),
            "tiene booleanos": filas and isinstance(dato[0], bool | np.bool_),
            "tiene valores repetidos": len(set(filas)) < len(filas),
            "tiene más de dos valores distintos": len(set(filas)) > 2,
        }
        if (numeros := como_numeros(dato)) is not None and numeros.size:
            rasgos["tiene valores negativos"] = (numeros < 0).any()
            rasgos["no va de menor a mayor"] = (np.diff(numeros.ravel()) < 0).any()
            rasgos |= {f"tiene algún {n}": (numeros == n).any() for n in (0, 1)}
            if numeros.ndim == 2:
                rasgos["tiene una columna de ceros"] = not numeros.any(axis=0).all()
    return [rasgo for rasgo, lo_tiene in rasgos.items() if lo_tiene]
