"""Comparing an answer with a right version: what passes, and what a failure is told."""

import numpy as np
import pandas as pd
import pytest

import helpers
from helpers.pruebas.averias import AVERIAS
from helpers.pruebas.fallos import RespuestaIncorrecta
from helpers.pruebas.prueba import RELEVOS


@pytest.fixture(autouse=True)
def no_earlier_answers():
    yield
    RELEVOS.clear()


def right(y_true, y_score, threshold):
    ill, positive = np.asarray(y_true) == 1, np.ravel(y_score) > threshold
    return np.mean(positive[ill]), np.mean(~positive[~ill])


def cases(azar):
    threshold = azar.umbral()
    return *azar.pacientes(threshold), threshold


def failure(answer, *edges, errores=None):
    """On ordinary cases, or else on those edges."""
    globals()["rates"] = answer

    def check(prueba):
        own = {"benigno_como_positivo": lambda f, y_true: f(y_true=1 - y_true)}
        prueba.referencia("rates", right, cases, "TPR TNR", errores=errores or own)
        prueba.limite(rates, *edges) if edges else prueba.comparar(rates)  # noqa: F821

    try:
        helpers.comprobar("9.Z")(check)
    except RespuestaIncorrecta as found:
        return found
    return None


def inclusive(y, s, t):
    return right(y, s, t - 1e-9)


@pytest.mark.parametrize(
    ("answer", "diagnoses"),
    [
        (lambda y, s, t: right(y, s, 0.5), ["umbral_ignorado"]),
        (lambda y, s, t: right(y, s, t)[::-1], ["orden_de_resultados"]),
        (lambda y, s, t: np.round(right(y, s, t), 3), ["redondeo"]),
        (lambda y, s, t: [round(100 * x, 1) for x in right(y, s, t)], ["porcentaje", "redondeo"]),
        (lambda y, s, t: right(1 - y, s, 0.5), ["benigno_como_positivo", "umbral_ignorado"]),
        (lambda y, s, t: right(y, s, 0.5 if len(y) < 30 else t), []),
        (lambda y, s, t: print(right(y, s, t)), ["print_en_vez_de_return"]),
    ],
)
def test_a_misconception_is_named_only_if_it_explains_every_case(answer, diagnoses):
    assert failure(answer).diagnosticos == diagnoses


def test_a_cause_is_named_only_if_changing_it_alone_mends_the_failures():
    def wrong_on_lists(y, s, t):
        return (0.123, 0.456) if list in (type(y), type(s)) else right(y, s, t)

    assert failure(wrong_on_lists, "listas").diagnosticos == ["lista_en_vez_de_array"]
    assert failure(lambda y, s, t: ("Sí", "No"), "listas").diagnosticos == []
    assert "<array" not in failure(lambda y, s, t: (t, t)).mensaje


def test_the_same_answer_gets_the_same_message():
    first, second = (str(failure(lambda y, s, t: right(y[1:], s[1:], t))) for _ in range(2))
    assert first == second


@pytest.mark.parametrize("seed", range(5))
def test_an_edge_fails_only_for_its_edge_whatever_else_is_wrong(seed):
    scale = np.random.default_rng(seed).uniform(0.2, 0.9)
    for spoil in (lambda r: np.multiply(r, scale), lambda r: r[::-1], lambda r: np.round(r, 2)):
        assert failure(lambda *a, spoil=spoil: spoil(right(*a)))
        assert not failure(lambda *a, spoil=spoil: spoil(right(*a)), "empates", "listas", "columna")
        assert failure(lambda *a, spoil=spoil: spoil(inclusive(*a)), "empates")
    assert not failure(inclusive)
    assert failure(inclusive, "empates").diagnosticos == ["mayor_o_igual"]


def test_a_table_of_one_row_still_needs_its_labels():
    globals()["totals"] = lambda table: table.sum().reset_index(drop=True)

    def check(prueba):
        prueba.referencia("totals", lambda table: table.sum(), lambda _: pd.DataFrame({"a": [7]}))
        prueba.comparar(totals)  # noqa: F821

    with pytest.raises(RespuestaIncorrecta, match="tiene el índice"):
        helpers.comprobar("9.Z")(check)


def test_a_constant_passes_no_edge():
    assert failure(lambda y, s, t: (np.nan, np.nan), lambda y_true: {"y_true": 0 * y_true})


@pytest.mark.parametrize(
    ("errores", "fault"),
    [({"no_such_name": lambda f: f()}, "no_such_name"), ({"redondeo": lambda typo: 1}, "typo")],
)
def test_a_faulty_misconception_is_reported_and_changes_no_verdict(errores, fault):
    assert not failure(right, errores=errores)
    assert fault in AVERIAS[0]
    assert "Error" not in str(failure(lambda y, s, t: (t, t), errores=errores))


SERIES = pd.Series([3.0, np.nan], index=["norte", "sur"])
TABLE = pd.DataFrame({"zona": ["norte", "sur"], "media": [0.1 + 0.2, 2], "día": pd.Timestamp(0)})


@pytest.mark.parametrize(
    ("given", "expected", "complaint"),
    [
        ("sí", "sí", None),
        (np.array(["a", "b"]), ["a", "b"], None),
        (["b", "a"], {"a", "b"}, None),
        (SERIES.astype("float32").rename("x"), SERIES, None),
        (TABLE[["día", "media", "zona"]].assign(media=[0.3, 2]), TABLE, None),
        ([1, 2], pd.Series([1, 2]), None),
        ("si", "sí", "no es el esperado"),
        (["a", "a", "b"], {"a", "b"}, "no es el esperado"),
        (SERIES.set_axis(["sur", "norte"]), SERIES, "otro orden"),
        (SERIES.reset_index(drop=True), SERIES, r"tiene el índice \[0, 1\]"),
        (SERIES.to_numpy(), SERIES, "debería ser de tipo Series"),
        (SERIES.fillna(0), SERIES, "con índice 'sur', y no nan"),
        (TABLE.rename(columns={"zona": "Zona"}), TABLE, "tiene las columnas"),
        (TABLE.assign(zona="norte"), TABLE, "índice 1, columna 'zona'"),
        (TABLE[:1], TABLE, "debería tener 2"),
    ],
)
def test_text_and_tables_are_compared_with_their_labels(given, expected, complaint, capsys):
    def check():
        helpers.comprobar("9.Z")(lambda prueba: prueba.valor("x", given).debe_ser(expected))

    if complaint:
        with pytest.raises(RespuestaIncorrecta, match=complaint):
            check()
    else:
        check()
        assert capsys.readouterr().out.startswith("✓")
