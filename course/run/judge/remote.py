"""The student, as a check sees them from the judge: data, and handles on what is not data."""

import io
import json
import operator
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FunctionType, MethodType
from typing import Any

from course.run.wire import plain, stand_ins
from course.run.wire.channel import Channel
from course.run.wire.messages import Kind
from helpers.pruebas.alumno import Alumno

# NumPy would take `__array_interface__` for an address in this process, so the rest stay here.
_SPECIAL_NAMES = ("__name__", "__doc__", "__sklearn_clone__", "__sklearn_tags__")


class KernelLost(BaseException):
    """Not an Exception, so that no check takes it for a wrong answer."""


class Handle:
    """An object in the kernel. It has no operators: they would show it what it is compared with."""

    def __init__(self, student: "RemoteStudent", number: int) -> None:
        self._student, self._number = student, number

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name not in _SPECIAL_NAMES:
            raise AttributeError(name)
        return self._student.ejecutar(getattr, self, name)

    def __repr__(self) -> str:
        return self._student.ejecutar(repr, self)

    def __deepcopy__(self, memo: object) -> "Handle":
        return self


_ABILITIES: dict[str, Any] = {
    "__call__": lambda self, /, *args, **kwargs: self._student.call(self, args, kwargs),
    "__getitem__": lambda self, key: self._student.ejecutar(operator.getitem, self, key),
    "__iter__": lambda self: iter(self._student.ejecutar(list, self)),
    "__len__": lambda self: self._student.ejecutar(len, self),
}


class RemoteStudent(Alumno):
    """Lasts for one cell."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._handles: dict[int, Handle] = {}
        self._lent: list[Any] = []  # What the kernel may call back, and do nothing else with.
        self._relevos: dict[str, Any] = {}
        self._is_lost = False

    def ejecutar(self, observador: Any, *args: Any) -> Any:
        return self.call(observador, args, {})

    def call(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        return self._ask("call", function, args, kwargs, self._relevos)

    def values_of(self, names: list[str]) -> dict[str, Any]:
        """Those that the student's notebook has defined."""
        found = self._ask("get", names)
        return {name: found[name] for name in names if name in found}

    @contextmanager
    def con_relevos(self, variables: dict[str, Any], relevos: dict[str, Any]) -> Iterator[None]:
        self._relevos = relevos
        try:
            with super().con_relevos(variables, relevos):
                yield
        finally:
            self._relevos = {}
            self._lent.clear()

    def _ask(self, *request: Any) -> Any:
        message = self._pickled(request)
        while not self._is_lost:
            self._channel.send(Kind.RELAY, None, message)
            kind, _, reply = self._channel.receive()
            if kind is Kind.ABORT:
                self._is_lost = True
                break
            match json.loads(reply):
                case ["return", value]:
                    return plain.decode(value, self._handle)
                case ["raise", *error]:
                    raise plain.rebuild_error(*error)
                case callback:
                    message = self._call_back(callback)
        raise KernelLost

    def _call_back(self, request: Any) -> bytes:
        try:
            number, args, kwargs = plain.decode(request, self._handle)
            return self._pickled(("return", self._lent[number](*args, **kwargs)))
        except Exception as error:
            return self._pickled(("raise", *plain.describe_error(error)))

    def _handle(self, description: Any) -> Handle:
        number, kind, abilities = description
        if number not in self._handles:
            methods = {name: _ABILITIES[name] for name in abilities}
            self._handles[number] = type(kind, (Handle,), methods)(self, int(number))
        return self._handles[number]

    def _pickled(self, message: tuple[Any, ...]) -> bytes:
        """Pickle is safe in this direction, and names a library's code without carrying any."""
        _Pickler(stream := io.BytesIO(), self._lent).dump(message)
        return stream.getvalue()


class _Pickler(pickle.Pickler):
    def __init__(self, stream: io.BytesIO, lent: list[Any]) -> None:
        super().__init__(stream)
        self._lent = lent

    def persistent_id(self, value: Any) -> object:
        if isinstance(value, Handle):
            return "yours", value._number, ""
        if isinstance(value, FunctionType | MethodType | type) and _is_the_checks_own(value):
            self._lent.append(value)
            return "mine", len(self._lent) - 1, value.__name__
        return None

    def reducer_override(self, value: Any) -> Any:
        if not _is_the_checks_own(type(value)):
            return NotImplemented
        if "keras" not in sys.modules or not isinstance(value, sys.modules["keras"].Metric):
            raise TypeError(f"A check cannot send its own {type(value).__name__} to the kernel.")
        methods = {name: getattr(value, name) for name in stand_ins.METRIC_METHODS}
        return stand_ins.keras_metric, (value.name, methods)


def _is_the_checks_own(code: Any) -> bool:
    owner = type(code.__self__) if isinstance(code, MethodType) else code
    return owner.__module__ == "__main__"
