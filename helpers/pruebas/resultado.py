"""Examina un valor y dice qué le pasa, por este orden: falta, tipo, forma, valor."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np

from helpers.diagnosticos import conocidos
from helpers.pruebas import linea
from helpers.pruebas.fallos import RespuestaIncorrecta, incorrecta
from helpers.pruebas.numeros import (
    Numeros,
    cercanos,
    coincide,
    como_numeros,
    diferencia_de_tablas,
    es_de_pandas,
)
from helpers.pruebas.texto import enumerar

# Qué recuento acaba en el sitio de TP, TN, FP y FN con cada malentendido.
RECUENTOS = ("TP", "TN", "FP", "FN")
CONFUSIONES = {
    "fp_fn_intercambiados": ("TP", "TN", "FN", "FP"),
    "tp_tn_intercambiados": ("TN", "TP", "FP", "FN"),
    "clase_positiva_invertida": ("TN", "TP", "FN", "FP"),
    "orden_de_sklearn": ("TN", "FP", "FN", "TP"),
}
_SIN_CAUSA = {"parametro_sin_usar"}  # Es cierto, pero puede no ser la causa.


@dataclass(frozen=True)
class Resultado:
    valor: Any
    descripcion: str
    llamada: str = ""
    impreso: str = ""
    sin_usar: Sequence[str] = ()
    # Repite la llamada con arrays en lugar de listas.
    con_arrays: Callable[[], Any] | None = None
    origen: tuple[Any, tuple[Any, ...], dict[str, Any]] | None = None  # La llamada que lo dio.

    @property
    def por_que_no_devuelve(self) -> str:
        return "print_en_vez_de_return" if self.impreso.strip() else "falta_return"

    def es(self, esperado: Any, tolerancia: float | None = None) -> bool:
        """Compara como `debe_ser`, pero sin suspender."""
        return coincide(self.valor, esperado, tolerancia)

    def debe_ser(
        self,
        esperado: Any = ...,
        errores: Mapping[str, Any] | None = None,
        tolerancia: float | None = None,
    ) -> None:
        """`esperado` es un número, un texto, un array, un conjunto, una `Series` o un `DataFrame`.

        Un diccionario nombra los valores de una tupla, con `...` en los que aquí no se miran.
        `errores` da, para cada diagnóstico, lo que saldría con ese malentendido. Si son varios
        los valores posibles, el nombre se repite con un sufijo: "denominador:2".
        Si se deja en blanco, al publicar se escribe lo que da la solución.
        """
        if esperado is ...:
            en_blanco(self)
            return
        conocidos(nombre.partition(":")[0] for nombre in errores or {})
        try:
            self._debe_ser(esperado, errores, tolerancia)
        except RespuestaIncorrecta as fallo:
            if self.origen and set(fallo.diagnosticos) <= _SIN_CAUSA:
                funcion, args, kwargs = self.origen
                admite = partial(_admite, esperado, tolerancia)
                fallo.rastro = linea.Rastro(funcion, [linea.Exigencia(args, kwargs, admite)])
            raise
        linea.EXIGIDO[:] = [*linea.EXIGIDO[-20:], esperado]

    def _debe_ser(
        self, esperado: Any, errores: Mapping[str, Any] | None, tolerancia: float | None
    ) -> None:
        if isinstance(esperado, Mapping) and any(parte is ... for parte in esperado.values()):
            self.exigir(tiene_partes(self.valor, esperado), que_partes(esperado))
            elegidos = {nombre: parte for nombre, parte in esperado.items() if parte is not ...}
            partes = dict(zip(esperado, self.valor, strict=True))
            recorte = replace(self, valor=[partes[nombre] for nombre in elegidos], con_arrays=None)
            recorte._debe_ser(elegidos, errores, tolerancia)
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
        conocidos([diagnostico])
        if condicion:
            return
        if self.llamada and self.valor is None:
            diagnostico = self.por_que_no_devuelve
        if diagnostico == "parametro_sin_usar":
            mensaje += f"\n{que_no_usa(self.sin_usar)}"
        impreso = f"Ha impreso: {self.impreso.strip()[:600]}" if self.impreso.strip() else ""
        raise incorrecta(self.descripcion, impreso, mensaje, diagnostico=diagnostico)

    def _diagnostico_general(self, esperado: Any) -> str | None:
        if self.con_arrays and coincide(self.con_arrays(), esperado):
            return "lista_en_vez_de_array"
        return self._error_conocido(esperado) or ("parametro_sin_usar" if self.sin_usar else None)

    def _error_conocido(self, esperado: Any) -> str | None:
        # Con valores repetidos, parecer un cambio de orden puede ser casualidad.
        if isinstance(esperado, Mapping) and len(set(map(str, esperado.values()))) == len(esperado):
            if tuple(esperado) == RECUENTOS:
                for nombre, orden in CONFUSIONES.items():
                    if coincide(self.valor, [esperado[recuento] for recuento in orden]):
                        return nombre
            ordenes = permutations(esperado.values()) if len(esperado) <= 6 else []
            if any(coincide(self.valor, orden) for orden in ordenes):
                return "orden_de_resultados" if self.llamada else "valores_cambiados"
        if isinstance(esperado, Mapping):
            esperado = list(esperado.values())
        dado, correcto = como_numeros(self.valor), como_numeros(esperado)
        if dado is None or correcto is None or dado.size != correcto.size:
            return None
        return _error_de_escritura(dado.ravel(), correcto.ravel())


def en_blanco(ejemplo: Resultado) -> None:
    """En el cuaderno del docente, la respuesta es la solución, y no hay nada que comparar."""
    exigir_que_no_se_corrija()


def exigir_que_no_se_corrija() -> None:
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        raise RuntimeError("la forma corta necesita el nbgrader_config.py del curso")


def _admite(esperado: Any, tolerancia: float | None, valor: Any) -> bool:
    if not isinstance(esperado, Mapping):
        return coincide(valor, esperado, tolerancia)
    parejas = zip(valor, esperado.values(), strict=True)
    return all(parte is ... or coincide(dado, parte, tolerancia) for dado, parte in parejas)


def _error_de_escritura(dado: Numeros, correcto: Numeros) -> str | None:
    distintos = ~cercanos(dado, correcto, None)
    dado, correcto = dado[distintos], correcto[distintos]
    if not distintos.any():
        return None
    if np.isnan(correcto).all():
        return "denominador_cero"
    if (abs(correcto) <= 1).all() and coincide(dado, 100 * correcto, 0.0501) and dado.max() > 1:
        return "porcentaje"
    if any(coincide(dado, correcto.round(cifras)) for cifras in range(1, 6)) and dado.any():
        return "redondeo"
    return None


def tiene_partes(valor: Any, esperado: Mapping[str, Any]) -> bool:
    return (isinstance(valor, list | tuple) or np.ndim(valor) > 0) and len(valor) == len(esperado)


def que_no_usa(parametros: Sequence[str]) -> str:
    return f"No usas {enumerar([f'`{nombre}`' for nombre in parametros], 'ni')}."


def que_partes(esperado: Mapping[str, Any]) -> str:
    return f"Esperaba una tupla de {len(esperado)} valores: {enumerar(list(esperado))}."


def _que_falla(valor: Any, esperado: Any, tolerancia: float | None) -> str:
    if not isinstance(esperado, Mapping):
        return f"El resultado {defecto(valor, esperado, tolerancia)}."
    if not tiene_partes(valor, esperado):
        return que_partes(esperado)
    return "\n".join(
        f"El valor de {nombre} {defecto(parte, esperado[nombre], tolerancia)}."
        for nombre, parte in zip(esperado, valor, strict=True)
        if not coincide(parte, esperado[nombre], tolerancia)
    )


def defecto(valor: Any, esperado: Any, tolerancia: float | None) -> str:
    dado, correcto = como_numeros(valor), como_numeros(esperado)
    if es_de_pandas(esperado):
        return diferencia_de_tablas(valor, esperado, tolerancia)
    if correcto is None:
        return "no es el esperado"
    pedido = "un número" if correcto.ndim == 0 else f"un array de números de forma {correcto.shape}"
    if dado is None:
        tipo = "None" if valor is None else f"de tipo {type(valor).__name__}"
        return f"es {tipo}, y debería ser {pedido}"
    if dado.ndim == correcto.ndim == 1 and dado.size != correcto.size:
        return f"tiene longitud {dado.size}, y debería tener {correcto.size}"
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
