"""Carga las cifras manuscritas de MNIST: las del curso, las de un archivo o las de Keras."""

import gzip
import io
import zlib
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile, is_zipfile

import numpy as np
from numpy.typing import NDArray

Datos = tuple[NDArray[np.uint8], NDArray[np.int64]]

_INCLUIDAS = Path(__file__).parent / "datos" / "mnist.npz"
_PIXELES = 784
# Las 70 000 imágenes de MNIST ocupan unos 130 MB en CSV.
_MAXIMO_MB = 300
_MAXIMO_POR_LINEA = 50_000
_MAXIMO_DE_TITULOS = 20
_SEPARADORES = str.maketrans(",;|\"'", "     ")
_FORMATO = "Cada fila debe tener 785 números: la etiqueta y, después, los 784 píxeles."


class ErrorDeCarga(ValueError):
    def _render_traceback_(self) -> list[str]:
        # IPython muestra esto en vez de la traza, que aquí no ayuda.
        return str(self).splitlines()


def cargar_mnist(path: str | PathLike[str] | None = None, *, descargar: bool = False) -> Datos:
    """Devuelve `X`, de forma (n, 784) y con píxeles de 0 a 255, e `y`, con la cifra de cada fila.

    Sin argumentos, da las 8000 imágenes que trae el curso. Con `descargar=True`, baja con Keras
    las 60 000 de entrenamiento.

    `path` puede ser un `mnist.npz` de Keras, del que se leen `x_train` e `y_train`, o un CSV con
    la etiqueta en la primera columna, con cabecera o sin ella, suelto o en un .zip o un .gz.
    Descomprimido, puede ocupar hasta 300 MB.
    """
    if descargar and path is not None:
        raise ErrorDeCarga("Indica un archivo o `descargar=True`, pero no las dos cosas.")
    if descargar:
        return _descargar()
    if path is None and not _INCLUIDAS.exists():
        raise ErrorDeCarga(
            "Esta copia de helpers no trae las imágenes de MNIST. Usa la del ZIP de la unidad 7: "
            "descomprímelo entero en esta carpeta y reinicia el núcleo."
        )
    ruta = _INCLUIDAS if path is None else Path(path).expanduser()
    try:
        return _leer(ruta)
    except ErrorDeCarga as error:
        raise ErrorDeCarga(f"No puedo cargar «{ruta}». {error}") from None
    except (OSError, EOFError, ValueError, RuntimeError, BadZipFile, zlib.error) as error:
        raise ErrorDeCarga(
            f"No puedo cargar «{ruta}». Está dañado, incompleto o protegido ({error}). "
            "Consigue otra copia."
        ) from None


def _descargar() -> Datos:
    try:
        import keras

        (imagenes, etiquetas), _ = keras.datasets.mnist.load_data()
    except ImportError:
        raise ErrorDeCarga("Para descargar MNIST hace falta instalar Keras y TensorFlow.") from None
    except Exception as error:  # Keras convierte los fallos de red en un Exception sin más.
        raise ErrorDeCarga(
            "No he podido descargar MNIST. Comprueba tu conexión a internet, o usa las imágenes "
            f"del curso con `helpers.cargar_mnist()`.\nKeras ha dicho: {error}"
        ) from None
    return _validar(imagenes, etiquetas)


def _leer(ruta: Path) -> Datos:
    if ruta.is_dir():
        raise ErrorDeCarga("Es una carpeta: indica el archivo CSV o .npz que hay dentro.")
    if not ruta.is_file():
        raise ErrorDeCarga(f"No existe. Revisa el nombre; estás trabajando en «{Path.cwd()}».")
    _limitar(ruta.stat().st_size)
    if is_zipfile(ruta) or ruta.suffix.lower() in {".zip", ".npz"}:
        return _leer_zip(ruta)
    with gzip.open(ruta) if ruta.suffix.lower() == ".gz" else ruta.open("rb") as archivo:
        contenido = archivo.read(_MAXIMO_MB * 10**6 + 1)
    _limitar(len(contenido))
    return _leer_csv(contenido)


def _limitar(tamano: int) -> None:
    if tamano > _MAXIMO_MB * 10**6:
        raise ErrorDeCarga(
            f"Sus datos ocupan más de {_MAXIMO_MB} MB, que es el límite. Usa menos imágenes."
        )


def _leer_zip(ruta: Path) -> Datos:
    with ZipFile(ruta) as archivo:
        _limitar(sum(entrada.file_size for entrada in archivo.infolist()))
        # macOS añade a cada archivo un gemelo oculto.
        nombres = [nombre for nombre in archivo.namelist() if not Path(nombre).name.startswith(".")]
        if {"x_train.npy", "y_train.npy"} <= set(nombres):
            with np.load(ruta) as arrays:
                return _validar(arrays["x_train"], arrays["y_train"])
        tablas = [nombre for nombre in nombres if nombre.lower().endswith((".csv", ".tsv"))]
        if len(tablas) == 1:
            return _leer_csv(archivo.read(tablas[0]))
    if "[Content_Types].xml" in nombres:
        raise ErrorDeCarga("Es un documento de Office: guárdalo como CSV.")
    raise ErrorDeCarga(
        f"Contiene: {', '.join(nombres[:6]) or 'nada'}. Esperaba los arrays x_train e y_train, o "
        "un solo CSV. Si es un ZIP, descomprímelo e indica el archivo que quieras."
    )


def _leer_csv(contenido: bytes) -> Datos:
    if b"\0" in contenido:
        raise ErrorDeCarga("No es un .npz ni un CSV en UTF-8. Si es una tabla, guárdala así.")
    filas: list[NDArray[np.uint8]] = []
    titulos = 0
    texto = io.TextIOWrapper(io.BytesIO(contenido), "utf-8-sig", errors="replace")
    for numero, original in enumerate(texto, start=1):
        if len(original) > _MAXIMO_POR_LINEA:
            raise ErrorDeCarga(f"La línea {numero} es demasiado larga. {_FORMATO}")
        linea = original.translate(_SEPARADORES).strip()
        if not linea:
            continue
        if filas or _es_imagen(linea) or titulos == _MAXIMO_DE_TITULOS:
            filas.append(_leer_fila(linea, numero))
        else:
            titulos += 1
    if not filas:
        raise ErrorDeCarga(f"No contiene ninguna imagen. {_FORMATO}")
    tabla = np.stack(filas)
    # El primer píxel siempre está en blanco: tomado por la etiqueta, todas las cifras serían 0.
    if not tabla[:, 0].any():
        raise ErrorDeCarga(
            "La primera columna solo tiene ceros. Si la etiqueta está en otra, muévela al "
            f"principio. {_FORMATO}"
        )
    return _validar(tabla[:, 1:], tabla[:, 0])


def _es_imagen(linea: str) -> bool:
    """Por mayoría: una imagen con una errata no es un título, ni «0,1,…,784» es una imagen."""
    campos = linea.split()
    return 2 * sum(0 <= _numero(campo) <= 255 for campo in campos) > len(campos)


def _numero(campo: str) -> float:
    try:
        return float(campo)
    except ValueError:
        return np.nan


def _leer_fila(linea: str, numero: int) -> NDArray[np.uint8]:
    try:
        fila = np.loadtxt([linea], comments=None, ndmin=1)
    except ValueError:
        fila = np.array([_numero(campo) for campo in linea.split()])
    if len(fila) != 1 + _PIXELES:
        causa = (
            "¿Sobra una columna, como un índice, o hay comas decimales?"
            if len(fila) > 1 + _PIXELES
            else "¿Falta una columna, hay casillas vacías o esa línea no es una imagen?"
        )
        raise ErrorDeCarga(
            f"La línea {numero} tiene {len(fila)} {'valor' if len(fila) == 1 else 'valores'}. "
            f"{causa} {_FORMATO}"
        )
    for que, inicio, fin, maximo in [("La etiqueta", 0, 1, 9), ("Un píxel", 1, None, 255)]:
        malos = np.flatnonzero(_no_validos(fila[inicio:fin], maximo))
        if malos.size:
            raise ErrorDeCarga(
                f"{que} de la línea {numero} vale «{linea.split()[inicio + malos[0]][:30]}», "
                f"y debe ser un entero de 0 a {maximo}."
            )
    return fila.astype(np.uint8)


def _no_validos(valores: NDArray[Any], maximo: int) -> NDArray[np.bool_]:
    return (valores < 0) | (valores > maximo) | (valores != valores.round())


def _validar(imagenes: NDArray[Any], etiquetas: NDArray[Any]) -> Datos:
    if imagenes.shape[1:] not in {(28, 28), (28, 28, 1), (_PIXELES,)} or not imagenes.size:
        raise ErrorDeCarga(f"x_train tiene forma {imagenes.shape}, y esperaba (n, 28, 28).")
    if etiquetas.shape not in {(len(imagenes),), (len(imagenes), 1)}:
        raise ErrorDeCarga(
            f"y_train tiene forma {etiquetas.shape}, y esperaba ({len(imagenes)},): "
            "una cifra por imagen."
        )
    for nombre, valores, maximo in [("x_train", imagenes, 255), ("y_train", etiquetas, 9)]:
        if valores.dtype.kind not in "iuf" or _no_validos(valores, maximo).any():
            raise ErrorDeCarga(f"{nombre} debe contener solo números enteros de 0 a {maximo}.")
    return imagenes.reshape(-1, _PIXELES).astype(np.uint8), etiquetas.ravel().astype(np.int64)
