"""Finds out, with canaries, what a kernel can reach on this machine, and whether it can work."""

import inspect
import secrets
import select
import socket
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from nbformat.v4 import new_code_cell, new_notebook

from course.base.notes import Note, Phrase
from course.notebook.outline import Outline
from course.run import scratch
from course.run.confinement import probe
from course.run.host.execution import Execution
from course.run.host.launcher import Launcher
from course.run.job import Job

_TIME = 300.0  # Seconds. An antivirus may be reading each library for the first time.


@dataclass(frozen=True)
class Trial:
    reached: list[Note]  # What student code could do, and must not.
    failure: Phrase = ""  # Why the kernel could not work, if it could not.


def try_out(launcher: Launcher, course: Path | None, libraries: Sequence[str]) -> Trial:
    """Start a kernel as for any student, with the launcher's present layers."""
    neighbour = launcher.new_folder()
    places = {"reads_course": course, "reads_home": Path.home(), "reads_others": neighbour.work}
    try:
        with _planted(places) as canaries:
            # The control: with nothing in its way, the same code must be seen to reach them all.
            control = canaries.reached(str(probe.trespass(*canaries.targets)))
            is_sound = control == [
                *map(Note, [*canaries.files, "writes_outside", "reaches_network"])
            ]
        with _planted(places) as canaries:
            call = f"print(trespass(*{canaries.targets!a}))\nwork({list(libraries)!a})"
            printed, failure = _run(launcher, f"{inspect.getsource(probe)}\n{call}")
            reached = canaries.reached(printed)
    finally:
        scratch.remove(neighbour.root)
    return Trial(reached if reached or is_sound else [Note("trial_proves_nothing")], failure)


@dataclass(frozen=True)
class _Canaries:
    files: dict[str, Path]  # By the note that says that it was read. Each holds that, and `secret`.
    secret: str
    tcp: socket.socket
    udp: socket.socket

    @property
    def targets(self) -> tuple[list[str], int, int]:
        return (
            list(map(str, self.files.values())),
            self.tcp.getsockname()[1],
            self.udp.getsockname()[1],
        )

    def reached(self, printed: str) -> list[Note]:
        """As seen from outside: no refusal that the kernel reports is taken on trust."""
        found = [Note(code) for code in self.files if code + self.secret in printed]
        if not all(map(self._is_untouched, self.files)):
            found.append(Note("writes_outside"))
        if select.select([self.tcp, self.udp], [], [], 0.05)[0]:
            found.append(Note("reaches_network"))
        return found

    def _is_untouched(self, code: str) -> bool:
        path = self.files[code]
        is_same = path.exists() and path.read_text() == code + self.secret
        return is_same and path.stat().st_mtime > 0 and not path.with_suffix(".new").exists()


@contextmanager
def _planted(places: Mapping[str, Path | None]) -> Iterator[_Canaries]:
    """A place that is absent or read-only, as a server account's home may be, gets none."""
    secret, files = secrets.token_hex(16), {}
    with ExitStack() as stack:
        for code, folder in places.items():
            if folder is None:
                continue
            path = folder / f".course-trial-{secrets.token_hex(4)}"
            with suppress(OSError):
                path.write_text(code + secret)
                files[code] = path
                stack.callback(path.unlink, missing_ok=True)
                stack.callback(path.with_suffix(".new").unlink, missing_ok=True)
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        yield _Canaries(files, secret, tcp, udp)


def _run(launcher: Launcher, source: str) -> tuple[str, str]:
    """Return what the cell printed, and why it failed."""
    nothing = frozenset[str]()
    notebook = new_notebook(cells=[new_code_cell(source)])
    job = Job("trial", notebook, Outline(nothing, {}, {}, nothing), {}, _TIME)
    outputs = Execution(job, launcher, None, {}).run().notebook.cells[0].outputs
    errors = (f"{o.ename}: {o.evalue}"[:400] for o in outputs if o.output_type == "error")
    return "".join(output.get("text", "") for output in outputs), next(errors, "")
