"""Modelos y pacientes de juguete, para probar una respuesta sin entrenar nada."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

MEDIDAS = 30
# Las etiquetas y los scores de unos pacientes.
Muestra = tuple[Sequence[int], Sequence[float]]


class ModeloDePega:
    """Da como score la primera medida de cada paciente, en una columna, como haría Keras."""

    def __init__(self, divisor: float = 1) -> None:
        self._divisor = divisor

    def predict(self, x: Any, *_: Any, **__: Any) -> np.ndarray:
        medidas = np.asarray(x, dtype="float32")
        if medidas.ndim != 2:
            raise ValueError(
                f"el modelo espera una fila por paciente, y ha recibido la forma {medidas.shape}"
            )
        return medidas[:, :1] / self._divisor

    def __call__(self, x: Any, **_: Any) -> Any:
        import keras

        return keras.ops.convert_to_tensor(self.predict(x))

    predict_on_batch = predict

    def __repr__(self) -> str:
        division = f" entre {self._divisor:g}" if self._divisor != 1 else ""
        return f"<modelo cuyo score es la primera medida{division}>"


def particion_de_pega(**conjuntos: Muestra) -> dict[str, np.ndarray]:
    """Pacientes con esas etiquetas, a los que `ModeloDePega` dará esos scores."""
    particion: dict[str, np.ndarray] = {}
    for nombre in ("entrenamiento", "validacion", "test"):
        y, scores = conjuntos.get(nombre, conjuntos["test"])
        particion |= {f"x_{nombre}": np.reshape(scores, (-1, 1)), f"y_{nombre}": np.array(y)}
    return particion


def pacientes_inventados(cuantos: int) -> tuple[np.ndarray, np.ndarray]:
    azar = np.random.default_rng(cuantos)
    return azar.normal(20, 5, (cuantos, MEDIDAS)), azar.integers(0, 2, cuantos)


def pesos_al_azar() -> list[np.ndarray]:
    """Para `red_de_juguete`, distintos cada vez."""
    return [np.random.default_rng().normal(size=forma) for forma in [(MEDIDAS, 1), (1,)]]


def red_de_juguete(pesos: list[np.ndarray], metrica_propia: bool = False) -> Any:
    """Una red mínima. Solo va compilada si lleva métrica propia."""
    import keras

    def metrica_sin_registrar(y_true: Any, y_pred: Any) -> Any:
        return y_pred

    red = keras.Sequential([keras.Input((MEDIDAS,)), keras.layers.Dense(1, activation="sigmoid")])
    red.set_weights(pesos)
    if metrica_propia:
        red.compile("sgd", "mse", metrics=[metrica_sin_registrar])
    return red


@contextlib.contextmanager
def carpeta_vacia() -> Iterator[Path]:
    """Ahí no hay archivos antiguos que engañen a la prueba, ni del alumno que ella pueda pisar."""
    # Windows no deja borrar un archivo que la respuesta, o Keras al fallar, haya dejado abierto.
    with TemporaryDirectory(ignore_cleanup_errors=True) as carpeta, contextlib.chdir(carpeta):
        yield Path(carpeta)
