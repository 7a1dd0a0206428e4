"""A leak, a flattered figure, and the alarms of a screening."""

from random import Random

from course.problems import WHOLE, Problem, family
from course.problems.stories import (
    SETTINGS,
    Counts,
    equals,
    hundredths,
    number,
    paragraphs,
    percent,
    table,
)

UNIT = "04_validacion"


@family(UNIT, "Un test con repetidas", "Un test limpio")
def leak(rng: Random) -> Problem:
    s, clean, leaked = rng.choice(SETTINGS), rng.randint(40, 110), rng.randint(15, 60)
    clean_hits, leaked_hits = round(clean * rng.uniform(0.55, 0.85)), leaked - rng.randint(1, 3)
    sick, hits = clean + leaked, clean_hits + leaked_hits
    return Problem(
        paragraphs(
            f"{s.opening} En el test hay {sick} {s.cases} {s.sick}, y el modelo detecta {hits}. "
            f"Al revisar los archivos ves que {leaked} de esas {sick} estaban también en el "
            f"conjunto de entrenamiento; de ellas, detecta {leaked_hits}.",
            f"**¿Qué sensibilidad cabe esperar con {s.cases} nuevas?**",
        ),
        answer=clean_hits / clean,
        steps=[
            "Las repetidas son una fuga: salen del test, tanto las acertadas como las falladas.",
            f"Quedan {sick} − {leaked} = {clean}, y detecta {hits} − {leaked_hits} = {clean_hits}.",
            f"Sensibilidad = {clean_hits} / {clean} {equals(clean_hits / clean)}.",
        ],
        mistakes={
            "fuga_entre_conjuntos": hits / sick,
            "denominador_equivocado": clean_hits / sick,
            "entrenamiento_en_vez_de_test": leaked_hits / leaked,
        },
    )


@family(UNIT, "La cifra que se publica", "El examen final")
def flattered_figure(rng: Random) -> Problem:
    s, (training, validation, test) = rng.choice(SETTINGS), rng.sample("ABC", 3)
    # Sizes give nothing away, and the test is not always the worst.
    rates = {training: (0.88, 0.98), validation: (0.76, 0.92), test: (0.68, 0.88)}
    sick = {name: rng.randint(60, 190) for name in "ABC"}
    hits = {name: round(sick[name] * rng.uniform(*rates[name])) for name in "ABC"}
    uses = {
        training: "se ajustaron los pesos",
        validation: rng.choice(
            ["se eligió la mejor de veinte redes", "se decidió cuándo dejar de entrenar"]
        ),
        test: "no se tomó ninguna decisión",
    }
    return Problem(
        paragraphs(
            f"{s.opening} Con el conjunto A {uses['A']}; con el B {uses['B']}, y con el C "
            f"{uses['C']}. Esto hace el modelo con las {s.cases} {s.sick} de cada uno:",
            table(
                ["Conjunto", "Dan positivo", "Dan negativo"],
                *([name, hits[name], sick[name] - hits[name]] for name in "ABC"),
            ),
            "**¿Qué sensibilidad debe figurar en el informe?**",
        ),
        answer=hits[test] / sick[test],
        steps=[
            f"El {training} es el entrenamiento y el {validation}, la validación: los dos han "
            f"influido en el modelo. El test es el {test}.",
            f"Sensibilidad = {hits[test]} / ({hits[test]} + {sick[test] - hits[test]}) "
            f"{equals(hits[test] / sick[test])}.",
        ],
        mistakes={
            "entrenamiento_en_vez_de_test": hits[training] / sick[training],
            "validacion_en_vez_de_test": hits[validation] / sick[validation],
            "fuga_entre_conjuntos": sum(hits.values()) / sum(sick.values()),
        },
    )


@family(UNIT, "Las alarmas de un cribado", "Del test al cribado")
def screening_alarms(rng: Random) -> Problem:
    s, total, prevalence = rng.choice(SETTINGS), 10_000 * rng.randint(2, 9), hundredths(rng, 1, 6)
    fn, fp = rng.randint(2, 14), 2 * rng.randint(3, 16)
    c = Counts(50 - fn, fn, fp, 200 - fp)  # With these sizes, every count below is whole.
    sensitivity, false_rate = c.tp / c.sick, c.fp / c.healthy
    sick = round(total * prevalence)
    true, false = sick * sensitivity, (total - sick) * false_rate
    return Problem(
        paragraphs(
            f"{s.opening} Esta es su matriz de test:",
            c.matrix(s),
            f"Ahora va a examinar {number(total)} {s.cases}, de las que solo el "
            f"{percent(prevalence)} son {s.sick}.",
            "**¿Cuántos positivos cabe esperar en total?**",
        ),
        answer=true + false,
        steps=[
            f"Habrá {sick} {s.sick} y {number(total - sick)} {s.healthy}.",
            f"Positivos entre las {s.sick}: {sick} × {c.tp} / {c.sick} = {number(true)}.",
            f"Entre las {s.healthy}: {number(total - sick)} × {c.fp} / {c.healthy} "
            f"= {number(false)}.",
            f"En total, {number(true)} + {number(false)} = {number(true + false)}.",
        ],
        mistakes={
            "prevalencia_ignorada": total * c.positive / c.total,
            "especificidad_sin_complementar": true + (total - sick) * (1 - false_rate),
            "peso_de_los_sanos": true + total * false_rate,
            "sin_falsas_alarmas": true,
        },
        form=WHOLE,
    )
