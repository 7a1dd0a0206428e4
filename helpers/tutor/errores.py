"""Una línea en español para los errores de Python más comunes al empezar."""

import re

# Gana la primera que encaja con «Tipo: mensaje».
_PISTAS = {
    r"(Indentation|Tab)Error": "Revisa la sangría: las líneas de un mismo bloque empiezan en la "
    "misma columna, y tras unos dos puntos van cuatro espacios más adentro.",
    r"SyntaxError: expected ':'": "Faltan los dos puntos al final de la línea.",
    r".*(SyntaxError|InputError): .*(never closed|unmatched|not match|incomplete)": "Hay un "
    "paréntesis, un corchete o una llave sin su pareja.",
    r"SyntaxError: unterminated": "Hay unas comillas sin cerrar.",
    r"SyntaxError: invalid character": "Hay un signo que Python no admite, como unas comillas "
    "tipográficas o un menos copiado del enunciado. Vuelve a teclearlo.",
    r"SyntaxError: 'return' outside": "Ese `return` queda fuera de la función: sángralo.",
    r"SyntaxError": "Python no entiende esa línea. Busca, en ella o en la anterior, una coma, un "
    "paréntesis o un operador de más o de menos.",
    r"UnboundLocalError: .*'(\w+)'": "Usas `{0}` antes de darle un valor dentro de la función.",
    r"NameError: name '(\w+)'": "`{0}` no existe todavía. Ejecuta antes la celda que la crea, o "
    "revisa sus mayúsculas. Si querías escribir un texto, va entre comillas.",
    r".*(broadcast|shape|dimension)": "Las formas de los arrays no encajan. Imprime el `.shape` "
    "de cada uno, y busca de dónde sale el que no esperabas.",
    r"ValueError: .*truth value": "Un array entero no es verdadero ni falso. Usa `&`, `|` y `~`, "
    "con cada comparación entre paréntesis.",
    r"ValueError: .*values to unpack": "A la izquierda del `=` sobran o faltan variables.",
    r"IndexError": "Pides una posición que no existe. La primera es la 0; la última, `len(…) - 1`.",
    r"KeyError: (.+)": "No existe la clave {0}. Cuentan las mayúsculas y las tildes.",
    r"ZeroDivisionError": "Divides entre cero. Mira el denominador antes de dividir.",
    r"(Type|Attribute)Error: .*NoneType": "Algo vale `None`. ¿Le falta el `return` a una función?",
    r"TypeError: .*not callable": "Pones paréntesis tras algo que no es una función. ¿Falta un "
    "`*`, o has usado su nombre para una variable?",
    r"TypeError: .*(missing \d|positional argument|keyword argument)": "La llamada no lleva los "
    "argumentos que espera la función. Compárala con su `def`.",
    r"TypeError: .*(for \^|bitwise_xor)": "En Python, `^` no eleva: la potencia es `**`.",
    r"TypeError": "Mezclas tipos que no se pueden operar así, como un texto o una lista con un "
    "número. Mira el `type(…)` de cada uno.",
    r"AttributeError: .*attribute '(\w+)'": "Ese objeto no tiene `.{0}`. Revisa el nombre, y si es "
    "del tipo que crees.",
}


def es_una_pista(linea: str) -> bool:
    """Si es una de las de `en_espanol`."""
    return any(linea.endswith(pista[-25:]) for pista in _PISTAS.values())


def en_espanol(error: str) -> str:
    """Nada, si no es de los conocidos. El error va escrito como «Tipo: mensaje»."""
    encajes = ((re.match(patron, error), pista) for patron, pista in _PISTAS.items())
    return next((pista.format(*encaje.groups()) for encaje, pista in encajes if encaje), "")
