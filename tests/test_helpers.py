"""What students import: the two drawings, and the promises that every check makes."""

import subprocess
import sys
from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

import helpers
from course.notebook import cells
from helpers.pruebas.fallos import RespuestaIncorrecta, SinResolver
from tests.units.bench import ROOT, catalogue_of, source_of
from tests.units.kernel import kernel_in

COUNTS = {"TP": 8, "TN": 4, "FP": 3, "FN": 5}
CELLS = {"8 TP": (0, 0), "5 FN": (0, 1), "3 FP": (1, 0), "4 TN": (1, 1)}
METRICS = {
    "vpp": ("VPP (precisión)", (2, 0)),
    "vpn": ("VPN", (2, 1)),
    "sensibilidad": ("Sensibilidad", (0, 2)),
    "especificidad": ("Especificidad", (1, 2)),
    "prevalencia": ("Prevalencia", (2, 2)),
    "f1_score": ("F1", (2, 2)),
    "mcc": ("MCC", (2, 2)),
    "auc": ("AUC", (2, 2)),
}


def matrix(**arguments):
    axes = Figure().subplots()
    helpers.plot_matriz_confusion(axes, **COUNTS | arguments)
    return axes


def places(axes):
    """Each text, on one line, with its row and column as the reader sees them."""
    assert axes.yaxis_inverted() and not axes.xaxis_inverted()
    return {
        " ".join(text.get_text().split()): tuple(int(n) for n in text.get_position()[::-1])
        for text in axes.texts
    }


def colours(axes):
    return {(cell.get_y(), cell.get_x()): cell.get_facecolor() for cell in axes.patches}


def contrast(*pair):
    """As WCAG defines it, from lightness alone."""
    rgb = np.array([to_rgb(colour) for colour in pair])
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    dark, light = np.sort(linear @ [0.2126, 0.7152, 0.0722]) + 0.05
    return light / dark


def test_the_matrix_has_reality_in_rows_and_the_positive_first():
    axes = Figure().subplots()
    helpers.plot_matriz_confusion(axes, 8, 4, 3, 5)
    assert places(axes) == CELLS
    assert [label.get_text() for label in axes.get_yticklabels()] == ["Enfermo", "Sano"]
    assert [label.get_text() for label in axes.get_xticklabels()] == ["Positivo", "Negativo"]
    assert len(axes.patches) == 4


def test_prediction_is_on_top_under_the_title_and_reality_at_the_side():
    axes = matrix(titulo="Tórax")
    FigureCanvasAgg(axes.figure).draw()
    labels = [axes.title, axes.xaxis.label, axes.yaxis.label]
    assert [label.get_text() for label in labels] == ["Tórax", "Predicción", "Realidad"]
    title, top, side = (label.get_window_extent() for label in labels)
    assert title.y0 >= top.y1 > top.y0 > axes.bbox.y1
    assert side.x1 < axes.bbox.x0


def test_hits_are_green_errors_red_and_both_read_without_colour():
    axes = matrix()
    fill = colours(axes)
    assert [np.argmax(fill[place][:3]) for place in CELLS.values()] == [1, 0, 0, 1]
    assert contrast(fill[0, 0], fill[0, 1]) > 3
    for text in axes.texts:
        assert contrast(text.get_color(), fill[CELLS[text.get_text()]]) > 4.5


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(("value", "shown"), [(0.0, "0.00"), (2 / 3, "0.67")])
def test_any_metric_adds_a_row_and_a_column_and_zero_is_shown(metric, value, shown):
    axes = matrix(**{metric: value})
    label, place = METRICS[metric]
    assert places(axes) == CELLS | {f"{label} {shown}": place}
    assert len(axes.patches) == 9


def test_the_corner_holds_all_four():
    axes = matrix(prevalencia=0.65, f1_score=0.5, mcc=-0.25, auc=1)
    assert places(axes)["Prevalencia 0.65 F1 0.50 MCC -0.25 AUC 1.00"] == (2, 2)


def test_counts_of_any_numeric_type_are_written_whole():
    axes = matrix(TP=np.float32(8), TN=np.array([4]), FP=np.uint8(3), FN=1234567.0)
    assert set(places(axes)) == {"8 TP", "4 TN", "3 FP", "1234567 FN"}


@pytest.mark.parametrize("layout", [None, "constrained"])
def test_six_to_a_figure_stay_legible(layout):
    figure = Figure(figsize=(13, 8), layout=layout)
    for axes in figure.subplots(2, 3).flat:
        helpers.plot_matriz_confusion(axes, 3265, 36715, 1449, 571, **dict.fromkeys(METRICS, 0.5))
    FigureCanvasAgg(figure).draw()
    texts = [text for axes in figure.axes for text in axes.texts]
    assert min(text.get_fontsize() for text in texts) >= 7
    boxes = [text.get_window_extent() for text in texts]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_a_wrong_argument_to_the_matrix_is_named():
    with pytest.raises(TypeError, match="pasa solo uno"):
        helpers.plot_matriz_confusion(Figure().subplots(2), **COUNTS)
    with pytest.raises(TypeError, match="FP sea un solo número"):
        matrix(FP=np.array([1, 0, 1]))


@pytest.mark.parametrize("counts", [(7, 17, 4, 2), (0, 980, 0, 20), (0, 0, 0, 0)])
def test_each_person_has_an_icon_of_their_own(counts):
    TP, TN, FP, FN = counts
    axes = Figure().subplots()
    helpers.plot_personas(axes, *counts)
    icons = {
        (line.get_marker(), line.get_markerfacecolor() != "white"): len(line.get_xdata())
        for line in axes.lines
    }
    assert icons == {("s", True): TP, ("s", False): FN, ("o", True): FP, ("o", False): TN}
    assert len({tuple(xy) for line in axes.lines for xy in line.get_xydata()}) == sum(counts)
    legend = [text.get_text().partition(":")[0] for text in axes.get_legend().texts]
    assert legend == [f"{TP} TP", f"{FN} FN", f"{FP} FP", f"{TN} TN"]


def test_importing_loads_nothing_heavy_and_no_name_loads_a_model_library():
    code = (
        "import sys, helpers\n"
        "print({'numpy', 'matplotlib'} & set(sys.modules))\n"
        "from helpers import *\n"
        "print({'tensorflow', 'keras', 'sklearn', 'nbgrader', 'course'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert printed.split() == ["set()", "set()"]


def check(answer, expected):
    @helpers.comprobar("9.Z")
    def _(prueba):
        prueba.llamar(answer).debe_ser(expected)


class EqualsEverything:
    def __eq__(self, other):
        return True


class AgreeableFloat(EqualsEverything, float):
    def __sub__(self, other):
        return 0.0


def test_not_attempted_differs_from_wrong():
    def stub():
        raise NotImplementedError

    with pytest.raises(SinResolver, match="○ 9.Z: sin resolver.\nEn `stub`"):
        check(stub, 1)
    with pytest.raises(RespuestaIncorrecta, match="✗ 9.Z"):
        check(lambda: 2, 1)
    with pytest.raises(SinResolver, match="No encuentro `undefined`"):
        helpers.comprobar("9.Z")(lambda prueba: prueba.llamar(undefined))  # noqa: F821


def test_a_failure_says_what_was_called_what_came_back_and_what_is_off():
    def tasas(TP, FN):
        return TP / (TP + FN), TP / FN

    with pytest.raises(RespuestaIncorrecta) as failure:
        helpers.comprobar("9.Z")(
            lambda prueba: prueba.llamar(tasas, 3, 1).debe_ser({"TPR": 0.75, "FNR": 0.25})
        )
    assert str(failure.value).splitlines()[1:] == [
        "He llamado a tasas(3, 1).",
        "Ha devuelto (0.75, 3).",
        "El valor de FNR es mayor de lo esperado.",
    ]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (4.0, 4),
        (np.int64(4), 4),
        (np.float32(4) / np.float32(7), 4 / 7),
        (np.array(4 / 7), 4 / 7),
        (float("nan"), np.nan),
        ((8, 4, 3, 5), COUNTS),
        ([8.0, np.uint8(4), np.array([3]), 5], COUNTS),
        (np.array([8, 4, 3, 5], dtype="float32"), COUNTS),
        ((True, False), [1, 0]),
        (np.array([[1], [0]]), [1, 0]),
    ],
    ids=repr,
)
def test_a_right_answer_of_any_type_passes(given, expected, capsys):
    check(lambda: given, expected)
    assert capsys.readouterr().out == "✓ 9.Z: comprobación superada.\n"


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (np.nan, 0.5),
        (np.inf, 0.5),
        (0, np.nan),
        (None, np.nan),
        ("0.5", 0.5),
        ((8, 4, 3, np.nan), COUNTS),
        (EqualsEverything(), 0.5),
        ([EqualsEverything()] * 4, COUNTS),
        (AgreeableFloat(9), 0.5),
        (np.ma.masked_all(2), [1, 0]),
        ([], [1, 0]),
        (1, [1, 1]),
        ([[1, 1], [1, 1]], [1, 1]),
        (1_000_001, 1_000_000),
    ],
)
def test_a_check_is_not_fooled(given, expected):
    with pytest.raises(RespuestaIncorrecta, match="Ha devuelto"):
        check(lambda: given, expected)


@pytest.mark.parametrize(
    ("answer", "diagnosis"),
    [
        (lambda: print(4 / 7), "print_en_vez_de_return"),
        (lambda: None, "falta_return"),
        (lambda: 400 / 7, "porcentaje"),
        (lambda: 0.57, "redondeo"),
        (lambda: 4 / 0, "denominador_cero"),
    ],
)
def test_slips_common_to_all_exercises_are_named(answer, diagnosis):
    with pytest.raises(RespuestaIncorrecta) as failure:
        check(answer, 4 / 7)
    assert failure.value.diagnosticos == [diagnosis]


@pytest.fixture(scope="module")
def kernel():
    with kernel_in(ROOT) as kernel:
        yield kernel


def test_warnings_and_prints_never_reach_the_test_cell(kernel):
    ran = kernel.run("""
import logging, os, sys, warnings, numpy as np, helpers

def noisy():
    print("hola")
    print("hola", file=sys.stderr)
    os.write(2, b"hola")
    warnings.warn("hola")
    logging.warning("hola")
    return np.float64(0) / 0

helpers.comprobar("9.Z")(lambda prueba: prueba.llamar(noisy).debe_ser(np.nan))
""")
    assert (ran.error, ran.stderr, ran.stdout) == (None, "", "✓ 9.Z: comprobación superada.\n")


@pytest.mark.parametrize(
    ("unit", "about"),
    [
        ("01_matriz_confusion", "reuses 1.D"),
        ("01_matriz_confusion", "reuses 1.C"),
        ("02_bayes", "ten thousand people, through 2.C"),
    ],
)
def test_building_on_a_missing_answer_costs_nothing_more(kernel, unit, about):
    (answer,) = (right for right in catalogue_of(unit)["right"] if right["about"] == about)
    exercise = answer["cell"].replace("respuesta", "prueba")
    kernel.run("%reset -f\nimport numpy as np, helpers")
    kernel.run(answer["code"])
    errors = {
        cell.id: kernel.run(cell.source).error
        for cell in source_of(unit).cells
        if cells.is_test(cell)
    }
    assert {test for test, error in errors.items() if not error} == {
        test for test in errors if test.startswith(exercise)
    }


def test_a_curve_that_stops_short_is_told_so():
    def dibujar():
        x = np.linspace(0, 0.1, 30)
        plt.plot(x, x)

    with pytest.raises(RespuestaIncorrecta, match="va de 0 a 0.1, y debe cubrir"):
        helpers.comprobar("9.Z")(
            lambda prueba: prueba.dibujar(dibujar).debe_pasar_por("y", {0.5: 0.5}, desde=0, hasta=1)
        )
