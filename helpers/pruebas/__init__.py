"""Las comprobaciones que comparten las pruebas visibles y las ocultas."""

from helpers.pruebas.ejecucion import comprobar
from helpers.pruebas.progreso import resumen

__all__ = ["comprobar", "resumen"]
