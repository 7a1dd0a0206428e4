"""Pone en el cuaderno una gráfica con sus mandos, y una imagen fija por si estos no funcionan."""

import base64
import io
import os
from collections.abc import Callable, Sequence
from typing import Protocol

from matplotlib.figure import Figure

from helpers.exploradores.mandos import Mando
from helpers.tutor.tarjeta import hay_alguien_mirando

_SIN_MANDOS = "Imagen fija. Para mover los mandos, ejecuta esta celda con ipywidgets instalado."
# Al reabrir el cuaderno, de los mandos solo queda un mensaje de error.
_SIN_RESTOS = "<style>.jp-OutputArea-output.jupyter-widgets:not(:has(*)) {display: none}</style>"


class Vista(Protocol):
    """Una figura de matplotlib que se crea una vez y se retoca con cada movimiento."""

    @property
    def figura(self) -> Figure: ...

    @property
    def actualizar(self) -> Callable[..., None]: ...


def se_esta_corrigiendo() -> bool:
    """La variable sola no basta: un Validate que se cae la deja puesta en todo JupyterLab."""
    return "NBGRADER_EXECUTION" in os.environ and not hay_alguien_mirando()


def mostrar(vista: Vista, mandos: Sequence[Mando], descripcion: str) -> None:
    """`vista.actualizar` recibe los valores de los mandos, en su orden."""
    from IPython.display import display

    png = _fotografiar(vista, [mando.inicial for mando in mandos])
    clase = _mostrar_mandos(vista, mandos, png)
    imagen = base64.b64encode(png).decode()
    html = (
        f'<div class="{clase}"><img alt="{descripcion}" style="max-width: 100%" '
        f'src="data:image/png;base64,{imagen}"><br><i>{_SIN_MANDOS}</i></div>{_SIN_RESTOS}'
    )
    display({"text/html": html, "image/png": imagen, "text/plain": descripcion}, raw=True)


def _fotografiar(vista: Vista, valores: Sequence[float]) -> bytes:
    vista.actualizar(*valores)
    png = io.BytesIO()
    vista.figura.savefig(png, format="png", dpi="figure", pil_kwargs={"compress_level": 2})
    return png.getvalue()


def _mostrar_mandos(vista: Vista, mandos: Sequence[Mando], png: bytes) -> str:
    """Devuelve una clase CSS que queda oculta solo si los mandos llegan a verse."""
    from IPython.display import display

    try:
        import ipywidgets as widgets
    except ImportError:
        print(_SIN_MANDOS)
        return ""

    imagen = widgets.Image(value=png, format="png", layout={"align_self": "flex-start"})
    deslizadores = [
        widgets.SelectionSlider(
            options=[(f"{valor:.4g}", valor) for valor in mando.valores],
            value=mando.inicial,
            description=mando.rotulo,
            style={"description_width": "8em"},
            layout={"width": "95%", "max_width": "640px"},
        )
        for mando in mandos
    ]

    def redibujar(_cambio: object) -> None:
        imagen.value = _fotografiar(vista, [deslizador.value for deslizador in deslizadores])

    for deslizador in deslizadores:
        deslizador.observe(redibujar, names="value")
    clase = f"fija-{imagen.model_id}"
    estilo = widgets.HTML(f"<style>div.{clase} {{ display: none }}</style>")
    caja = widgets.VBox([*deslizadores, imagen, estilo])
    referencia = {"model_id": caja.model_id, "version_major": 2, "version_minor": 0}
    display(
        {"application/vnd.jupyter.widget-view+json": referencia, "text/plain": _SIN_MANDOS},
        raw=True,
    )
    return clase
