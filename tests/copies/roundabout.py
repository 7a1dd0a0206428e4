"""Model-written answers to a teacher's own plain exercises: usual ones, and a long way round."""

from typing import NamedTuple


class Exercise(NamedTuple):
    head: str
    usual: list[str]  # Bodies. The first is the model answer.
    roundabout: str  # 19 lines with the head.
    disguise: dict[str, str]  # One variable renamed, and one line changed.


MEAN = Exercise(
    "def media(xs):",
    [
        "return sum(xs) / len(xs)",
        "n = len(xs)\nreturn sum(xs) / n",
        "total = 0\nfor x in xs:\n    total += x\nreturn total / len(xs)",
        "s = 0\nn = 0\nfor x in xs:\n    s = s + x\n    n = n + 1\nreturn s / n",
        "import statistics\nreturn statistics.mean(xs)",
    ],
    """lista = []
for x in xs:
    lista.append(x)
n = 0
for x in lista:
    n = n + 1
total = 0
i = 0
while i < n:
    valor = lista[i]
    total = total + valor
    i = i + 1
if n == 0:
    res = 0
else:
    res = total / n
res = float(res)
return res""",
    {"total": "suma", "valor = lista[i]": "valor = lista[n - 1 - i]"},
)
MAXIMUM = Exercise(
    "def mayor(xs):",
    [
        "m = xs[0]\nfor x in xs:\n    if x > m:\n        m = x\nreturn m",
        "return max(xs)",
        "return sorted(xs)[-1]",
        "m = xs[0]\nfor i in range(1, len(xs)):\n    if xs[i] > m:\n        m = xs[i]\nreturn m",
        "m = None\nfor x in xs:\n    if m is None or x > m:\n        m = x\nreturn m",
    ],
    """copia = list(xs)
vistos = {}
for k in range(len(copia)):
    vistos[k] = 0
for a in range(len(copia)):
    for b in range(len(copia)):
        if copia[a] >= copia[b]:
            vistos[a] = vistos[a] + 1
sitio = -1
listo = False
while not listo:
    sitio += 1
    if vistos[sitio] == len(copia):
        listo = True
salida = []
salida.append(copia[sitio])
ultimo = salida.pop()
return ultimo""",
    {"vistos": "puntos", "sitio += 1": "sitio = sitio + 1"},
)
VOWELS = Exercise(
    "def vocales(s):",
    [
        "return sum(c in 'aeiou' for c in s.lower())",
        "n = 0\nfor c in s.lower():\n    if c in 'aeiou':\n        n += 1\nreturn n",
        "return len([c for c in s if c.lower() in 'aeiou'])",
        "return sum(s.lower().count(v) for v in 'aeiou')",
        "n = 0\nfor c in s:\n    if c in 'aeiouAEIOU':\n        n = n + 1\nreturn n",
    ],
    """letras = []
for i in range(len(s)):
    letras.append(s[i].lower())
cuenta = {}
for c in letras:
    if c not in cuenta:
        cuenta[c] = 0
    cuenta[c] = cuenta[c] + 1
claves = list(cuenta.keys())
claves.sort()
n = 0
while len(claves) > 0:
    c = claves.pop()
    if 'aeiou'.find(c) != -1:
        n = n + cuenta[c]
    else:
        n = n + 0
return n""",
    {"letras": "trozos", "claves.sort()": "claves.reverse()"},
)
EXERCISES = {"media": MEAN, "mayor": MAXIMUM, "vocales": VOWELS}

# Long, but as a textbook has them: two honest students may write each word for word.
MERGE_SORT = """if len(xs) <= 1:
    return xs
mitad = len(xs) // 2
a = ordenar(xs[:mitad])
b = ordenar(xs[mitad:])
res = []
i = j = 0
while i < len(a) and j < len(b):
    if a[i] <= b[j]:
        res.append(a[i])
        i += 1
    else:
        res.append(b[j])
        j += 1
res.extend(a[i:])
res.extend(b[j:])
return res"""
FOUR_COUNTERS = """tp = 0
tn = 0
fp = 0
fn = 0
for i in range(len(real)):
    if real[i] == 1 and dicho[i] == 1:
        tp += 1
    elif real[i] == 0 and dicho[i] == 0:
        tn += 1
    elif real[i] == 0 and dicho[i] == 1:
        fp += 1
    else:
        fn += 1
return tp, tn, fp, fn"""
SORTING = Exercise(
    "def ordenar(xs):",
    [
        MERGE_SORT,
        "xs = list(xs)\nfor i in range(len(xs)):\n    for j in range(len(xs) - i - 1):\n"
        "        if xs[j] > xs[j + 1]:\n            xs[j], xs[j + 1] = xs[j + 1], xs[j]\nreturn xs",
    ],
    MERGE_SORT,
    {"mitad": "medio"},
)
COUNTING = Exercise(
    "def contar(real, dicho):",
    [
        "pares = list(zip(real, dicho))\n"
        "return tuple(pares.count(p) for p in [(1, 1), (0, 0), (0, 1), (1, 0)])",
        "from sklearn.metrics import confusion_matrix\n"
        "tn, fp, fn, tp = confusion_matrix(real, dicho).ravel()\nreturn tp, tn, fp, fn",
    ],
    FOUR_COUNTERS,
    {"tp": "vp"},
)
CONVENTIONAL = {"ordenar": SORTING, "contar": COUNTING}
