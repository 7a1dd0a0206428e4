"""Exercises whose stub stands in a cell with no nbgrader metadata, with model-written answers."""

from typing import NamedTuple


class Exercise(NamedTuple):
    stub: str
    test: str
    right: str
    wrong: str


def function(name: str, stub: str, right: str = "return 2 * x") -> Exercise:
    head = f"def {name}(x):\n    "
    return Exercise(head + stub, f"assert {name}(3) == 6", head + right, head + "return x")


def variable(name: str, stub: str) -> Exercise:
    right = f"valores = [1, 2, 3]\n{name} = sum(valores)"
    return Exercise(stub, f"assert {name} == 6", right, f"{name} = 5")


EXERCISES = {
    "pass": function("a", "# your code here\n    pass"),
    "raise": function("b", "raise NotImplementedError"),
    "wrong_value": function("c", "return 0  # Cambia esto."),
    "no_body": function("d", "# your code here"),
    "none": variable("e", "e = None"),
    "ellipsis": variable("f", "f = ..."),
    "zero": variable("g", "g = 0"),
    "comment": variable("h", "# your code here"),
    "bare_raise": variable("i", "# YOUR CODE HERE\nraise NotImplementedError()"),
    "empty": variable("j", ""),
    "helper": Exercise(
        "def k(x):\n    pass",
        "assert k(3) == 6",
        "import operator\n\ndef por(a, b):\n    return operator.mul(a, b)\n\n"
        "def k(x):\n    return por(x, 2)\n\nprint(k(1))",
        "def k(x):\n    return por_definir(x)",
    ),
    "given_lines": Exercise(
        "datos = [1, 2, 3]\ntotal = 0\nfor dato in datos:\n    pass  # Suma aquí.",
        "assert total == sum(datos) == 6",
        "datos = [1, 2, 3]\ntotal = 0\nfor dato in datos:\n    total += dato",
        "datos = [1, 2, 3]\ntotal = 0\nfor dato in datos:\n    total = dato",
    ),
    "on_an_earlier_one": function(
        "m", "y = a(x)\n    # Termina.\n    return x", "y = a(x)\n    return y"
    ),
    "in_place": Exercise(
        "tabla = {}\ntabla['n'] = None",
        "assert tabla == {'n': 6}",
        "tabla = {}\ntabla['n'] = 6",
        "tabla = {}\ntabla['n'] = 5",
    ),
}
