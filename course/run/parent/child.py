"""How a kernel or a judge starts: it loads its libraries, calls the host and confines itself."""

import importlib
import io
import json
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from matplotlib.figure import Figure

from course.run import confinement, environment, processes
from course.run.confinement.paths import Readable
from course.run.confinement.sharing import share_memory_anonymously
from course.run.judge import app as judge
from course.run.kernel import app as kernel
from course.run.kernel.shell import the_shell
from course.run.scratch import Scratch
from course.run.wire.channel import call_host
from course.run.wire.messages import Kind, Program, Settings


def main(program: str, settings_file: str) -> None:
    """Start cold."""
    processes.take_family_along()
    settings, readable = json.loads((path := Path(settings_file)).read_bytes())
    serve(Program(program), Scratch(path.parent), Settings(**settings), readable, is_warm=False)


def warm_up() -> None:
    """Load all that IPython and matplotlib leave until their first use."""
    the_shell()
    axes = Figure(figsize=(2, 2), layout="constrained").subplots()
    axes.legend(axes.plot([0, 1]), ["a"])
    axes.figure.savefig(io.BytesIO(), format="png", bbox_inches="tight")  # type: ignore[union-attr]


def load_libraries(names: list[str]) -> None:
    sandbox = ["landlockpy", "course.run.confinement.syscalls"]
    for name in [*names, *sandbox, "joblib", "helpers.pruebas.ejecucion"]:
        # Some are not modules, and a real failure is reported by the cell that imports it.
        with suppress(Exception):
            importlib.import_module(name)
    if validation := sys.modules.get("sklearn.utils.validation"):
        validation.check_array([[0]])  # It loads more on its first use.
    if tensorflow := sys.modules.get("tensorflow"):
        # On networks this small, optimising the graph takes longer than it saves.
        tensorflow.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})


def serve(
    program: Program, folder: Scratch, settings: Settings, readable: Readable, is_warm: bool
) -> None:
    os.environ.update(environment.home_variables(folder.home))
    tempfile.tempdir = None
    sys.argv = ["ipykernel_launcher"]
    os.chdir(folder.work)
    channel = call_host(folder)
    confinement.confine(readable, [folder.work, folder.home], settings.layers)
    if settings.layers:
        share_memory_anonymously()
    if not is_warm:
        load_libraries(settings.preload)
    if program is Program.KERNEL:
        the_shell()
    sys.dont_write_bytecode = True
    sys.path.insert(0, "")
    for stream in (1, 2):  # From here on, the log would only fill the folder.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    channel.send(Kind.REPORT)
    (kernel if program is Program.KERNEL else judge).serve(channel)
