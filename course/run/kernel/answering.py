"""Answers the judge: it makes the calls that it is asked for, and returns plain data."""

import io
import json
import pickle
from collections.abc import Callable
from typing import Any

from course.run import limits
from course.run.wire import plain
from course.run.wire.channel import Channel
from course.run.wire.messages import Finding, Kind
from helpers.pruebas import alumno
from helpers.pruebas.silencio import silencio

_ABILITIES = ("__call__", "__getitem__", "__iter__", "__len__")


class Answering:
    def __init__(
        self,
        channel: Channel,
        namespace: dict[str, Any],
        look_up: Callable[[list[str]], dict[str, Any]],
        look_into: Callable[[BaseException], object],
    ) -> None:
        self._channel, self._namespace = channel, namespace
        self._look_up, self._look_into = look_up, look_into
        self.objects: dict[int, Any] = {}  # Those that the judge has handles on.

    def answer(self, request: bytes) -> bytes:
        """Serve one request, and return the reply."""
        try:
            return self._serve(*self._load(request))
        except BaseException as error:
            self._look_into(error)
            return json.dumps(["raise", *plain.describe_error(error)]).encode()

    def _serve(self, verb: str, *details: Any) -> bytes:
        if verb == "get":
            return self._dump(["return", self._encode(self._look_up(*details))])
        function, args, kwargs, relevos = details
        is_observer = str(getattr(function, "__module__", "")).startswith("helpers.")
        watched = [] if is_observer else [args, kwargs]  # An observer hands the answer copies.
        given = self._dump(self._encode(watched))
        with silencio(), alumno.actual.con_relevos(self._namespace, relevos):
            value = self._encode(function(*args, **kwargs))
        # The judge keeps its own copy: taking ours would let an answer choose the check's data.
        if given != self._dump(self._encode(watched)):
            self._channel.send(Kind.FINDING, [Finding.CHANGED_INPUT, ""])
        return self._dump(["return", value])

    def _callback(self, number: int, name: str) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            message = self._dump(self._encode([number, args, kwargs]))
            while True:
                self._channel.send(Kind.RELAY, None, message)
                verb, *details = self._load(reply := self._channel.receive().blob)
                if verb == "return":
                    return details[0]
                if verb == "raise":
                    raise plain.rebuild_error(*details)
                message = self.answer(reply)  # The judge needs something of what it was given.

        call.__name__ = name
        return call

    def _encode(self, value: Any) -> object:
        return plain.encode(value, self._refer)

    def _refer(self, value: Any) -> object:
        self.objects[id(value)] = value
        kind = type(value)
        able = [n for n in _ABILITIES if any(n in vars(base) for base in kind.__mro__)]
        return id(value), kind.__name__, able

    def _dump(self, reply: object) -> bytes:
        if len(message := json.dumps(reply).encode()) > limits.MESSAGE:
            raise MemoryError("the result is too large to be examined")
        return message

    def _load(self, message: bytes) -> Any:
        answering = self

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, reference: tuple[str, int, str]) -> Any:
                whose, number, name = reference
                if whose == "yours":
                    return answering.objects[number]
                return answering._callback(number, name)

        return Unpickler(io.BytesIO(message)).load()
