"""Sortea los datos de un caso. Los primeros casos son pequeños, y los últimos, grandes."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")
_ROCE = 1e-4  # Lo más cerca que un score queda de su umbral sin empatar.


class Azar:
    def __init__(
        self, numero: int, total: int, intento: int = 0, cifras: Sequence[int] | None = None
    ) -> None:
        """Con las `cifras` de la solución, los enteros cubren todo su tramo, y las rondan."""
        self._cifras = cifras
        self.rng = np.random.default_rng([numero, intento])
        self._numero, self._avance = numero, numero / max(total - 1, 1)

    def elegir(self, *opciones: T) -> T:
        return opciones[self.rng.integers(len(opciones))]

    def turno(self, *opciones: T) -> T:
        """Una opción en cada caso, por orden, de modo que salen todas."""
        return opciones[self._numero % len(opciones)]

    def entero(self, desde: int, hasta: int) -> int:
        """Los dos extremos entran, pero los primeros casos no llegan al más alto."""
        alcance = self._avance**8 if self._cifras is None else (3 * self._avance) ** 4
        if self._cifras is not None and alcance > 1 and self.rng.random() < 0.4:
            fronteras = {n for c in self._cifras for n in (c - 1, c, c + 1, 2 * c)} | {desde, hasta}
            return self.elegir(*sorted(n for n in fronteras if desde <= n <= hasta))
        tope = min(hasta, desde + 3 + round((hasta - desde) * alcance))
        return int(self.rng.integers(desde, tope, endpoint=True))

    def proporcion(self) -> float:
        """Entre 0 y 1, sin los extremos. A veces queda muy cerca de uno de ellos."""
        corriente = int(self.rng.integers(1, 100)) / 100
        if self.rng.random() > 0.6 * self._avance:
            return corriente
        return round(self.elegir(corriente / 1000, corriente / 30, 1 - corriente / 100), 6)

    def recuentos(self, ceros: bool = False) -> tuple[int, ...]:
        """TP, TN, FP y FN. Con `ceros`, alguno puede valer 0, aunque nunca todos."""
        todas = 0b1111  # Un bit por casilla.
        opciones = [n for algunas in range(1, todas) for n in (todas, algunas)]
        llenas = self.turno(*opciones) if ceros else todas
        recuentos = [self.entero(1, self.elegir(30, 5000)) for _ in range(4)]
        if self.rng.random() < 0.4 * self._avance:  # Una casilla enorme, como en un cribado.
            recuentos = [
                int(n) for n in self.rng.permutation([*self.rng.integers(1, 30, 3), 10**6])
            ]
        return tuple(n if llenas >> bit & 1 else 0 for bit, n in enumerate(recuentos))

    def etiquetas(self, clases: Sequence[Any] = (0, 1), listas: int = 2) -> tuple[np.ndarray, ...]:
        """Arrays igual de largos, en los que sale cada combinación de las clases."""
        todas = np.indices([len(clases)] * listas).reshape(listas, -1).T
        pesos = self.rng.dirichlet(np.ones(len(todas)))
        otras = self.rng.choice(todas, self.entero(0, 700), p=pesos)
        return tuple(np.asarray(clases)[self.rng.permutation(np.r_[todas, otras]).T])

    def umbral(self, extremos: bool = False) -> float:
        """Con `extremos`, también 0 y 1."""
        umbral = int(self.rng.integers(5, 96)) / 100
        opciones = [umbral, umbral, 0.5, round(umbral + 0.004, 3)]
        if extremos:
            opciones += [0.0, umbral, 1.0]
        return self.turno(*opciones)

    def scores(self, positivo: np.ndarray, umbral: float) -> np.ndarray:
        """Cada uno, a su lado del umbral y sin tocarlo. Algunos lo rozan, o valen 0 o 1."""
        lejos = np.clip(self.rng.uniform(-0.1, 1.1, len(positivo)), 0, 1)
        arriba = np.where(umbral in (0, 1), umbral == 0, positivo)
        scores = (umbral + lejos * (arriba - umbral)).round(2)
        roce = np.round(umbral + np.where(arriba, _ROCE, -_ROCE), 4)
        return np.where(arriba, np.maximum(scores, roce), np.minimum(scores, roce))

    def pacientes(self, umbral: float, empates: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """`y_true` e `y_score`, que con un umbral entre 0 y 1 llenan las cuatro casillas."""
        y_true, y_pred = self.etiquetas()
        y_score = self.scores(y_pred, umbral)
        return y_true, self.empatar(y_score, umbral) if empates else y_score

    def empatar(self, y_score: np.ndarray, umbral: float) -> np.ndarray:
        """Muchos negativos, pero no todos, suben hasta el umbral. Siguen siendo negativos."""
        suben = (
            (y_score.min() < y_score) & (y_score < umbral) & (self.rng.random(y_score.shape) < 0.7)
        )
        return np.where(suben, umbral, y_score)
