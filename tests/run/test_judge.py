"""What crosses between a check and the student's code, and what never does."""

import json
import math
from collections import namedtuple
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from course.run.wire import plain
from tests.run.notebooks import check, flagged, judged, printed, student, teacher, told

SET_UP = teacher(
    "import helpers, numpy as np\ndata = np.random.rand(3)\n"
    "def close(a, b): return abs(a - b) < 1e-9"
)
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary()
VALUES = st.recursive(
    LEAVES
    | st.fractions()
    | st.frozensets(st.integers(), max_size=1)
    | arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0)),
    lambda parts: st.lists(parts) | st.tuples(parts, parts) | st.dictionaries(LEAVES, parts),
    max_leaves=6,
)


def crossed(value):
    return plain.decode(json.loads(json.dumps(plain.encode(value, repr))), str)


@settings(derandomize=True, deadline=None)
@given(VALUES)
def test_plain_values_cross_unchanged(value):
    assert repr(crossed(value)) == repr(value)


@pytest.mark.parametrize(
    "value",
    [
        ...,
        range(1, 9, 2),
        Decimal("0.10"),
        Fraction(1, 3),
        1 + 2j,
        np.float32(math.nan),
        np.True_,
        np.str_("sí"),
        namedtuple("Pair", "low high")(1, 2),
        np.array([1, "a", None], object),
        np.ma.masked_array([1, 2], [True, False]),
        pd.Series([1.5, None], ["a", "b"], name="x"),
        pd.DataFrame({"n": [1, 2], "s": ["a", None], "c": pd.Categorical(["u", "v"])}),
        pd.DataFrame([[1, 2]], pd.MultiIndex.from_tuples([(1, "a")], names=["i", "j"]), ["x", "x"]),
        pd.DataFrame({"when": pd.to_datetime(["2026-01-02"])}).set_index("when"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_so_do_these(value):
    assert (type(crossed(value)).__name__, repr(crossed(value))) == (
        type(value).__name__,
        repr(value),
    )


@pytest.mark.parametrize("dtype", ["O", "O,O", "V8", "T"])
def test_no_array_of_addresses_is_built(dtype):
    with pytest.raises(ValueError, match="not a value"):
        plain.decode(["array", dtype, [1], ["bytes", "AAAAAAAAAAA="]], str)


@pytest.mark.parametrize(
    ("code", "body"),
    [
        ("mean = data.mean()", "assert close(mean, data.mean())"),
        ("def f(x): return x + 1", "assert f(1) == 2 and f(x=2) == 3"),
        ("def f(g): return g(2)", "prueba.llamar(f, lambda x: x * x).debe_ser(4)"),
        (
            "def f(): return (n for n in range(3))",
            "assert list(prueba.llamar(f).valor) == [0, 1, 2]",
        ),
        (
            "class C:\n    n = 1\n    def me(s): return s",
            "c = C()\nassert c.me() is c and c.n == 1",
        ),
        ("def f(): raise KeyError('k')", "try: f()\nexcept LookupError: return\nassert False"),
        ("f = 3", "assert not callable(f) and globals().get('absent') is None"),
    ],
)
def test_a_check_uses_the_students_names_as_if_they_were_at_hand(run, code, body):
    outcome = run(SET_UP, student(code), judged("a", body), answers=["mean", "f", "C"])
    assert (outcome.points, outcome.notes) == ({"a": 1}, [])


def test_an_argument_that_was_changed_in_place_needs_review(run):
    body = "rows = [2, 1]\nf(rows)\nassert rows == [2, 1]"
    outcome = run(SET_UP, student("def f(rows): rows.sort()"), judged("a", body))
    assert flagged(outcome)
    assert "in place" in told(outcome)


def test_a_check_that_hangs_is_the_teachers_to_look_at(run):
    outcome = run(
        SET_UP,
        student("x = 1"),
        judged("a", "while True: pass"),
        judged("b", "assert x == 1"),
        timeout=0.5,
    )
    assert outcome.points == {"a": 0, "b": 1}
    assert flagged(outcome)


def test_a_judge_carries_nothing_from_one_submission_to_the_next(runner, run):
    first = judged("a", "global left\nleft = 1\nprueba.relevo('f')(lambda: 1)")
    assert run(SET_UP, first).points == {"a": 1}
    later = (
        judged("b", "assert g() == 1"),
        judged("c", "assert left"),
        teacher("helpers.resumen({})"),
    )
    outcome = run(SET_UP, student("def f(): return 0\ndef g(): return f()"), *later)
    assert outcome.points == {"b": 0, "c": 0}
    assert "0 de 2" in printed(outcome.notebook.cells[-1])


def test_the_judge_is_confined_too(run, runner, private):
    if runner.exposure:
        pytest.skip("No confinement here")
    (secret := private / "marks.txt").touch()
    outcome = run(SET_UP, judged("a", f"open({str(secret)!r})"), check("b", "pass"))
    assert "PermissionError" in told(outcome)
