"""Los malentendidos que las comprobaciones saben reconocer, leídos de los .toml de esta carpeta."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path


@dataclass(frozen=True)
class Diagnostico:
    nombre: str  # No cambia nunca: con él se cuentan los errores de una clase.
    titulo: str
    explicacion: str
    apartado: str
    unidad: int | None = None  # Sin ella, el apartado está en todas.

    @property
    def lectura(self) -> str:
        donde = f"de la unidad {self.unidad}" if self.unidad else "del principio del cuaderno"
        return f"el apartado «{self.apartado}» {donde}"

    def __str__(self) -> str:
        return (
            f"{self.titulo}. {self.explicacion}\n"
            f"Repasa {self.lectura}.\n[diagnóstico: {self.nombre}]"
        )


@cache
def catalogo() -> dict[str, Diagnostico]:
    return {
        nombre: Diagnostico(nombre, **campos)
        for archivo in sorted(Path(__file__).parent.glob("*.toml"))
        for nombre, campos in tomllib.loads(archivo.read_text("utf-8")).items()
    }
