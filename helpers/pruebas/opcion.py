"""Examina la respuesta a una pregunta de elegir."""

from collections.abc import Mapping
from typing import Any

from helpers.diagnosticos import conocidos, de_este_cuaderno
from helpers.pruebas.fallos import SinResolver, incorrecta
from helpers.pruebas.texto import abreviar, enumerar, sin_tildes


class Opcion:
    def __init__(self, respuesta: Any, opciones: list[str]) -> None:
        lista = enumerar([f'"{opcion}"' for opcion in opciones], "o")
        texto = _limpiar(respuesta) if isinstance(respuesta, str) else None
        if respuesta is None or respuesta is ... or texto == "":
            raise SinResolver(f"Elige una opción: {lista}.")
        validas = {_limpiar(opcion): opcion for opcion in opciones}
        if texto not in validas:
            raise incorrecta(
                f"Has respondido {abreviar(respuesta)}.",
                f"La respuesta debe ser uno de estos textos, con sus comillas: {lista}.",
            )
        self.elegida = validas[texto]
        self.corregida = False

    def debe_ser(self, correcta: str, motivos: Mapping[str, str] | None = None) -> None:
        """`motivos` da, para cada opción incorrecta, un diagnóstico o una frase que la rebata."""
        self.corregida = True
        conocidos(
            motivo for motivo in (motivos or {}).values() if "_" in motivo and " " not in motivo
        )
        if self.elegida == correcta:
            return
        mensaje = f'Has elegido "{self.elegida}", que no es la opción correcta.'
        motivo = (motivos or {}).get(self.elegida, "")
        if motivo in de_este_cuaderno():
            raise incorrecta(mensaje, diagnostico=motivo)
        raise incorrecta(mensaje, motivo)


def _limpiar(texto: str) -> str:
    return sin_tildes(texto).strip(" .()")
