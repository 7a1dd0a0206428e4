"""Examina una gráfica por los datos que muestra, se haya dibujado como se haya dibujado."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from helpers.pruebas import figuras
from helpers.pruebas.curvas import Curva
from helpers.pruebas.fallos import incorrecta
from helpers.pruebas.numeros import Numeros, coincide
from helpers.pruebas.resultado import Resultado, que_no_usa
from helpers.pruebas.texto import sin_tildes


class Dibujo:
    def __init__(
        self, funcion: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> None:
        self.llamada, self.sin_usar, dibujado = figuras.dibujar(funcion, args, kwargs)
        self.ejes = [axes for axes, _ in dibujado]
        self.exigir(
            self.ejes,
            "No ha creado ninguna gráfica. Crea la figura dentro de la función, "
            "por ejemplo con `plt.subplots()`.",
        )
        self.curvas = []
        for axes, curvas in dibujado:
            for puntos, rotulo, unida in curvas:
                x, y = np.asarray(puntos, float).reshape(-1, 2).T
                self.curvas.append(Curva(x, y, str(rotulo), axes, bool(unida)))

    def exigir(self, condicion: Any, mensaje: str, diagnostico: str | None = None) -> None:
        if not condicion:
            aviso = que_no_usa(self.sin_usar) if self.sin_usar and not diagnostico else ""
            raise incorrecta(self.llamada, mensaje, aviso, diagnostico=diagnostico)

    def debe_tener_curva(
        self,
        nombre: str,
        y: Callable[[Numeros], Any],
        *,
        desde: float,
        hasta: float,
        puntos: int = 10,
        errores: Mapping[str, Callable[[Numeros], Any]] | None = None,
    ) -> Curva:
        """Busca la curva de la función `y`, sean cuales sean los valores de x elegidos."""
        curva = self._buscar(nombre, lambda curva, f: curva.sigue(f), y, errores)
        x = next(escala.x for escala in curva.escalas() if escala.sigue_tal_cual(y))
        self._exigir_tramo(nombre, x, desde, hasta, puntos)
        curva.debe_verse(nombre, (desde <= x) & (x <= hasta))
        return curva

    def debe_pasar_por(
        self,
        nombre: str,
        hitos: Mapping[float, float],
        *,
        desde: float,
        hasta: float,
        puntos: int = 10,
        errores: Mapping[str, Mapping[float, float]] | None = None,
        limites: tuple[float, float] = (-np.inf, np.inf),
    ) -> Curva:
        """Como `debe_tener_curva`, pero con unos pocos `{x: y}`, para no enseñar la fórmula.

        Es menos exigente: sirve para las pruebas visibles. Evita los picos y los valles.
        Fuera de `limites`, la x no tiene sentido.
        """
        hay_alguna_entera = any(
            curva.abarca(hitos) or curva.traspuesta().pasa_por(hitos) for curva in self.curvas
        )
        if self.curvas and not hay_alguna_entera:
            # Una curva corta puede estar bien calculada: que no busque el fallo en su fórmula.
            self._exigir_tramo(nombre, self.curvas[0].x, desde, hasta, puntos)
        curva = self._buscar(nombre, Curva.pasa_por, hitos, errores)
        x = next(escala.x for escala in curva.escalas() if escala.pasa_tal_cual_por(hitos))
        self._exigir_tramo(nombre, x, desde, hasta, puntos)
        curva.debe_verse(nombre, (desde <= x) & (x <= hasta))
        self.exigir(
            x.min() >= limites[0] - 1e-6 and x.max() <= limites[1] + 1e-6,
            f"La curva de {nombre} va de {x.min():g} a {x.max():g}, "
            f"y solo tiene sentido entre {limites[0]:g} y {limites[1]:g}.",
        )
        return curva

    def debe_tener_puntos(
        self, nombre: str, x: Any, y: Any, errores: Mapping[str, tuple[Any, Any]] | None = None
    ) -> Curva:
        """Busca la curva que une justo esos puntos. Con `x=None`, solo cuentan las alturas."""
        curva = self._buscar(nombre, lambda curva, xy: curva.une(*xy), (x, y), errores)
        curva.debe_verse(nombre)
        return curva

    def debe_ser_una_figura(self, ejes: list[Any] | None = None) -> None:
        """Por defecto mira dónde están las curvas."""
        ejes = [curva.axes for curva in self.curvas] if ejes is None else ejes
        cuantas = int(figuras.cuantas(ejes))
        self.exigir(cuantas <= 1, f"Ha creado {cuantas} figuras, y todo debe ir en una sola.")

    def debe_marcar_x(self, nombre: str, x: float, recta: bool = False) -> None:
        """Con `recta`, no vale un punto."""
        marcas = list(map(float, figuras.verticales(self.ejes, recta)))
        en_proporciones = self.curvas and all(np.nanmax(curva.x) < 2 for curva in self.curvas)
        escalas = [1] if en_proporciones else [1, 100]
        self.exigir(
            any(coincide(marca / escala, x, 1e-3) for marca in marcas for escala in escalas),
            f"No veo marcada {nombre} ({x:.4g}) en el eje horizontal"
            + (", con una recta vertical." if recta else "."),
        )

    def debe_rotular_ejes(self, nombre: str = "", patron: str = "") -> None:
        """El rótulo horizontal dice `nombre` si encaja en `patron`, como en `debe_llamarse`."""
        self.exigir(self.curvas, "La gráfica no tiene ninguna curva.")
        for axes in {curva.axes for curva in self.curvas}:
            self.exigir(
                rotulo := str(figuras.rotulo_horizontal(axes)),
                "Al eje horizontal le falta su rótulo (`set_xlabel` o `plt.xlabel`).",
            )
            self.exigir(
                re.search(patron, sin_tildes(rotulo)),
                f"El rótulo del eje horizontal dice «{rotulo}», y en ese eje va {nombre}.",
            )
            defecto = str(figuras.defecto(axes)) if patron else ""
            self.exigir(not defecto, defecto)

    def debe_tener_imagen(self, pixeles: Any, forma: tuple[int, int]) -> None:
        """`pixeles` va renglón a renglón. Da igual que se hayan reescalado o invertido."""
        datos, en_pantalla, _ = self._imagen()
        self.exigir(datos.shape == forma, f"La imagen tiene forma {datos.shape}, no {forma}.")
        self.exigir(
            _muestra(datos, pixeles) or _muestra(en_pantalla, pixeles),
            "La imagen no muestra esos píxeles, cada uno en su sitio.",
            "imagen_traspuesta" if _muestra(datos.T, pixeles) else None,
        )

    def debe_verse_la_imagen(self, pixeles: Any) -> None:
        """Del derecho, y con algún contraste."""
        _, en_pantalla, colores = self._imagen()
        self.exigir(np.ptp(colores, axis=(0, 1)).max() > 0.2, "La imagen sale de un solo color.")
        self.exigir(
            _muestra(en_pantalla, pixeles),
            "La imagen sale cabeza abajo o reflejada: el primer renglón va arriba.",
        )

    def debe_tener_matrices(
        self, *esperadas: Mapping[str, float], errores: Mapping[str, Any] | None = None
    ) -> None:
        """Cada matriz se da con los nombres de los argumentos de `plot_matriz_confusion`.

        En `errores` van, por diagnóstico, los valores que mostraría cada una de las matrices.
        """
        dibujadas = self.matrices(len(esperadas))
        for posicion, (datos, esperada) in enumerate(zip(dibujadas, esperadas, strict=True)):
            cual = "La matriz" if len(esperadas) == 1 else f"La matriz n.º {posicion + 1}"
            faltan = [nombre for nombre in esperada if nombre not in datos]
            self.exigir(not faltan, f"{cual} no muestra: {', '.join(faltan)}.")
            muestra = ", ".join(f"{nombre}={datos[nombre]:.4g}" for nombre in esperada)
            # En pantalla solo se ven dos decimales, así que redondear a dos no es un error.
            Resultado(
                [datos[nombre] for nombre in esperada],
                f"{self.llamada}\n{cual} muestra {muestra}.",
            ).debe_ser(
                esperada,
                {nombre: valores[posicion] for nombre, valores in (errores or {}).items()},
                tolerancia=0.00501,
            )

    def matrices(self, cuantas: int) -> list[dict[str, float]]:
        """Los datos de cada una. Exige que haya esas, y cada una en sus ejes."""
        por_ejes = figuras.matrices(self.ejes)
        todas = [datos for en_unos in por_ejes for datos in en_unos]
        self.exigir(
            len(todas) == cuantas,
            f"Matrices dibujadas con `plot_matriz_confusion`: {len(todas)}. Esperaba {cuantas}.",
        )
        self.exigir(
            all(len(en_unos) <= 1 for en_unos in por_ejes),
            "Hay varias matrices en los mismos ejes, y solo se ve la última.",
            "matrices_superpuestas",
        )
        return todas

    def debe_titular_matrices(self, numeros: Sequence[float]) -> None:
        """Todas van en una figura, y cada una lleva su número en el título."""
        self.debe_ser_una_figura(self._ejes_con_matriz())
        for posicion, escrito in enumerate(self.numeros_en_los_titulos(numeros)):
            self.exigir(
                coincide(escrito, numeros[posicion]),
                f"El título de la matriz n.º {posicion + 1} no dice {numeros[posicion]}.",
            )

    def numeros_en_los_titulos(self, pedidos: Sequence[float]) -> list[float]:
        """El más parecido al pedido, en el de cada matriz. Vale en tanto por ciento."""
        hallados = []
        for axes, pedido in zip(self._ejes_con_matriz(), pedidos, strict=True):
            escritos = re.findall(r"(\d*[.,]?\d+)\s*(%?)", figuras.titulo(axes))
            numeros = [float(n.replace(",", ".")) / (100 if signo else 1) for n, signo in escritos]
            hallados.append(min(numeros, key=lambda n: abs(n - pedido), default=np.nan))
        return hallados

    def _imagen(self) -> list[Numeros]:
        vistas = figuras.primera_imagen(self.ejes)
        self.exigir(vistas, "No veo ninguna imagen dibujada con `imshow`.")
        return [np.asarray(vista, float) for vista in vistas]

    def _ejes_con_matriz(self) -> list[Any]:
        return [a for a, hay in zip(self.ejes, figuras.matrices(self.ejes), strict=True) if hay]

    def _exigir_tramo(
        self, nombre: str, x: Numeros, desde: float, hasta: float, puntos: int
    ) -> None:
        self.exigir(
            x.min() <= desde + 1e-6 and x.max() >= hasta - 1e-6,
            f"La curva de {nombre} va de {x.min():g} a {x.max():g}, "
            f"y debe cubrir al menos de {desde:g} a {hasta:g}.",
        )
        distintos = len(np.unique(x))
        self.exigir(
            distintos >= puntos,
            f"La curva de {nombre} tiene {distintos} puntos, y necesita al menos {puntos}.",
        )

    def _buscar(
        self,
        nombre: str,
        encaja: Callable[[Curva, Any], bool],
        correcta: Any,
        errores: Mapping[str, Any] | None,
    ) -> Curva:
        for curva in sorted(self.curvas, key=lambda curva: -len(curva.x)):
            if encaja(curva, correcta):
                return curva
        sospechas = [
            error.partition(":")[0]
            for error, erronea in (errores or {}).items()
            if any(encaja(curva, erronea) for curva in self.curvas)
        ]
        if any(encaja(curva.traspuesta(), correcta) for curva in self.curvas):
            sospechas.append("ejes_intercambiados")
        raise incorrecta(
            self.llamada,
            f"Curvas en la gráfica: {len(self.curvas)}. Ninguna tiene los valores de {nombre}.",
            diagnostico=sospechas[0] if sospechas else None,
        )


def _muestra(imagen: Numeros, pixeles: Any) -> bool:
    return bool(abs(np.corrcoef(imagen.ravel(), pixeles)[0, 1]) > 0.9999)
