"""Runs a cell one statement at a time, past any hook that IPython lets code install."""

import __future__

import ast
import inspect
import re
import sys
from builtins import compile, eval  # Ours, should a student replace theirs.
from collections.abc import Callable
from traceback import walk_tb
from types import ModuleType

from IPython.core.error import UsageError
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import ExecutionInfo

from course.run.kernel.shell import Shell
from course.run.wire.messages import Failure, Finding, KernelCell, Kind, Report, Role

_MAY_BE_MAGIC = re.compile(r"^\s*[%!?,;/]|=[\s\\]*[%!]|\?\s*$", re.MULTILINE)


class Statements:
    def __init__(self, shell: Shell) -> None:
        self._shell, self._outbox = shell, shell.outbox
        self._transformer = _Transformer()
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._students_cells: set[str] = set()
        self.teachers_cells: set[str] = set()  # By the file names that their code carries.

    def run(self, cell: KernelCell, rewrite: Callable[[ast.Module], ast.Module]) -> Report:
        """A teacher's cell stops at its first error. A student's goes on to the next statement."""
        report, is_students = Report(), cell.role is Role.STUDENT
        try:
            filename, tree = self._read(cell)
        except Exception as error:
            line = getattr(error, "lineno", 0) or 0
            self._outbox.show(report.fail(error.with_traceback(None), line))
            return report
        blank_lines = cell.source[: -len(cell.source.lstrip())].count("\n")  # IPython drops them.
        is_shown = not re.search(r";\s*(#.*\s*)?\Z", cell.source[-2000:])
        self._shell.events.trigger("pre_run_cell", ExecutionInfo("", False, False, True, None))
        for statement in (body := rewrite(tree).body):
            line = statement.lineno + blank_lines
            if cell.stop_line is not None and line >= cell.stop_line:
                break
            self._outbox.send(Kind.LINE, line)
            self._shell.shown_error = None
            try:
                value = self._execute(statement, filename)
                if statement is body[-1] and is_shown:
                    self._shell.displayhook(value)
                    report.end_in(value)
            except BaseException as error:
                self._outbox.show(report.fail(error, line, self.look_into(error, cell.role)))
            else:
                if shown := self._shell.shown_error:
                    report.failures.append(Failure(line, type(shown).__name__, str(shown)))
            self._outbox.end_if_in_a_child()
            if report.failures and not is_students:
                break
        self._shell.events.trigger("post_execute")  # Which shows the open figures.
        return report

    def look_into(self, error: BaseException, role: Role = Role.TEST) -> bool:
        """Tell the host what it should know of an error, and say if it may be this machine's."""
        causes: list[BaseException] = [error]
        while len(causes) < 20 and (cause := causes[-1].__cause__ or causes[-1].__context__):
            causes.append(cause)
        if any(isinstance(cause, MemoryError) for cause in causes):
            self._outbox.find(Finding.MEMORY)
        lacking = [cause for cause in causes if _is_for_want_of_something(cause)]
        for cause in lacking if role is not Role.STUDENT else []:
            if isinstance(cause, ImportError) or self._arose_in_students_code(cause):
                self._outbox.find(Finding.UNAVAILABLE, f"{type(cause).__name__}: {cause}")
        return bool(lacking) or isinstance(error, NameError)

    def _read(self, cell: KernelCell) -> tuple[str, ast.Module]:
        shell, is_students = self._shell, cell.role is Role.STUDENT
        # Such a magic would run the whole cell as one statement.
        wrapper = r"\A%%(time|capture)(?= *\n)" if is_students else r"\A%%time(?= *\n)"
        python = self._transformer.transform_cell(re.sub(wrapper, "#", cell.source))
        number = shell.execution_count
        shell.execution_count += 1
        remembered = "" if cell.role is Role.TEST else cell.source  # As `In` and `_i`.
        shell.history_manager.store_inputs(number, remembered, remembered)  # type: ignore[union-attr]
        filename = shell.compile.cache(python, number)
        (self._students_cells if is_students else self.teachers_cells).add(filename)
        return filename, compile(python, filename, "exec", self._flags | ast.PyCF_ONLY_AST, True)

    def _execute(self, statement: ast.stmt, filename: str) -> object:
        is_expression = isinstance(statement, ast.Expr)
        tree = ast.Expression(statement.value) if is_expression else ast.Module([statement], [])  # type: ignore[attr-defined]
        code = compile(tree, filename, "eval" if is_expression else "exec", self._flags, True, 0)
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        value = eval(code, self._shell.user_ns)
        return self._shell.loop_runner(value) if code.co_flags & inspect.CO_COROUTINE else value

    def _arose_in_students_code(self, error: BaseException) -> bool:
        frames = walk_tb(error.__traceback__)
        return any(frame.f_code.co_filename in self._students_cells for frame, _ in frames)


class _Transformer(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> list[str]:
        """Look for magics only where there may be some: it takes longer than most cells."""
        return super().do_token_transforms(lines) if _MAY_BE_MAGIC.search("".join(lines)) else lines


def _is_for_want_of_something(error: BaseException) -> bool:
    """A library or its version, a file, the network, a magic, or someone to answer `input()`."""
    if isinstance(error, AttributeError):
        frames = [frame.f_code.co_qualname for frame, _ in walk_tb(error.__traceback__)]
        return isinstance(error.obj, ModuleType) or frames[-1:] == ["__getattr__"]  # A module's.
    if isinstance(error, NameError):
        return error.name in sys.stdlib_module_names
    return isinstance(error, ImportError | OSError | UsageError | EOFError)
