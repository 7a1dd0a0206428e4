"""Los deslizadores de un explorador: qué valores ofrecen y en cuál empiezan."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real

CENTESIMAS = [paso / 100 for paso in range(101)]
# Más finas cerca de cero, que es donde viven los cribados.
_PREVALENCIAS = [0.001, 0.002, 0.005, *CENTESIMAS[1:10], *CENTESIMAS[10:100:5], 0.99]
_COSTES = [1, 2, 3, 4, 5, 10, 15, 20, 30, 50, 75, 100, 150, 200, 300, 500, 1000]


@dataclass(frozen=True)
class Mando:
    rotulo: str
    inicial: float
    pasos: Iterable[float]

    @property
    def valores(self) -> list[float]:
        return sorted({*self.pasos, self.inicial})


def de_proporcion(rotulo: str, inicial: float, pasos: Iterable[float] = CENTESIMAS) -> Mando:
    if not (isinstance(inicial, Real) and 0 <= inicial <= 1):
        raise ValueError(f"«{rotulo}» debe ser un número entre 0 y 1, y vale {inicial!r}.")
    return Mando(rotulo, float(inicial), pasos)


def de_prevalencia(inicial: float) -> Mando:
    return de_proporcion("Prevalencia", inicial, _PREVALENCIAS)


def de_coste(rotulo: str, inicial: float) -> Mando:
    if not (isinstance(inicial, Real) and 0 < inicial < math.inf):
        raise ValueError(f"«{rotulo}» debe ser un número mayor que 0, y vale {inicial!r}.")
    return Mando(rotulo, float(inicial), _COSTES)
