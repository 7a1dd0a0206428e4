"""Splitting the data, and a metric over batches."""

from random import Random
from statistics import mean

from course.problems import WHOLE, Problem, family
from course.problems.stories import SETTINGS, Counts, equals, paragraphs, table

UNIT = "03_red_neuronal"


@family(UNIT, "Dos cortes, tres conjuntos", "Tres conjuntos, tres trabajos")
def two_cuts(rng: Random) -> Problem | None:
    s, total = rng.choice(SETTINGS), 20 * rng.randint(30, 480)
    first, second = (rng.choice([0.1, 0.15, 0.2, 0.25, 0.3]) for _ in range(2))
    test = total * first
    rest = total - test
    validation = rest * second
    if not (test.is_integer() and validation.is_integer()):  # scikit-learn would round them up.
        return None
    return Problem(
        paragraphs(
            f"{s.scene} y quiere entrenar una red con las {total} que tiene etiquetadas. Aparta el "
            f"test con `train_test_split` y `test_size={first}`. Después parte lo que queda con "
            f"`test_size={second}`, para apartar la validación.",
            f"**¿Con cuántas {s.cases} se ajustan los pesos de la red?**",
        ),
        answer=rest - validation,
        steps=[
            f"Van a test {total} × {first} = {test:g}, y quedan {rest:g}.",
            f"De esas, van a validación {rest:g} × {second} = {validation:g}.",
            f"Para entrenar quedan {rest:g} − {validation:g} = {rest - validation:g}.",
        ],
        mistakes={"proporcion_del_resto": rest - total * second, "validacion_para_ajustar": rest},
        form=WHOLE,
    )


@family(UNIT, "Una métrica por lotes", "Una métrica con memoria")
def metric_over_batches(rng: Random) -> Problem:
    s, batches = rng.choice(SETTINGS), []
    for healthy in rng.sample([rng.randint(4, 9), rng.randint(12, 20), rng.randint(23, 28)], 3):
        fp, fn = rng.randint(1, min(7, healthy // 2)), rng.randint(0, 2)
        batches.append(Counts(32 - healthy - fn, fn, fp, healthy - fp))
    tn, fp = sum(b.tn for b in batches), sum(b.fp for b in batches)
    return Problem(
        paragraphs(
            f"{s.opening} Keras recorre las {s.cases} de validación en tres lotes:",
            table(
                ["Lote", "TP", "FN", "FP", "TN"],
                *([n, b.tp, b.fn, b.fp, b.tn] for n, b in enumerate(batches, 1)),
            ),
            "**¿Qué especificidad debe dar, al terminar, una métrica bien escrita?**",
        ),
        answer=tn / (tn + fp),
        steps=[
            "Se acumulan los recuentos de todos los lotes y se divide solo al final.",
            f"TN = {' + '.join(str(b.tn) for b in batches)} = {tn} y "
            f"FP = {' + '.join(str(b.fp) for b in batches)} = {fp}.",
            f"Especificidad = {tn} / ({tn} + {fp}) {equals(tn / (tn + fp))}.",
        ],
        mistakes={
            "especificidad_por_lotes": mean(b.tn / b.healthy for b in batches),
            "especificidad_por_lotes:ultimo": batches[-1].tn / batches[-1].healthy,
            "vpp_por_sensibilidad": tn / sum(b.negative for b in batches),
            "tasa_complementaria": fp / (tn + fp),
        },
    )
