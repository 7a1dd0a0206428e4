"""How a kernel or a judge starts: it loads its libraries, calls the host and confines itself."""

import os
import sys
import tempfile
from pathlib import Path

from course.run import confinement, environment
from course.run.confinement.sharing import share_memory_anonymously
from course.run.judge import app as judge
from course.run.kernel import app as kernel
from course.run.kernel.shell import the_shell
from course.run.parent import libraries
from course.run.parent.settings import Program, Settings
from course.run.scratch import Scratch
from course.run.wire.channel import call_host
from course.run.wire.messages import Kind


def main(program: str, settings_file: str) -> None:
    """Start cold."""
    settings = Settings.loads(Path(settings_file).read_text())
    serve(Program(program), Scratch(Path(settings_file).parent), settings, is_warm=False)


def warm_up() -> None:
    """Do in the parent what every child would do, whichever the unit."""
    the_shell()
    libraries.rehearse()


def load_libraries(settings: Settings) -> None:
    libraries.preload(settings.preload)
    libraries.import_checks()


def serve(program: Program, folder: Scratch, settings: Settings, is_warm: bool) -> None:
    os.environ.update(environment.home_variables(folder.home))
    tempfile.tempdir = None
    sys.argv = ["ipykernel_launcher"]
    os.chdir(folder.work)
    channel = call_host(folder)
    assert settings.readable
    confinement.confine(settings.readable, [folder.work, folder.home], settings.layers)
    if settings.layers:
        share_memory_anonymously()
    if not is_warm:
        libraries.preload(settings.preload)
    if program is Program.KERNEL:
        the_shell()
    sys.dont_write_bytecode = True
    sys.path.insert(0, "")
    for stream in (1, 2):  # From here on, the log would only fill the folder.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    channel.send(Kind.REPORT)
    (kernel if program is Program.KERNEL else judge).serve(channel)
