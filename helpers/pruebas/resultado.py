"""Examina un valor y dice qué le pasa, por este orden: falta, tipo, forma, valor."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Any

import numpy as np

from helpers.pruebas.fallos import incorrecta
from helpers.pruebas.numeros import Numeros, cercanos, coincide, como_numeros
from helpers.pruebas.texto import enumerar

# Qué recuento acaba en el sitio de TP, TN, FP y FN con cada malentendido.
_RECUENTOS = ("TP", "TN", "FP", "FN")
_CONFUSIONES = {
    "fp_fn_intercambiados": ("TP", "TN", "FN", "FP"),
    "tp_tn_intercambiados": ("TN", "TP", "FP", "FN"),
    "clase_positiva_invertida": ("TN", "TP", "FN", "FP"),
    "orden_de_sklearn": ("TN", "FP", "FN", "TP"),
}


@dataclass(frozen=True)
class Resultado:
    valor: Any
    descripcion: str
    llamada: str = ""
    impreso: str = ""
    sin_usar: Sequence[str] = ()
    # Repite la llamada con arrays en lugar de listas.
    con_arrays: Callable[[], Any] | None = None

    def debe_ser(
        self,
        esperado: Any,
        errores: Mapping[str, Any] | None = None,
        tolerancia: float | None = None,
    ) -> None:
        """`esperado` es un número, un array o un diccionario con varios resultados, en su orden.

        En el diccionario, `...` marca los resultados que se dejan para otra comprobación.
        `errores` da, para cada diagnóstico, lo que saldría con ese malentendido. Si son varios
        los valores posibles, el nombre se repite con un sufijo: "denominador:2".
        """
        if isinstance(esperado, Mapping) and any(parte is ... for parte in esperado.values()):
            self.exigir(_tiene_partes(self.valor, esperado), _que_partes(esperado))
            elegidos = {nombre: parte for nombre, parte in esperado.items() if parte is not ...}
            partes = dict(zip(esperado, self.valor, strict=True))
            recorte = replace(self, valor=[partes[nombre] for nombre in elegidos], con_arrays=None)
            recorte.debe_ser(elegidos, errores, tolerancia)
            return
        if coincide(self.valor, esperado, tolerancia):
            return
        previsto = (
            nombre.partition(":")[0]
            for nombre, erroneo in (errores or {}).items()
            if coincide(self.valor, erroneo, tolerancia)
        )
        self.exigir(
            False,
            _que_falla(self.valor, esperado, tolerancia),
            next(previsto, None) or self._diagnostico_general(esperado),
        )

    def exigir(self, condicion: Any, mensaje: str, diagnostico: str | None = None) -> None:
        """Como `Prueba.exigir`, pero el mensaje empieza por la llamada y lo que ha devuelto."""
        if condicion:
            return
        if self.llamada and self.valor is None:
            diagnostico = "print_en_vez_de_return" if self.impreso.strip() else "falta_return"
        if diagnostico == "parametro_sin_usar":
            mensaje += f"\nNo usas {enumerar([f'`{nombre}`' for nombre in self.sin_usar], 'ni')}."
        impreso = f"Ha impreso: {self.impreso.strip()[:600]}" if self.impreso.strip() else ""
        raise incorrecta(self.descripcion, impreso, mensaje, diagnostico=diagnostico)

    def _diagnostico_general(self, esperado: Any) -> str | None:
        if self.con_arrays and coincide(self.con_arrays(), esperado):
            return "lista_en_vez_de_array"
        return self._error_conocido(esperado) or ("parametro_sin_usar" if self.sin_usar else None)

    def _error_conocido(self, esperado: Any) -> str | None:
        if isinstance(esperado, Mapping):
            if tuple(esperado) == _RECUENTOS:
                for nombre, orden in _CONFUSIONES.items():
                    if coincide(self.valor, [esperado[recuento] for recuento in orden]):
                        return nombre
            esperado = list(esperado.values())
            if len(esperado) <= 6 and any(coincide(self.valor, p) for p in permutations(esperado)):
                return "orden_de_resultados"
        dado, correcto = como_numeros(self.valor), como_numeros(esperado)
        if dado is None or correcto is None or dado.size != correcto.size:
            return None
        return _error_de_escritura(dado.ravel(), correcto.ravel())


def _error_de_escritura(dado: Numeros, correcto: Numeros) -> str | None:
    distintos = ~cercanos(dado, correcto, None)
    dado, correcto = dado[distintos], correcto[distintos]
    if not distintos.any():
        return None
    if np.isnan(correcto).all():
        return "denominador_cero"
    if (abs(correcto) <= 1).all() and coincide(dado, 100 * correcto):
        return "porcentaje"
    if any(coincide(dado, correcto.round(cifras)) for cifras in range(1, 6)) and dado.any():
        return "redondeo"
    return None


def _tiene_partes(valor: Any, esperado: Mapping[str, Any]) -> bool:
    return (isinstance(valor, list | tuple) or np.ndim(valor) > 0) and len(valor) == len(esperado)


def _que_partes(esperado: Mapping[str, Any]) -> str:
    return f"Esperaba una tupla de {len(esperado)} valores: {enumerar(list(esperado))}."


def _que_falla(valor: Any, esperado: Any, tolerancia: float | None) -> str:
    if not isinstance(esperado, Mapping):
        return f"El resultado {_defecto(valor, esperado, tolerancia)}."
    if not _tiene_partes(valor, esperado):
        return _que_partes(esperado)
    return "\n".join(
        f"El valor de {nombre} {_defecto(parte, esperado[nombre], tolerancia)}."
        for nombre, parte in zip(esperado, valor, strict=True)
        if not coincide(parte, esperado[nombre], tolerancia)
    )


def _defecto(valor: Any, esperado: Any, tolerancia: float | None) -> str:
    dado, correcto = como_numeros(valor), como_numeros(esperado)
    if correcto is None:
        return "no es el esperado"
    pedido = "un número" if correcto.ndim == 0 else f"un array de números de forma {correcto.shape}"
    if dado is None:
        tipo = "None" if valor is None else f"de tipo {type(valor).__name__}"
        return f"es {tipo}, y debería ser {pedido}"
    if dado.squeeze().shape != correcto.squeeze().shape:
        forma = "es un solo número" if dado.ndim == 0 else f"tiene forma {dado.shape}"
        return f"{forma}, y debería ser {pedido}"
    if correcto.size > 1:
        sitios = np.flatnonzero(~cercanos(dado.ravel(), correcto.ravel(), tolerancia))
        if len(sitios) == correcto.size:
            return f"difiere de lo esperado en sus {correcto.size} valores"
        return (
            f"falla en {len(sitios)} de sus {correcto.size} valores "
            f"(el primero, en la posición {sitios[0]})"
        )
    if np.isnan(correcto).all():
        return "debería ser NaN"
    if np.isnan(dado).all():
        return "es NaN, y aquí sí se puede calcular"
    return f"es {'mayor' if dado.item() > correcto.item() else 'menor'} de lo esperado"
