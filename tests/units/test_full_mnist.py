"""Unit 7's own split, models and solutions, on all 60,000 images. Takes a few minutes."""

import os
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_score

import helpers
from course.notebook import cells
from tests.units.bench import source_of

pytestmark = [
    pytest.mark.skipif(
        not os.environ.get("MNIST_FULL"), reason="set MNIST_FULL to MNIST's 60,000 training images"
    ),
    pytest.mark.xdist_group("full_mnist"),
]

SET_UP = {"importar", "dividir_datos", "crear_sgd", "crear_bosque"}


def to_five_places(expected):
    return pytest.approx(expected, abs=5e-6)


@pytest.fixture(scope="module")
def unit():
    X, y = helpers.cargar_mnist(os.environ["MNIST_FULL"])
    assert len(X) == 60_000, "MNIST_FULL must name all the training images"
    names = {"X": X, "y": y}
    for cell in source_of("07_mnist").cells:
        if cell.cell_type == "code" and (cell.id in SET_UP or cells.is_answer(cell)):
            exec(cell.source, names)
    return SimpleNamespace(**names)


@pytest.fixture(scope="module")
def sgd_scores(unit):
    return unit.get_scores(unit.sgd, unit.X_train, unit.es_5_train, 3)


def precision_and_recall(unit, predicted):
    (TN, FP), (FN, TP) = confusion_matrix(unit.es_5_train, predicted)
    return unit.get_precision_recall_f1(TP, TN, FP, FN)[:2]


def test_accuracy_by_fold(unit, sgd_scores):
    # From the scores, which saves training the same three models again.
    hits = (sgd_scores > 0) == unit.es_5_train
    folds = StratifiedKFold(3).split(unit.X_train, unit.es_5_train)
    assert [hits[fold].mean() for _, fold in folds] == to_five_places([0.96193, 0.95800, 0.93579])
    always_no = cross_val_score(
        unit.SiempreNo(), unit.X_train, unit.es_5_train, cv=3, scoring="accuracy"
    )
    assert always_no == to_five_places(np.array([0.90957, 0.90786, 0.90857]))


def test_matrix_and_metrics_of_sgd(unit, sgd_scores):
    TP, TN, FP, FN = unit.get_matriz_cv(unit.sgd, unit.X_train, unit.es_5_train, 3)
    assert [[TN, FP], [FN, TP]] == [[36715, 1449], [571, 3265]]
    metrics = unit.get_precision_recall_f1(TP, TN, FP, FN)
    assert metrics == to_five_places((0.69262, 0.85115, 0.76374))
    assert roc_auc_score(unit.es_5_train, sgd_scores) == to_five_places(0.96606)


def test_threshold_for_90_percent_precision(unit, sgd_scores):
    threshold = unit.get_umbral(unit.es_5_train, sgd_scores, 0.9)
    assert threshold == pytest.approx(8023.079, abs=5e-4)
    assert precision_and_recall(unit, sgd_scores >= threshold) == to_five_places((0.90023, 0.61392))


def test_forest_on_three_folds(unit):
    scores = unit.get_scores(unit.bosque, unit.X_train, unit.es_5_train, 3)
    assert precision_and_recall(unit, scores > 0.5) == to_five_places((0.99004, 0.85480))
    assert roc_auc_score(unit.es_5_train, scores) == to_five_places(0.99822)


def test_forest_on_two_folds(unit):
    areas = unit.comparar_auc([unit.bosque], unit.X_train, unit.es_5_train, 2)
    assert areas == to_five_places([0.99772])
