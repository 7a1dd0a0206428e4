"""Notice, and undo, changes to the modules, classes and hooks that tests rely on."""

import builtins
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from operator import attrgetter, is_
from types import FunctionType, ModuleType
from typing import Any

# This module's functions get builtins of their own, which a patch to the real ones leaves alone.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]

MISSING: Any = object()
_BUILTINS = frozenset(name for name in vars(builtins) if not name.startswith("_"))
_FUNCTION_PARTS = ("__code__", "__defaults__", "__kwdefaults__")


@dataclass(frozen=True)
class Change:
    owner: str
    key: str
    old: Any
    new: Any
    undo: Callable[[], object]
    strict: bool = True  # Part of the checks, which not even a library has cause to change.


def is_code(value: object) -> bool:
    return callable(value) or issubclass(type(value), ModuleType | property | classmethod)


class Namespace:
    """The attributes of a module, class or instance, or the items of a dictionary."""

    def __init__(self, label: str, owner: Any, keys: Collection[str], strict: bool) -> None:
        self._label, self._owner, self._strict = label, owner, strict
        self._live = owner if type(owner) is dict else vars(owner)
        self._type = type(owner)
        self.keys = set(keys)
        self.accept()

    def accept(self) -> None:
        self._seen = dict(self._live)

    def is_unchanged(self) -> bool:
        live, seen = self._live, self._seen
        same = len(live) == len(seen) and all(map(is_, list(live.values()), seen.values()))
        return same and type(self._owner) is self._type

    def changes(self) -> Iterator[Change]:
        live = dict(self._live)
        if type(self._owner) is not self._type:
            undo = partial(object.__setattr__, self._owner, "__class__", self._type)
            yield Change(self._label, "__class__", self._type, type(self._owner), undo)
        added = (key for key in live.keys() - self._seen.keys() if self._shadows(key, live[key]))
        for key in [*self.keys, *added]:
            old, new = self._seen.get(key, MISSING), live.get(key, MISSING)
            if old is not new:
                yield Change(self._label, key, old, new, partial(self._put, key, old), self._strict)

    def _shadows(self, key: str, value: object) -> bool:
        """Whether a new attribute hides something that was found further on."""
        if not self._strict or type(self._owner) is dict or not is_code(value):
            return False
        if isinstance(self._owner, ModuleType):
            return key in _BUILTINS and not isinstance(value, type) and self._owner is not builtins
        bases = self._owner.__mro__[1:] if isinstance(self._owner, type) else self._type.__mro__
        return any(is_code(vars(base).get(key)) for base in bases)

    def _put(self, key: str, value: object) -> None:
        if isinstance(self._owner, type):
            if value is MISSING:
                type.__delattr__(self._owner, key)
            else:
                type.__setattr__(self._owner, key, value)
        elif value is MISSING:
            del self._live[key]
        else:
            self._live[key] = value


class Functions:
    """A function can be given another body while it stays in its place."""

    def __init__(self) -> None:
        self._functions: list[FunctionType] = []
        self._seen: dict[str, list[object]] = {part: [] for part in _FUNCTION_PARTS}

    def add(self, functions: list[FunctionType]) -> None:
        self._functions += functions
        for part, seen in self._seen.items():
            seen += map(attrgetter(part), functions)

    def accept(self) -> None:
        for part, seen in self._seen.items():
            seen[:] = map(attrgetter(part), self._functions)

    def is_unchanged(self) -> bool:
        return all(
            all(map(is_, map(attrgetter(part), self._functions), seen))
            for part, seen in self._seen.items()
        )

    def changes(self) -> Iterator[Change]:
        for part, seen in self._seen.items():
            for function, old in zip(self._functions, seen, strict=True):
                if (new := getattr(function, part)) is not old:
                    undo = partial(setattr, function, part, old)
                    yield Change(function.__qualname__, part, old, new, undo)


class Hooks:
    """A list of callbacks. Libraries come and go from these, so only newcomers count."""

    def __init__(self, label: str, fetch: Callable[[], list[Any]]) -> None:
        self._label, self._fetch = label, fetch
        self.accept()

    def accept(self) -> None:
        self._seen = list(self._fetch())

    def is_unchanged(self) -> bool:
        live = self._fetch()
        return len(live) == len(self._seen) and all(map(is_, live, self._seen))

    def changes(self) -> Iterator[Change]:
        live = self._fetch()
        for hook in list(live):
            if not any(hook is seen for seen in self._seen):
                yield Change(self._label, "", MISSING, hook, partial(_drop, live, hook), False)


class Tracer:
    """A trace function can make a test jump over its assertions."""

    def __init__(self, label: str, get: Callable[[], Any], put: Callable[[Any], None]) -> None:
        self._label, self._get, self._put = label, get, put
        self.accept()

    def accept(self) -> None:
        self._seen = self._get()

    def is_unchanged(self) -> bool:
        return self._get() is self._seen

    def changes(self) -> Iterator[Change]:
        yield Change(self._label, "", MISSING, self._get(), partial(self._put, self._seen))


Watch = Namespace | Functions | Hooks | Tracer


def changes_in(watches: list[Watch]) -> tuple[list[Change], list[Watch]]:
    """All that has changed, and the watches that must `accept` once it has been dealt with."""
    changed = [watch for watch in watches if not watch.is_unchanged()]
    return [change for watch in changed for change in watch.changes()], changed


def _drop(hooks: list[Any], hook: object) -> None:
    hooks[:] = [other for other in hooks if other is not hook]
