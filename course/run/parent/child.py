"""How a kernel or a judge starts: it confines itself, loads its libraries and tells the host."""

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
from course.run.judge import app as judge
from course.run.kernel import app as kernel
from course.run.kernel.shell import the_shell
from course.run.scratch import Scratch
from course.run.wire.channel import Channel
from course.run.wire.messages import Kind, Program
from course.run.wire.pipes import Pipes


def main(program: str, folder: str) -> None:
    """Start cold, with the way to the host as standard input and output."""
    channel = Channel(Pipes(os.dup(0), os.dup(1)))
    for stream in (0, 1):
        os.dup2(2, stream)
    processes.take_family_along()
    scratch = Scratch(Path(folder))
    preload, readable, layers = json.loads(scratch.orders.read_bytes())
    scratch.orders.unlink()
    serve(Program(program), scratch, channel, readable, layers, preload)


def warm_up() -> None:
    """Load all that IPython and matplotlib leave until their first use."""
    with suppress(Exception):  # Most units want it, and the host is still starting.
        importlib.import_module("sklearn.metrics")
    the_shell()
    axes = Figure(figsize=(2, 2), layout="constrained").subplots()
    axes.legend(axes.plot([0, 1]), ["a"])
    axes.figure.savefig(io.BytesIO(), format="png", bbox_inches="tight")  # type: ignore[union-attr]


def load_libraries(names: list[str]) -> None:
    for name in [*names, "joblib", "helpers.pruebas.ejecucion"]:
        # Some are not modules, and a real failure is reported by the trial.
        with suppress(Exception):
            importlib.import_module(name)
    if validation := sys.modules.get("sklearn.utils.validation"):
        validation.check_array([[0]])  # It loads more on its first use.
    if tensorflow := sys.modules.get("tensorflow"):
        # On networks this small, optimising the graph takes longer than it saves.
        tensorflow.config.optimizer.set_experimental_options({"disable_meta_optimizer": True})


def serve(
    program: Program,
    folder: Scratch,
    channel: Channel,
    readable: Readable,
    layers: list[str],
    yet_to_load: list[str] | None,
) -> None:
    os.environ.update(environment.home_variables(folder.home))
    tempfile.tempdir = None
    sys.argv = ["ipykernel_launcher"]
    os.chdir(folder.work)
    confinement.confine(readable, [folder.work, folder.home], layers)
    if yet_to_load is not None:
        load_libraries(yet_to_load)
    if program is Program.KERNEL:
        the_shell()
    sys.dont_write_bytecode = True
    sys.path.insert(0, "")
    for stream in (0, 1, 2):  # From here on, the log would only fill the folder.
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    channel.send(Kind.REPORT)
    (kernel if program is Program.KERNEL else judge).serve(channel)
