"""The breast-cancer data, the eight patients, and the model that units 4, 5 and 8 hand over."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer
from sklearn.metrics import confusion_matrix

import helpers

SOURCE = Path(__file__).parents[1] / "source"
X, Y = helpers.cargar_cancer()
ILL, HEALTHY = np.flatnonzero(Y == 1).tolist(), np.flatnonzero(Y == 0).tolist()


class Scores:
    """A model that gives these scores to the 569 raw rows, in a column as Keras does."""

    def __init__(self, scores):
        self.scores = np.asarray(scores, "float32")

    def predict(self, x, verbose):
        assert np.array_equal(x, load_breast_cancer().data)
        return self.scores.reshape(len(x), -1)


def right_except(scores):
    return Scores([scores.get(row, 0.8 if ill else 0.1) for row, ill in enumerate(Y)])


def test_the_ill_are_the_malignant_and_the_features_are_raw():
    data = load_breast_cancer()
    assert np.array_equal(X, data.data)
    assert (X.shape, Y.sum()) == ((569, 30), 212)
    assert set(data.target_names[data.target[Y == 1]]) == {"malignant"}


def test_the_eight_come_in_order_and_scores_of_0_and_1_count(capsys):
    expected = {
        ILL[9]: 0.31,  # TP
        ILL[3]: 1.0,
        HEALTHY[7]: 1.0,  # FP
        HEALTHY[2]: 0.32,
        HEALTHY[5]: 0.29,  # TN
        HEALTHY[9]: 0.0,
        ILL[6]: 0.0,  # FN
        ILL[1]: 0.28,
    }
    patients = helpers.get_pacientes_a_probar(right_except(expected | {ILL[0]: 0.2}))
    assert patients == list(expected)
    assert {type(row) for row in patients} == {int}
    assert capsys.readouterr().out == ""


def test_a_score_on_the_threshold_is_negative():
    model = right_except({ILL[0]: 0.5, ILL[1]: 0.2, HEALTHY[0]: 0.5})
    *_, nearest_tn, _, farthest_fn, nearest_fn = helpers.get_pacientes_a_probar(model, 0.5)
    assert (nearest_tn, farthest_fn, nearest_fn) == (HEALTHY[0], ILL[1], ILL[0])


def test_a_scarce_kind_is_named_and_nobody_is_repeated(capsys):
    patients = helpers.get_pacientes_a_probar(right_except({HEALTHY[4]: 0.9}))
    assert len(patients) == len(set(patients)) == 5
    assert patients[2] == HEALTHY[4]
    one_fp, no_fn = capsys.readouterr().out.splitlines()
    assert "solo hay un FP" in one_fp
    assert "no hay ningún FN" in no_fn


@settings(max_examples=25, deadline=None, derandomize=True)
@given(seed=st.integers(0, 10_000), threshold=st.floats(0.2, 0.8))
def test_they_are_the_nearest_and_farthest_of_each_kind(seed, threshold):
    model = Scores(np.random.default_rng(seed).permutation(569) / 568)
    distance = abs(model.scores - threshold)
    expected = []
    for ill, positive, picks in [
        (1, True, (min, max)),
        (0, True, (max, min)),
        (0, False, (min, max)),
        (1, False, (max, min)),
    ]:
        rows = np.flatnonzero((ill == Y) & ((model.scores > threshold) == positive))
        expected += [pick(rows, key=distance.__getitem__) for pick in picks]
    assert helpers.get_pacientes_a_probar(model, threshold) == expected


@pytest.mark.parametrize(
    ("scores", "threshold", "message"),
    [
        (np.zeros(569), 30, "entre 0 y 1"),
        (np.zeros((569, 2)), 0.3, "un solo score"),
        (np.full(569, np.nan), 0.3, "NaN"),
    ],
)
def test_bad_input_is_explained(scores, threshold, message):
    with pytest.raises(ValueError, match=message):
        helpers.get_pacientes_a_probar(Scores(scores), threshold)


@pytest.fixture(scope="module")
def model():
    import keras

    return keras.models.load_model(SOURCE / "04_validacion" / "modelo_entregado.keras")


@pytest.fixture(scope="module")
def split():
    return dict(np.load(SOURCE / "04_validacion" / "particion.npz"))


def test_the_split_holds_each_patient_once_with_their_label(split):
    parts = [
        np.c_[split[f"x_{name}"], split[f"y_{name}"]]
        for name in ("entrenamiento", "validacion", "test")
    ]
    assert [len(part) for part in parts] == [341, 114, 114]
    assert sorted(np.concatenate(parts).tolist()) == sorted(np.c_[X, Y].tolist())


@pytest.mark.slow
def test_units_4_5_and_8_share_one_model(model, split):
    for name in ("modelo_entregado.keras", "particion.npz"):
        in_4, in_5 = (SOURCE / unit / name for unit in ("04_validacion", "05_umbral"))
        assert in_4.read_bytes() == in_5.read_bytes()
    in_8 = np.load(SOURCE / "08_incertidumbre" / "scores_modelo_entregado.npz")
    for name in ("validacion", "test"):
        assert np.array_equal(in_8[f"y_{name}"], split[f"y_{name}"])
        assert np.allclose(in_8[f"score_{name}"], np.ravel(model(split[f"x_{name}"])), atol=1e-5)


def test_the_model_gives_the_figures_that_the_answer_keys_rest_on(model, split):
    def errors(name, threshold):
        positive = np.ravel(model(split[f"x_{name}"])) > threshold
        (_, FP), (FN, _) = confusion_matrix(split[f"y_{name}"], positive)
        return FP, FN

    on_test = {0.2: (16, 2), 0.3: (7, 2), 0.4: (2, 4), 0.5: (1, 4), 0.7: (0, 5), 0.8: (0, 8)}
    assert {threshold: errors("test", threshold) for threshold in on_test} == on_test
    assert errors("validacion", 0.5) == (1, 7)
    assert helpers.get_pacientes_a_probar(model) == [3, 461, 491, 464, 387, 431, 194, 213]
