"""Los fallos de una comprobación, que son cosa de quien la escribió y no del alumno."""

AVERIAS: list[str] = []  # Las de la última comprobación.


def anotar_averia(descripcion: str) -> None:
    if descripcion not in AVERIAS:
        AVERIAS.append(descripcion)
