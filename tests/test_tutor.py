"""What a check and an error say in a kernel that someone is looking at."""

import nbformat
import pytest

from helpers.tutor.errores import en_espanol
from tests.units.bench import ROOT
from tests.units.kernel import kernel_in

CHECK = """
@helpers.comprobar("9.A")
def _(prueba):
    prueba.valor("x", x).debe_ser(1)
"""


@pytest.fixture(scope="module")
def shared():
    with kernel_in(ROOT) as kernel:
        yield kernel


@pytest.fixture
def run(shared):
    forget = "TROPIEZOS.clear(); _CON_TITULO.clear(); progreso.olvidar()"
    shared.run(f"%reset -f\nimport helpers\nexec({forget!r}, vars(helpers.tutor.celdas))")
    return lambda source: shared.run(source, watched=True)


@pytest.mark.parametrize(
    ("slip", "said"),
    [
        ("x = (1", "sin su pareja"),
        ("x = b", "entre comillas"),
        ("y = 1 / 0\nx = 1", "línea 1"),
        ("if True:\nx = 1", "sangría"),
    ],
)
def test_a_check_knows_that_the_answer_has_just_failed(run, slip, said):
    run("x = 1")
    run(slip)
    failed = run(CHECK)
    assert failed.error and said in failed.shown
    run("x = 1")
    assert run(CHECK).shown.startswith("✓")


def test_an_error_below_the_answer_does_not_fail_it(run):
    assert "posición que no existe" in run("x = 1\n[][x]").shown
    assert run(CHECK).shown.startswith("✓")


def test_waiting_for_an_exercise_passes_from_cell_to_cell(run):
    assert "Aquí va tu respuesta" in run('raise NotImplementedError("Sustituye esta línea")').shown
    assert "falta ejecutar tu respuesta" in run(CHECK).shown
    for lesson in ("doble = 2 * x", "print(doble)"):
        assert "espera al ejercicio 9.A" in run(lesson).shown
        run("def otra():\n    doble = 0\ndict(doble=0)")


def test_after_a_restart_a_check_says_what_to_run(run):
    released = nbformat.read(next(ROOT.glob("release/01*/*.ipynb")), 4)
    checks = [cell.source for cell in released.cells if "comprobar(" in cell.source]
    run("del helpers")
    assert all("Ejecuta antes las celdas de arriba" in run(check).message for check in checks)


def test_an_answer_that_was_left_as_a_stub_is_unsolved(run):
    run('# Respuesta 9.A\ndef x():\n    raise NotImplementedError("Sustituye esta línea")')
    assert "sin resolver" in run(CHECK.replace('valor("x", x)', "llamar(x)")).shown


def test_the_summary_forgets_a_check_whose_answer_has_changed(run):
    check = CHECK.replace('valor("x", x)', "llamar(f)")
    for cell in ("def g(): return 1", "# Respuesta 9.A\ndef f(): return g()", check):
        run(cell)
    run("# Respuesta 9.A\ndef f(): return g()")
    assert "1 de 1" in run("helpers.resumen()").stdout
    run("def g(): return 2")
    assert "0 de 1" in run("helpers.resumen()").stdout


def test_a_scratch_cell_that_fails_does_not_undo_the_answer(run):
    run("# Respuesta 9.A\nx = 1")
    run("x, y = 1, 2, 3")
    assert run(CHECK).shown.startswith("✓")


def test_what_only_a_hidden_test_can_judge_is_not_called_passed(run):
    assert run('helpers.comprobar("9.A")(lambda prueba: prueba.parcial())').shown.startswith("✎")


def test_a_students_text_stays_text_on_a_card(run):
    run("x = '<img src=x>'")
    assert "<img" not in run(CHECK).html and "&lt;img" in run(CHECK).html


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("x = “a”", "tipográficas"),
        ("'1' + 1", "Mezclas tipos"),
        ("np.ones(2) + np.ones(3)", "formas"),
        ("print()[0]", "None"),
        ("{}['vpp']", "'vpp'"),
        ("a, b = 1, 2, 3", "sobran o faltan"),
        ("raise OSError", ""),
    ],
)
def test_pythons_real_messages_get_their_line(code, said):
    with pytest.raises(Exception) as caught:  # noqa: B017
        exec(f"import numpy as np\n{code}")
    hint = en_espanol(f"{caught.typename}: {caught.value}")
    assert said in hint and bool(hint) == bool(said)
