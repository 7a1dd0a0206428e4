"""Values as JSON, which is all that a judge takes from a kernel.

Reading them builds only the types named here, and runs no code that the sender chooses.
"""

import base64
import builtins
import sys
from collections import namedtuple
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from helpers.pruebas.fallos import Fallo, RespuestaIncorrecta, SinResolver

_COLLECTIONS = {kind.__name__: kind for kind in (list, tuple, set, frozenset)}
_WRITTEN: dict[str, type] = {kind.__name__: kind for kind in (Decimal, Fraction, complex)}
_DTYPES = "biufcSUmM"  # Never objects, which an array holds as addresses.


def encode(value: Any, refer: Callable[[Any], object]) -> object:
    """Turn a value into JSON's types. `refer` describes each part of it that is not plain data."""

    def each(parts: Any) -> list[object]:
        return [encode(part, refer) for part in parts]

    pandas = sys.modules.get("pandas")
    match value:
        case np.generic() if value.dtype.kind in _DTYPES:
            return ["scalar", encode(np.asarray(value), refer)]
        case None | bool() | int() | float() | str():
            return value
        case tuple() if fields := getattr(value, "_fields", None):
            return ["named", type(value).__name__, fields, each(value)]
        case list() | tuple() | set() | frozenset():
            return [next(n for n, k in _COLLECTIONS.items() if isinstance(value, k)), each(value)]
        case dict():
            return ["dict", each(value), each(value.values())]
        case range():
            return ["range", value.start, value.stop, value.step]
        case bytes():
            return ["bytes", base64.b64encode(value).decode()]
        case Decimal() | Fraction() | complex() if type(value) in _WRITTEN.values():
            return [type(value).__name__, str(value)]
        case np.ma.MaskedArray():
            return ["masked", *each([np.asarray(value), np.ma.getmaskarray(value)])]
        case np.ndarray() if value.dtype.kind in _DTYPES:
            return ["array", value.dtype.str, value.shape, encode(value.tobytes(), refer)]
        case np.ndarray():
            return ["objects", value.shape, each(value.flat)]
        case _ if value is ...:
            return ["..."]
        case _ if pandas and isinstance(value, pandas.Index):
            return ["Index", *each([value.to_numpy(), list(value.names)])]
        case _ if pandas and isinstance(value, pandas.Series):
            return ["Series", *each([value.to_numpy(), value.index, str(value.dtype), value.name])]
        case _ if pandas and isinstance(value, pandas.DataFrame):
            columns = [column.reset_index(drop=True) for _, column in value.items()]
            return ["DataFrame", *each([columns, value.index, value.columns])]
        case _ if hasattr(type(value), "__array__") and not isinstance(value, np.generic):
            return encode(np.asarray(value)[()], refer)  # Such as a tensor.
    return ["reference", refer(value)]


def decode(data: Any, resolve: Callable[[Any], object]) -> Any:
    """Undo `encode`. `resolve` makes an object of what `refer` said."""

    def each(parts: list[Any]) -> list[Any]:
        return [decode(part, resolve) for part in parts]

    match data:
        case None | bool() | int() | float() | str():
            return data
        case [kind, parts] if kind in _COLLECTIONS:
            return _COLLECTIONS[kind](each(parts))
        case [kind, str(text)] if kind in _WRITTEN:
            return _WRITTEN[kind](text)
        case ["named", name, fields, parts]:
            return namedtuple(name, fields, rename=True)(*each(parts))
        case ["dict", keys, values]:
            return dict(zip(each(keys), each(values), strict=True))
        case ["range", start, stop, step]:
            return range(start, stop, step)
        case ["bytes", str(text)]:
            return base64.b64decode(text)
        case ["scalar", array]:
            return np.asarray(decode(array, resolve))[()]
        case ["masked", *parts]:
            return np.ma.masked_array(*each(parts))
        case ["array", str(dtype), shape, content] if np.dtype(dtype).kind in _DTYPES:
            return np.frombuffer(decode(content, resolve), dtype).reshape(shape).copy()
        case ["objects", shape, parts]:
            return np.fromiter(each(parts), object).reshape(shape)
        case ["..."]:
            return ...
        case ["Index" | "Series" | "DataFrame" as kind, *parts]:
            return _table(kind, *each(parts))
        case ["reference", description]:
            return resolve(description)
    raise ValueError("not a value")


def describe_error(error: BaseException) -> list[Any]:
    if isinstance(error, Fallo):
        return ["Fallo", isinstance(error, SinResolver), error.mensaje, error.diagnosticos]
    base = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    name = error.name if isinstance(error, NameError) else None
    return [base.__name__, type(error).__name__, str(error)[:10_000], name]


def rebuild_error(base: str, kind: Any, text: str, detail: Any) -> Exception:
    """An exception like the one described, but never one that ends a loop or a process."""
    if base == "Fallo":
        return (SinResolver if kind else RespuestaIncorrecta)(str(text), map(str, detail))
    parent = getattr(builtins, base, None)
    is_error = isinstance(parent, type) and issubclass(parent, Exception)
    bases: Any = (parent if is_error and base.endswith("Error") else Exception,)
    cls: Any = type(kind, bases, {"__str__": lambda _: str(text), "name": detail})
    return cls.__new__(cls)


def _table(kind: str, *parts: Any) -> Any:
    import pandas as pd

    if kind == "Index":
        labels, names = parts
        if len(names) > 1:
            return pd.MultiIndex.from_tuples(labels, names=names)
        return pd.Index(labels, name=names[0], tupleize_cols=False)
    if kind == "Series":
        values, index, dtype, name = parts
        return pd.Series(values, index, str(dtype), name)
    columns, index, names = parts
    table = pd.DataFrame(dict(enumerate(columns)), range(len(index)))
    return table.set_axis(index).set_axis(names, axis=1)
