"""F1, the ROC and PR curves, and averages over several classes."""

from functools import partial
from itertools import pairwise
from random import Random
from statistics import harmonic_mean, mean

from matplotlib.axes import Axes

from course.problems import WHOLE, Problem, family
from course.problems.stories import SETTINGS, Counts, equals, number, paragraphs, table
from helpers.colores import AZUL

UNIT = "07_mnist"
Point = tuple[int, int]  # In tenths, so that it can be read exactly from the grid.


@family(UNIT, "F1", "Precisión, recall y F1")
def f1(rng: Random) -> Problem:
    s = rng.choice(SETTINGS)
    fn, fp = rng.sample([rng.randint(4, 20), rng.randint(35, 110)], 2)
    c = Counts(rng.randint(30, 120), fn, fp, rng.randint(300, 800))
    precision, recall = c.tp / c.positive, c.tp / c.sick
    answer = harmonic_mean([precision, recall])
    return Problem(
        paragraphs(
            f"{s.opening} Entre {c.total} {s.cases} hay {c.sick} {s.sick}. El modelo da "
            f"{c.positive} positivos, y {c.tp} son correctos.",
            "**¿Cuánto vale F1?**",
        ),
        answer=answer,
        steps=[
            f"Precisión = {c.tp} / {c.positive} {equals(precision)}.",
            f"Recall = {c.tp} / {c.sick} {equals(recall)}.",
            f"F1 = 2 × precisión × recall / (precisión + recall) {equals(answer)}.",
        ],
        mistakes={
            "media_aritmetica": mean([precision, recall]),
            "f1_sin_el_dos": answer / 2,
            "precision_por_exactitud": harmonic_mean([(c.tp + c.tn) / c.total, recall]),
        },
    )


@family(UNIT, "Leer una curva PR", "Una precisión a la carta")
def pr_curve(rng: Random) -> Problem | None:
    s, sick, floor = rng.choice(SETTINGS), 10 * rng.randint(12, 90), rng.randint(5, 7)
    # Precision falls under the floor, comes back over it, and falls for good.
    dip, back = rng.randint(3, 5), rng.randint(6, 9)
    first, second = sorted(rng.sample(range(1, dip), 2))
    points = [(first, rng.randint(floor + 2, 10)), (second, floor + 1), (dip, floor)]
    points += [(recall, floor + 1 - (recall - back)) for recall in range(back, 11)]
    false_alarms = [recall * (10 - precision) / precision for recall, precision in points]
    if false_alarms != sorted(false_alarms):  # A lower threshold cannot take any back.
        return None
    escaped = [sick * (10 - recall) // 10 for recall, _ in points]
    recall, precision = (tenths / 10 for tenths in points[3])
    return Problem(
        paragraphs(
            f"{s.opening} La figura muestra su curva PR, medida en un conjunto con {sick} "
            f"{s.cases} {s.sick}; cada punto es un umbral. Se pide una precisión de al menos "
            f"0.{floor}5, y se elige el punto que la cumple con el umbral más bajo.",
            f"**¿Cuántas {s.cases} {s.sick} se escapan?**",
        ),
        answer=escaped[3],
        steps=[
            "Al bajar el umbral sube el recall: de los puntos que cumplen, interesa el que está "
            f"más a la derecha. Tiene precisión {precision} y recall {recall}.",
            f"Se escapan {sick} × (1 − {recall}) = {escaped[3]}.",
        ],
        mistakes={
            "umbral_mas_alto": escaped[0],
            "precision_siempre_creciente": escaped[1],
            "precision_por_recall": sick * (1 - precision),
            "detectados_por_escapados": sick * recall,
        },
        form=WHOLE,
        figure=partial(_plot, points, "Recall", "Precisión"),
    )


@family(UNIT, "Leer una curva ROC", "PR o ROC")
def roc_curve(rng: Random) -> Problem | None:
    s, sick, healthy = rng.choice(SETTINGS), 10 * rng.randint(5, 30), 100 * rng.randint(6, 30)
    across, up = sorted(rng.sample(range(1, 8), 3)), sorted(rng.sample(range(4, 10), 3))
    points = [(0, 0), *zip(across, up, strict=True), (10, 10)]
    slopes = [(y2 - y1) / (x2 - x1) for (x1, y1), (x2, y2) in pairwise(points)]
    if slopes != sorted(slopes, reverse=True):
        return None
    area = sum((x2 - x1) * (y1 + y2) / 200 for (x1, y1), (x2, y2) in pairwise(points))
    false_rate, recall = (tenths / 10 for tenths in rng.choice(points[1:-1]))
    tp, fp = sick * recall, healthy * false_rate
    return Problem(
        paragraphs(
            f"{s.opening} La figura muestra su curva ROC, con un AUC de {number(area)}, medida con "
            f"{sick} {s.cases} {s.sick} y {healthy} {s.healthy}. Se elige el umbral que da un "
            f"recall de {recall}.",
            "**¿Qué precisión tiene el modelo con ese umbral?**",
        ),
        answer=tp / (tp + fp),
        steps=[
            f"A la altura {recall}, la curva da una tasa de falsos positivos de {false_rate}.",
            f"TP = {sick} × {recall} {equals(tp)} y FP = {healthy} × {false_rate} {equals(fp)}.",
            f"Precisión = {number(tp)} / ({number(tp)} + {number(fp)}) {equals(tp / (tp + fp))}.",
        ],
        mistakes={
            "auc_por_precision": area,
            "precision_por_recall": recall,
            "prevalencia_ignorada": recall / (recall + false_rate),
            "especificidad_sin_complementar": tp / (tp + healthy - fp),
        },
        figure=partial(_plot, points, "Tasa de falsos positivos", "Recall"),
    )


@family(UNIT, "La media macro", "Las diez cifras")
def macro_average(rng: Random) -> Problem:
    scene, names = rng.choice(
        [
            ("Un servicio de urgencias clasifica los casos", ["Leve", "Medio", "Grave"]),
            ("Un filtro reparte el correo", ["Normal", "Oferta", "Spam"]),
            ("Una planta de reciclaje separa los envases", ["Plástico", "Vidrio", "Metal"]),
            ("Un banco clasifica los pagos", ["Normal", "Error", "Fraude"]),
        ]
    )
    matrix = [[rng.randint(1, 14) for _ in names] for _ in names]
    hits = [rng.randint(120, 240), rng.randint(30, 70), rng.randint(8, 25)]
    for n, row in enumerate(matrix):
        row[n] = hits[n]
    rows, columns = list(map(sum, matrix)), list(map(sum, zip(*matrix, strict=True)))
    asked, line, totals, others = rng.choice(
        [("el recall", "fila", rows, columns), ("la precisión", "columna", columns, rows)]
    )
    rates = [hit / total for hit, total in zip(hits, totals, strict=True)]
    return Problem(
        paragraphs(
            f"{scene} en tres clases. En su matriz, las filas son la realidad y las columnas, la "
            "predicción:",
            table(["", *names], *([name, *row] for name, row in zip(names, matrix, strict=True))),
            f"**¿Cuánto vale {asked} macro?**",
        ),
        answer=mean(rates),
        steps=[
            f"En cada clase, {asked} sale de dividir sus aciertos por el total de su {line}.",
            *(f"{names[n]}: {hits[n]} / {totals[n]} {equals(rates[n])}." for n in range(3)),
            f"La macro es la media de los tres valores: {number(mean(rates))}.",
        ],
        mistakes={
            "macro_por_micro": sum(hits) / sum(rows),
            "precision_por_recall": mean(h / total for h, total in zip(hits, others, strict=True)),
        },
    )


def _plot(points: list[Point], across: str, up: str, axes: Axes) -> None:
    ticks, limits = [tenths / 10 for tenths in range(11)], (-0.03, 1.03)
    axes.plot([x / 10 for x, _ in points], [y / 10 for _, y in points], "o-", color=AZUL)
    axes.set(xlabel=across, ylabel=up, xticks=ticks, yticks=ticks, xlim=limits, ylim=limits)
    axes.tick_params(labelsize=9)
    axes.grid()
