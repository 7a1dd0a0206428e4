"""IPython, run a statement at a time under the guard's eye."""

import __future__

import ast
import os
import re
import subprocess
import sys
import tempfile
import zlib
from types import CodeType
from typing import Any

from ipykernel.compiler import XCachingCompiler
from ipykernel.zmqshell import ZMQInteractiveShell
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import ExecutionResult
from traitlets import Instance

from course.run.kernel.figures import LessonFormatter
from course.run.kernel.guard import Guard

_INSTALL = re.compile(
    r"\b(pip[\d.]*|conda|mamba|micromamba|apt|apt-get|uv)\b.*\b(install|update)\b"
)
_MAY_BE_MAGIC = re.compile(r"^\s*[%!?,;/]|=[\s\\]*[%!]|\?\s*$", re.MULTILINE)


class _QuickTransformer(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> list[str]:
        """Tokenising a cell in search of magics takes longer than running most."""
        return super().do_token_transforms(lines) if _MAY_BE_MAGIC.search("".join(lines)) else lines


class AssertingCompiler(XCachingCompiler):
    def __call__(self, source: Any, filename: str, symbol: str, **options: Any) -> CodeType:
        """Keep `assert`, whatever has been done to the interpreter's flags."""
        code = compile(source, filename, symbol, self.flags, dont_inherit=True, optimize=0)
        self.flags |= code.co_flags & __future__.annotations.compiler_flag
        return code

    def get_code_name(self, raw_code: str, code: str, number: int) -> str:
        """Numbered, so that a student's copy of a teacher's cell is not taken for the original."""
        return f"{tempfile.gettempdir()}{os.sep}celda_{number}_{zlib.crc32(code.encode())}.py"


class GradingShell(ZMQInteractiveShell):
    guard: Guard
    input_transformer_manager = Instance(_QuickTransformer, ())
    _in_cell = False

    def init_display_formatter(self) -> None:
        self.display_formatter = LessonFormatter(parent=self)
        self.configurables.append(self.display_formatter)

    async def run_ast_nodes(
        self,
        nodelist: list[ast.stmt],
        cell_name: str,
        interactivity: str = "last_expr",
        compiler: Any = compile,
        result: Any = None,
    ) -> bool:
        run, guard = super().run_ast_nodes, self.guard
        guard.authors.claim(cell_name, guard.role)
        if self._in_cell:  # A magic, such as %%capture, is running the rest of the cell.
            return await run(nodelist, cell_name, interactivity, compiler, result)

        self._in_cell, finish, pid = True, guard.finish, os.getpid()
        statements = guard.prepare(nodelist)
        failed = True
        try:
            for index, statement in enumerate(statements):
                shown = "last_expr" if index == len(nodelist) - 1 else "none"
                raised = await run([statement], cell_name, shown, compiler, result)
                if os.getpid() != pid:  # A child that the statement forked is no second kernel.
                    os._exit(0)
                if not guard.carry_on(statement, _error(result) if raised else None):
                    break
                result.error_in_exec = result.error_before_exec = None
            else:
                failed = False
        finally:
            self._in_cell = False
            finish(failed, result.result)
        return failed

    def transform_ast(self, node: ast.Module) -> ast.Module:
        node = super().transform_ast(node)
        return self.guard.prepare_magic(node) if self._in_cell else node

    def system_piped(self, cmd: str) -> None:
        """`!command` and %pip. IPython's own needs a terminal, which confinement refuses."""
        if _INSTALL.search(cmd):
            self.guard.obstacles.skip_install()
            return
        with subprocess.Popen(
            self.var_expand(cmd, depth=1),
            shell=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        ) as process:
            while process.stdout and (text := process.stdout.readline(65536)):
                sys.stdout.write(text)
        self.user_ns["_exit_code"] = process.returncode

    system = system_piped

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        """Feedback shows pictures, whichever window the student prefers."""
        return super().enable_matplotlib("inline")

    def ask_exit(self) -> None:
        """`exit()` ends nothing: there are more cells to mark."""

    def reset(self, new_session: bool = True, aggressive: bool = False) -> None:
        """After their %reset, a student ran the cells above again."""
        if not (self._in_cell and self.guard.role == "student"):
            super().reset(new_session, aggressive)

    def debugger(self, force: bool = False) -> None:
        """There is nobody at the keyboard for %pdb and %debug."""


def _error(result: ExecutionResult) -> BaseException:
    for error in (result.error_in_exec, result.error_before_exec):
        if error is not None:
            return error
    return RuntimeError()
