"""Examina una lista de nombres, estén en el orden que estén."""

from collections.abc import Mapping, Sequence

import numpy as np

from helpers.pruebas.resultado import Resultado


class Nombres:
    def __init__(self, resultado: Resultado) -> None:
        valor = resultado.valor
        resultado.exigir(
            (isinstance(valor, list | tuple | set) or np.ndim(valor) == 1)
            and all(isinstance(nombre, str) for nombre in valor),
            "Esperaba una lista de nombres, aunque tenga uno solo o ninguno.",
        )
        self._resultado = resultado
        self._nombres = sorted(map(str, valor))

    def deben_ser(
        self, esperados: Sequence[str], errores: Mapping[str, Sequence[str]] | None = None
    ) -> None:
        previstos = (
            error for error, otros in (errores or {}).items() if self._nombres == sorted(otros)
        )
        self._resultado.exigir(
            self._nombres == sorted(esperados),
            f"Esperaba {list(esperados)}.",
            next(previstos, None),
        )
