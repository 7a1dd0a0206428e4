"""The search for the line that makes an answer fail: in the feedback, and in the notebook."""

import ast
import random
from contextlib import suppress

import pytest

from course.notebook.verdict import verdict_of
from course.pages.exercises import Scored
from course.run.host.runner import Runner
from helpers.diagnosticos import catalogo
from helpers.retoques import CLASES, retoques
from tests.run.notebooks import answer, job, judged, student, teacher
from tests.units.bench import ROOT, UNITS, source_of
from tests.units.kernel import kernel_in

SET_UP = teacher("import numpy as np\nimport helpers")
PROPORTIONS = "lambda azar: (azar.proporcion(), azar.proporcion())"
ARRAYS = "lambda azar: azar.rng.permutation(azar.entero(2, 30)) * 1.5"


@pytest.fixture(scope="module")
def told():
    def told(code, right, cases, *later):
        body = f"prueba.referencia('f', {right}, {cases})\nprueba.comparar(f)"
        cells = SET_UP, answer(code), judged("a", body), *later
        outcome = runner.run_one(job(*cells, answers=["f"]))
        return outcome, verdict_of(outcome.notebook.cells[2])

    with Runner(1) as runner:
        yield told


@pytest.mark.parametrize(
    ("code", "right", "kind", "place"),
    [
        ("q = 1 - p * s\nreturn q", "(1 - p) * s", "parentesis", (2, "1 - p * s")),
        ("return p/p+s", "p / (p + s)", "parentesis", (2, "p/p+s")),
        ("x = s\nreturn p^2 + x^2", "p**2 + s**2", "operador", (3, "^")),
        ("año = p\nreturn año + s / año", "p + s / (1 - p)", "contrario", (3, "año")),
        ("a = p * p\nreturn a + 1", "p * s + 1", "nombre", (2, "p")),
        ("return abs(p - s)", "p - s", "sobra", (2, "abs")),
        ("return s / p", "p / s", "orden", (2, "s / p")),
        ("return p + 3 * s", "p + 2 * s", "constante", (2, "3")),
        ("return 1 + s / p", "1 + s**2 / p", "falta", (2, "s")),
    ],
)
def test_a_slip_in_a_formula_is_pointed_at(told, code, right, kind, place):
    code = "def f(p, s):\n    " + code.replace("\n", "\n    ")
    _, verdict = told(code, f"lambda p, s: {right}", PROPORTIONS)
    _, (_, marked, _), _ = Scored("", "", 0, None, False, True, verdict.message).message_parts
    assert verdict.diagnoses == [f"linea_{kind}"]
    assert f"Mira la línea {place[0]}:" in verdict.message
    assert marked == place[1]
    assert "Mezclas tipos" not in verdict.message


LOOP = "t = 0\nfor v in x:\n    t += v * v\n    return t"
ENDLESS = "t = n = 0\nwhile n < len(x):\n    t += x[n] * 2\n    n += 1\nreturn t + 0.25"


@pytest.mark.parametrize(
    ("code", "right", "kind", "line"),
    [
        (LOOP, "(x * x).sum()", "bucle", 5),
        (ENDLESS, "2 * x.sum() + 0.5", "constante", 6),
        ("return np.argmax(x)", "np.argmin(x)", "funcion", 2),
        ("return np.sum(x >= 1.5)", "np.sum(x > 1.5)", "comparacion", 2),
        ("y = x.astype(int) % 2\nreturn ~y", "1 - x.astype(int) % 2", "operador", 3),
    ],
)
def test_a_slip_with_arrays_is_pointed_at(told, code, right, kind, line):
    code = "def f(x):\n    " + code.replace("\n", "\n    ")
    _, verdict = told(code, f"lambda x: {right}", ARRAYS)
    assert verdict.diagnoses == [f"linea_{kind}"]
    assert f"Mira la línea {line}:" in verdict.message
    assert told(code, f"lambda x: {right}", ARRAYS)[1] == verdict


def test_no_line_is_blamed_unless_one_edit_mends_every_case(told):
    _, verdict = told(
        "def f(p, s):\n    a = p + 7\n    return a - s", "lambda p, s: p * s", PROPORTIONS
    )
    assert "línea" not in verdict.message and not verdict.diagnoses


def test_edits_that_spoil_the_kernel_move_no_point(told):
    code = """
        import os
        calls = []
        def f(p, s):
            calls.append(p)
            if p > 2:
                os._exit(1)
            return p * s + 7 * s
        """
    later = student("before = len(calls)"), judged("b", "prueba.exigir(before < 50, 'no')")
    outcome, verdict = told(code, "lambda p, s: p / s", PROPORTIONS, *later)
    assert (outcome.points, outcome.notes) == ({"a": 0, "b": 1}, [])
    assert verdict.message.startswith("He llamado")


@pytest.mark.parametrize(
    ("code", "right", "diagnosis"),
    [
        ("def f(x):\n    x.sort()\n    return x[0]", "x.min()", "modifica_los_datos"),
        (
            "y = []\ndef f(x):\n    y.clear()\n    y.extend(2 * x)\n    return y",
            "2 * x",
            "depende_de_otras_llamadas",
        ),
        ("def f(x):\n    x.sort()\n    return x", "x.sort() or x", None),
    ],
)
def test_side_effects_are_caught_unless_the_right_version_has_them(told, code, right, diagnosis):
    _, verdict = told(code, repr(f"def f(x): return {right}"), ARRAYS)  # As releasing writes it.
    assert (verdict and verdict.diagnoses[0]) == diagnosis


@pytest.mark.parametrize("wrong", ["m // 61", "m // 59", "max(m - 1, 0) // 60", "min(m // 60, 14)"])
def test_the_short_form_draws_the_whole_range_and_the_solutions_own_numbers(told, wrong):
    right, cases = repr("def f(m): return m // 60"), "lambda azar: azar.entero(0, 900)"
    assert told(f"def f(m):\n    return {wrong}", right, cases)[0].points == {"a": 0}


def test_a_check_with_its_own_right_version_asks_only_for_the_result(told):
    outcome, _ = told("def f(x):\n    x.sort()\n    return x[0]", "lambda x: x.min()", ARRAYS)
    assert outcome.points == {"a": 1}


def test_the_notebook_points_at_a_line_only_if_its_example_is_enough():
    check = "@helpers.comprobar('A')\ndef _(prueba):\n    prueba.llamar(f, {}).debe_ser({})"
    with kernel_in(ROOT) as kernel:
        kernel.run("import helpers\n\ndef f(a, b):\n    return a / a + b")
        shown = kernel.run(check.format("7, 23", 0.233333), watched=True).shown
        assert "Mira la línea 4" in shown and "(a + b)" not in shown
        assert "línea" not in kernel.run(check.format("1, 1", 0.5), watched=True).shown
        assert "línea" not in kernel.run(check.format("7, 23", 0.233333)).message  # As nbgrader.
        assert kernel.run("print(f(7, 23))").stdout == "24.0\n"


@pytest.mark.parametrize("unit", UNITS)
def test_an_edit_points_inside_its_line_and_nearly_always_parses(unit):
    solutions = [c.source for c in source_of(unit).cells if c.source.startswith("# Respuesta")]
    edits = [(source, edit) for source in solutions for edit in retoques(source)]
    parsed = 0
    for source, edit in (sample := random.Random(0).sample(edits, 200)):
        assert 0 <= edit.desde < edit.hasta <= len(source.splitlines()[edit.linea - 1])
        with suppress(SyntaxError):
            parsed += bool(ast.parse(edit.codigo))
    assert parsed > 0.95 * len(sample)


def test_each_kind_of_edit_has_its_question():
    assert all("?" in catalogo()[kind].explicacion for kind in CLASES)
