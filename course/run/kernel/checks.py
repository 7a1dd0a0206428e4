"""Which parts of the kernel make up the checks, and which changes to them are tampering."""

import builtins
import sys
from collections.abc import Iterable
from functools import partial
from operator import attrgetter
from types import FunctionType, ModuleType
from typing import Any

from course.run.kernel.authors import Authors
from course.run.kernel.patches import (
    MISSING,
    Change,
    Functions,
    Hooks,
    Namespace,
    Tracer,
    Watch,
    changes_in,
    is_code,
)

# As in patches.py: this code runs while the real builtins may be patched.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]

# Watched whole. Of other libraries, only the names that the teacher's cells mention are watched.
_CHECKS = (
    "cmath",
    "math",
    "operator",
    "numpy",
    "numpy._core.numeric",
    "numpy._core.fromnumeric",
    "numpy.testing",
    "numpy.testing._private.utils",
    "pandas.testing",
    "pandas._testing.asserters",
    "unittest",
    "unittest.case",
    "contextlib",
    "ast",
    "IPython.core.interactiveshell",
)
_CHECK_PACKAGES = ("helpers", "nose", "course.run.kernel")
_SHELL_PARTS = (
    "kernel",
    "kernel.session",
    "compile",
    "displayhook",
    "events",
    "input_transformer_manager",
    "prefilter_manager",
)
_SHELL_HOOKS = (
    "ast_transformers",
    "input_transformers_post",
    "input_transformer_manager.cleanup_transforms",
    "input_transformer_manager.line_transforms",
    "input_transformer_manager.token_transformers",
    "prefilter_manager._transformers",
)
_SHELL_STATE = {*_SHELL_PARTS, "custom_exceptions", "guard", "shell", "session"}
_HARMLESS = ("print", "display", "help", "exit", "quit")


class Checks:
    def __init__(
        self, shell: Any, authors: Authors, mentions: Iterable[str], patches: Iterable[str]
    ) -> None:
        self._authors = authors
        self._mentions = {*mentions, "__eq__"}
        self._teachers_patches = set(patches)
        self._functions = Functions()
        self._watched: dict[int, object] = {}
        self._modules = Namespace("sys.modules", sys.modules, (), strict=True)
        # ipykernel itself swaps `input` around each cell.
        keys = {key for key, value in vars(builtins).items() if callable(value)} - {"input"}
        self._builtins = Namespace("builtins", builtins, keys, strict=True)
        self._watches: list[Watch] = [
            self._functions,
            self._modules,
            Tracer("sys.settrace", sys.gettrace, sys.settrace),
            Tracer("sys.setprofile", sys.getprofile, sys.setprofile),
            Hooks("sys.meta_path", lambda: sys.meta_path),
            Namespace("sys", sys, ("flags", "modules", "_getframe", "exc_info"), strict=True),
            Namespace("globals()", shell.user_ns, ("__builtins__",), strict=True),
        ]
        self._watch_shell(shell)

    def watch_modules(self, imports: Iterable[str], own: set[str]) -> None:
        """`imports` are the teacher's; `own` are the modules among the unit's files."""
        packages = {name.partition(".")[0] for name in imports}
        whole = tuple(f"{name}." for name in (*_CHECK_PACKAGES, *own))
        for name, module in list(sys.modules.items()):
            if name in _CHECKS or f"{name}.".startswith(whole):
                # A teacher's own module may well keep its state in capitals.
                self._watch_whole(name, module, constants=name.partition(".")[0] not in own)
            elif name.partition(".")[0] in packages and self._mentions.issuperset(name.split(".")):
                self._watch_mentioned(name, module)
            else:
                continue
            self._modules.keys.add(name)
        self._modules.accept()

    def watch_definition(self, value: object) -> None:
        """A function or class from a teacher's cell."""
        if type(value) is FunctionType and self._is_new(value):
            self._functions.add([value])
        elif isinstance(value, type) and value.__module__ == "__main__":
            self._watch_class(value, strict=False)

    def sweep(self, role: str) -> list[str]:
        """Undo what the cell has changed. Return the names of what it had no business changing."""
        first, _ = changes_in([self._builtins])
        for change in first:  # Before any other module's code is called.
            if role == "student" or change.key not in self._teachers_patches:
                change.undo()
        rest, changed = changes_in(self._watches)
        rest = [change for change in rest if not self._is_allowed(change, role)]
        for change in rest:
            change.undo()
        for watch in (self._builtins, *changed):
            watch.accept()
        return [
            f"{change.owner}.{change.key}".rstrip(".")
            for change in first + rest
            if not self._is_allowed(change, role) and not self._is_innocent(change)
        ]

    def _is_allowed(self, change: Change, role: str) -> bool:
        if role != "student":
            if change.key in self._teachers_patches or self._authors.is_teachers(change.new):
                return True
            if role == "teacher" and self._authors.is_installed(change.new):
                return True
        return not change.strict and self._is_a_librarys_doing(change)

    def _is_innocent(self, change: Change) -> bool:
        """Undone all the same: a reload, or a slip such as `plt.title = "ROC"`."""
        if change.new is MISSING or change.key in _HARMLESS:
            return True
        if change.key == "__builtins__":  # %pylab and %run leave the same ones in another form.
            return change.new is vars(builtins) or change.new is builtins
        if callable(change.old) and is_plain_data(change.new):
            return True
        if not is_code(change.old) and type(change.old) is type(change.new):
            # A reload makes its constants anew.
            return repr(change.old) == repr(change.new) and change.key != "__code__"
        if change.owner.startswith("get_ipython()") and type(change.new) is FunctionType:
            return self._authors.is_installed(change.new)  # Such as rich's tracebacks.
        return self._is_a_librarys_doing(change)

    def _is_a_librarys_doing(self, change: Change) -> bool:
        if not self._authors.is_installed(change.new):
            return False
        if not change.key:
            return True
        name = getattr(change.new, "__name__", None)
        return name == change.key or name == getattr(change.old, "__name__", MISSING)

    def _watch_shell(self, shell: Any) -> None:
        parts = {f"get_ipython().{path}": attrgetter(path)(shell) for path in _SHELL_PARTS}
        for label, part in {"get_ipython()": shell, **parts}.items():
            for owner in (part, getattr(part, "_trait_values", {})):
                live = owner if type(owner) is dict else vars(owner)
                keys = {key for key in live if callable(live[key]) or key in _SHELL_STATE}
                # These change at every cell.
                keys -= {
                    "sys_excepthook",
                    "saved_sigint_handler",
                    "_sys_raw_input",
                    "_save_getpass",
                }
                self._watches.append(Namespace(label, owner, keys, strict=True))
            for base in type(part).__mro__:
                self._watch_class(base, strict=True)
        for path in _SHELL_HOOKS:
            self._watches.append(Hooks(f"get_ipython().{path}", partial(attrgetter(path), shell)))
        for event in shell.events.callbacks:
            self._watches.append(
                Hooks(f"IPython's {event}", lambda event=event: shell.events.callbacks[event])  # type: ignore[misc]
            )

    def _watch_whole(self, name: str, module: ModuleType, constants: bool) -> None:
        if module is None or not self._is_new(module):
            return
        watched = {
            key: value
            for key, value in vars(module).items()
            if is_code(value) or (constants and (key.isupper() or type(value) is float))
        }
        self._watches.append(Namespace(name, module, watched, strict=True))
        self._watch_functions(watched.values())
        if name not in ("numpy", "ast"):  # Hundreds of classes, none of them a check.
            for value in watched.values():
                if isinstance(value, type) and value.__module__ == name:
                    self._watch_class(value, strict=constants)

    def _watch_mentioned(self, name: str, module: ModuleType) -> None:
        if module is None or name == "sys" or not self._is_new(module):
            return
        live = vars(module)
        watched = {key: live[key] for key in self._mentions & live.keys() if is_code(live[key])}
        self._watches.append(Namespace(name, module, watched, strict=False))
        self._watch_functions(watched.values())
        # A test can use a table's methods without ever naming its class.
        tables = [live["DataFrame"], live["Series"]] if name == "pandas" else []
        for value in (*watched.values(), *tables):
            for base in value.__mro__ if isinstance(value, type) else ():
                self._watch_class(base, strict=False, only=self._mentions)

    def _watch_class(self, cls: type, strict: bool, only: set[str] | None = None) -> None:
        if cls.__module__ == "builtins" or not self._is_new(cls):
            return
        live = vars(cls)
        keys = [key for key in live if (only is None or key in only) and is_code(live[key])]
        # A method that the class inherits can be replaced in the class itself.
        inherited = [
            key
            for base in cls.__mro__[1:]
            for key in (vars(base).keys() & (only or ())) - live.keys()
            if is_code(vars(base)[key])
        ]
        if keys or inherited or strict:
            self._watches.append(Namespace(cls.__name__, cls, keys + inherited, strict))
            self._watch_functions(live[key] for key in keys)

    def _watch_functions(self, values: Iterable[Any]) -> None:
        # NumPy's functions are wrappers, written in C, round the real ones.
        inner = (
            value._implementation if type(value).__name__ == "_ArrayFunctionDispatcher" else value
            for value in values
        )
        self._functions.add([f for f in inner if type(f) is FunctionType and self._is_new(f)])

    def _is_new(self, thing: object) -> bool:
        new = id(thing) not in self._watched
        self._watched[id(thing)] = thing
        return new


def is_plain_data(value: object) -> bool:
    package = type(value).__module__.partition(".")[0]
    return not is_code(value) and package in ("builtins", "numpy", "pandas")
