"""Examina una tabla de pandas por los datos de sus columnas."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from helpers.pruebas.fallos import incorrecta
from helpers.pruebas.resultado import Resultado
from helpers.pruebas.texto import abreviar, sin_tildes


class Tabla:
    def __init__(self, resultado: Resultado) -> None:
        resultado.exigir(isinstance(resultado.valor, pd.DataFrame), "Esperaba un `DataFrame`.")
        self._llamada = resultado.llamada
        # Una columna puesta como índice sigue a la vista.
        columnas = [*resultado.valor.index.to_frame().items(), *resultado.valor.items()]
        self.columnas = {sin_tildes(str(nombre)): list(datos) for nombre, datos in columnas}

    def columna(self, nombre: str) -> Resultado:
        if nombre not in self.columnas:
            raise incorrecta(self._llamada, f"A la tabla le falta la columna «{nombre}».")
        valores = self.columnas[nombre]
        return Resultado(valores, f"{self._llamada}\nLa columna «{nombre}» es {abreviar(valores)}.")

    def debe_decir(
        self, nombre: str, textos: Sequence[str], errores: Mapping[str, Any] | None = None
    ) -> None:
        """Compara una columna de textos, sin distinguir mayúsculas."""
        columna = self.columna(nombre)
        dice = _en_minusculas(columna.valor)
        previstos = (
            error for error, otros in (errores or {}).items() if dice == _en_minusculas(otros)
        )
        columna.exigir(
            dice == _en_minusculas(textos),
            f"Esperaba {abreviar(list(textos))}.",
            next(previstos, None),
        )


def _en_minusculas(textos: Sequence[Any]) -> list[str]:
    return [str(texto).strip().lower() for texto in textos]
