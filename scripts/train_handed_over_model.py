"""Train the model that units 4, 5 and 8 hand to the student, and write their files.

    python scripts/train_handed_over_model.py

The network is exercise 3.A's. Seeds are tried in order until one suits the lessons. Another
machine may train other weights, so reread those units' prose after running this.
"""

import json
import zipfile
from itertools import count
from pathlib import Path

import keras
import numpy as np
from sklearn.model_selection import train_test_split

from helpers.cancer import cargar_cancer

SOURCE = Path(__file__).parent.parent / "source"
HIDDEN_UNITS = [30, 60, 120, 200, 120, 60, 30, 15]
COMPARED_THRESHOLDS = [0.2, 0.3, 0.4, 0.5, 0.7, 0.8]
CANDIDATE_THRESHOLDS = [step / 20 for step in range(1, 20)]
PATIENTS_THRESHOLD = 0.3
# Rounding differs between processors; a score this far from a threshold never crosses it.
MARGIN = 1e-4

Split = dict[str, np.ndarray]


def split_patients(seed: int) -> Split:
    x, y = cargar_cancer()
    x_train, x_rest, y_train, y_rest = train_test_split(
        x, y, test_size=0.4, stratify=y, random_state=seed
    )
    x_validation, x_test, y_validation, y_test = train_test_split(
        x_rest, y_rest, test_size=0.5, stratify=y_rest, random_state=seed
    )
    return {
        "x_entrenamiento": x_train,
        "y_entrenamiento": y_train,
        "x_validacion": x_validation,
        "y_validacion": y_validation,
        "x_test": x_test,
        "y_test": y_test,
    }


def build_network() -> keras.Model:
    hidden = [keras.layers.Dense(units, activation="swish") for units in HIDDEN_UNITS]
    output = keras.layers.Dense(1, activation="sigmoid")
    return keras.Sequential([keras.Input((30,)), *hidden, output], name="modelo_entregado")


def train(split: Split, seed: int) -> keras.Model:
    """Return the trained network, uncompiled so that its file holds no optimiser state."""
    keras.backend.clear_session()
    keras.utils.set_random_seed(seed)
    model = build_network()
    model.compile(keras.optimizers.Adam(0.00001), loss="binary_crossentropy")
    # Unscaled features leave enough mistakes, of every kind, for the lessons to discuss.
    model.fit(
        split["x_entrenamiento"], split["y_entrenamiento"], epochs=30, batch_size=16, verbose=0
    )
    uncompiled = build_network()
    uncompiled.set_weights(model.get_weights())
    return uncompiled


def score(model: keras.Model, x: np.ndarray) -> np.ndarray:
    return np.asarray(model(x)).ravel()


def gap(scores: np.ndarray, thresholds: list[float]) -> float:
    return float(np.abs(np.subtract.outer(scores, thresholds)).min())


def shortcoming(model: keras.Model, split: Split) -> str | None:
    """Say why the lessons can't use this model, if they can't."""
    x, y = cargar_cancer()
    scores, test_scores = score(model, x), score(model, split["x_test"])
    kinds = 2 * y + (scores > PATIENTS_THRESHOLD)
    if np.bincount(kinds, minlength=4).min() < 2:
        return "fewer than two patients of some kind"
    positives = {int((test_scores > threshold).sum()) for threshold in COMPARED_THRESHOLDS}
    if len(positives) < len(COMPARED_THRESHOLDS):
        return "two thresholds give the same matrix"
    held_out = np.append(test_scores, score(model, split["x_validacion"]))
    if min(gap(scores, COMPARED_THRESHOLDS), gap(held_out, CANDIDATE_THRESHOLDS)) < MARGIN:
        return "a score lies on a threshold"
    return None


def make_portable(path: Path) -> None:
    """Leave out every option that is unset: an older Keras, like Colab's, refuses newer ones."""
    with zipfile.ZipFile(path) as archive:
        files = {entry: archive.read(entry) for entry in archive.infolist()}
    with zipfile.ZipFile(path, "w") as archive:
        for entry, content in files.items():
            if entry.filename == "config.json":
                content = json.dumps(json.loads(content, object_hook=without_unset)).encode()
            archive.writestr(entry, content)


def without_unset(fields: dict[str, object]) -> dict[str, object]:
    if "class_name" in fields:
        return fields
    return {key: value for key, value in fields.items() if value is not None and value is not False}


def write_files(model: keras.Model, split: Split) -> None:
    first, second = SOURCE / "04_validacion", SOURCE / "05_umbral"
    model.save(first / "modelo_entregado.keras")
    make_portable(first / "modelo_entregado.keras")
    np.savez_compressed(first / "particion.npz", allow_pickle=False, **split)
    for name in ("modelo_entregado.keras", "particion.npz"):
        (second / name).write_bytes((first / name).read_bytes())
    np.savez_compressed(
        SOURCE / "08_incertidumbre" / "scores_modelo_entregado.npz",
        y_validacion=split["y_validacion"],
        score_validacion=score(model, split["x_validacion"]),
        y_test=split["y_test"],
        score_test=score(model, split["x_test"]),
    )


def main() -> None:
    for seed in count():
        split = split_patients(seed)
        model = train(split, seed)
        reason = shortcoming(model, split)
        print(f"Seed {seed}: {reason or 'chosen'}", flush=True)
        if reason is None:
            write_files(model, split)
            return


if __name__ == "__main__":
    main()
