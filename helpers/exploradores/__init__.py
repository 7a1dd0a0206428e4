"""Gráficas con mandos, para ver qué cambia al mover un umbral, una prevalencia o un coste."""

from helpers.exploradores.costes import explorar_costes
from helpers.exploradores.prevalencia import explorar_prevalencia
from helpers.exploradores.umbral import explorar_umbral

__all__ = ["explorar_costes", "explorar_prevalencia", "explorar_umbral"]
