"""Runs the cells that the host sends, and answers the judge's requests."""

import ast
import io
import pickle
import sys
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from typing import Any

from course.run import chance
from course.run.kernel import lessons
from course.run.kernel.answering import Answering
from course.run.kernel.guard import Guard
from course.run.kernel.names import ReadKept, TeachersNames
from course.run.kernel.outbox import Outbox, Stream
from course.run.kernel.shell import the_shell
from course.run.kernel.statements import Statements
from course.run.kernel.unit_files import UnitFiles
from course.run.wire.channel import Channel
from course.run.wire.messages import Briefing, Finding, KernelCell, Kind, Report, Role, Sharing


def serve(channel: Channel) -> None:
    """Serve one submission, until the host ends this process."""
    kernel = Kernel(channel, Briefing(**channel.receive().body))
    while True:
        kind, body, blob = channel.receive()
        if kind is Kind.RELAY:
            kernel.answer(blob, is_first=body)
        else:
            sharing = body["sharing"] and Sharing(**body["sharing"])
            kernel.run(KernelCell(**body | {"role": Role(body["role"]), "sharing": sharing}), blob)


class Kernel:
    def __init__(self, channel: Channel, briefing: Briefing) -> None:
        self._shell = shell = the_shell()
        self._outbox = shell.outbox = Outbox(channel)
        sys.stdout, sys.stderr = (Stream(shell.outbox, name) for name in ("stdout", "stderr"))
        self._streams: tuple[Any, Any] = sys.stdout, sys.stderr
        sys.stdin = io.StringIO()
        shell.db = {}  # The parent's folder, where it was, is out of reach.
        chance.seed_all(briefing.seed)
        self._names = TeachersNames(shell.user_ns, set(briefing.answers))
        self._lessons_run: Counter[str] = Counter()
        self._files = UnitFiles(briefing.files)
        self._guard = Guard(briefing, self._outbox.find)
        self._statements = Statements(shell)
        self._answering = Answering(
            channel, shell.user_ns, self._names.seen, self._statements.look_into
        )
        if any(name.partition("/")[0] in ("helpers", "helpers.py") for name in briefing.files):
            _use_the_units_helpers()

    def answer(self, request: bytes, is_first: bool) -> None:
        if is_first:  # Of a check.
            self._answering.objects.clear()
            self._tidy()
        reply = self._answering.answer(request)
        self._outbox.end_if_in_a_child()
        self._outbox.send(Kind.RELAY, None, reply)

    def run(self, cell: KernelCell, results: bytes) -> None:
        self._outbox.start_cell()
        self._shell.is_students_turn = cell.role is Role.STUDENT
        if cell.role is Role.STUDENT:
            self._guard.arm()
            report, results = self._statements.run(cell, lambda tree: tree), b""
            sys.stdout, sys.stderr = self._streams
        else:
            self._tidy()
            report, results = (
                self._run_test(cell) if cell.role is Role.TEST else self._run_lesson(cell, results)
            )
            self._streams = sys.stdout, sys.stderr
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000))
        self._outbox.send(Kind.REPORT, report, results)

    def _run_test(self, cell: KernelCell) -> tuple[Report, bytes]:
        teachers_cells, tools = self._statements.teachers_cells, dict(self._names.given)
        self._guard.inspect(teachers_cells)
        report, changed = self._run_teachers(cell)
        self._guard.inspect(teachers_cells)
        for name in changed.difference(cell.binds):  # By a student's function, as it was called.
            if callable(tools.get(name)):
                self._outbox.find(Finding.REPLACED, name)
        return report, b""

    def _run_lesson(self, cell: KernelCell, results: bytes) -> tuple[Report, bytes]:
        sharing, seen = cell.sharing, self._names.seen
        if sharing and sharing.digest and sharing.digest == lessons.digest(seen(sharing.needs)):
            with suppress(Exception):
                return self._take(replace(cell, source=sharing.tools), sharing.digest, results), b""
        recording = sharing and not sharing.digest and lessons.Recording(seen(sharing.needs))
        self._lessons_run[cell.source] += 1
        # The same for everyone, so that it makes no difference who runs it.
        with chance.own_entropy(f"{self._lessons_run[cell.source]} {cell.source!a}"):
            report, changed = self._run_teachers(cell)
        self._files.accept()
        if not recording or report.failures:
            return report, b""
        report.digest, report.withheld, results = recording.finish(seen(changed))
        return report, results

    def _take(self, tools: KernelCell, digest: str, results: bytes) -> Report:
        """Stand in for a lesson cell with the results that it gave in another kernel."""
        if self._run_teachers(tools)[0].failures:
            raise LookupError("its definitions need the rest of it")
        self._shell.user_ns |= (values := pickle.loads(results))
        self._names.given |= values
        return Report(digest=digest)

    def _run_teachers(self, cell: KernelCell) -> tuple[Report, set[str]]:
        """Also return the names that the cell changed."""

        def rewrite(tree: ast.Module) -> ast.Module:
            probed = self._guard.probing(tree) if cell.role is Role.TEST else tree
            return ReadKept(cell.inner).visit(probed)

        self._names.begin(cell.binds)
        report = self._statements.run(cell, rewrite)
        return report, self._names.end(cell.binds)

    def _tidy(self) -> None:
        for name in self._files.restore():
            self._outbox.find(Finding.FILE_RESTORED, name)


def _use_the_units_helpers() -> None:
    """Forget ours. The unit's own wins even as a folder with no __init__.py."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "helpers"]:
        del sys.modules[name]
    if not (Path("helpers.py").exists() or Path("helpers/__init__.py").exists()):
        spec = ModuleSpec("helpers", None, is_package=True)
        spec.submodule_search_locations = [str(Path("helpers").absolute())]
        sys.modules["helpers"] = module_from_spec(spec)
