"""Examina un diccionario de resultados, clave a clave."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from helpers.pruebas.resultado import Resultado
from helpers.pruebas.texto import abreviar, enumerar


class Ficha:
    def __init__(self, resultado: Resultado) -> None:
        resultado.exigir(hasattr(resultado.valor, "keys"), "Esperaba un diccionario.")
        self._resultado = resultado

    def debe_tener(self, errores: Mapping[str, Any] | None = None, **esperados: float) -> None:
        """Solo mira esas claves. En `errores` van, por diagnóstico, los valores que tendrían."""
        ficha = self._resultado.valor
        faltan = [f'"{clave}"' for clave in esperados if clave not in ficha]
        if faltan:
            claves = f"Devuelve un diccionario con las claves {abreviar(list(ficha.keys()))}."
            replace(self._resultado, descripcion=f"{self._resultado.llamada}\n{claves}").exigir(
                False, f"Le falta {enumerar(faltan)}; las mayúsculas y las tildes cuentan."
            )
        muestra = ", ".join(f"{clave}={abreviar(ficha[clave])}" for clave in esperados)
        replace(
            self._resultado,
            valor=[ficha[clave] for clave in esperados],
            llamada="",  # No hay un `return` cuyo orden mirar.
            descripcion=f"{self._resultado.llamada}\nEn el diccionario que devuelve, {muestra}.",
        ).debe_ser(esperados, errores)
