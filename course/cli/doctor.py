"""The command that says what works on this computer, and changes what is remembered for it."""

from pathlib import Path
from typing import Annotated

import typer

from course.base import computer, tensorflow
from course.base.folder import CONFIG_FILE
from course.base.notes import Note
from course.cli import console
from course.cli.here import this_course
from course.doctor import examine

commands = typer.Typer()
_LABELS = {"good": "ok  ", "wait": "note", "bad": "FAIL"}


@commands.command()
def doctor(
    unconfined: Annotated[
        bool | None,
        typer.Option(
            "--allow-unconfined/--refuse-unconfined",
            help="Remember, for this computer, whether student code may run unconfined.",
            show_default=False,
        ),
    ] = None,
    add_tensorflow: Annotated[
        bool, typer.Option("--add-tensorflow", help="Install TensorFlow and Keras.")
    ] = False,
) -> None:
    """Try confinement, each library, the course folder and the disk. It exits with 1 on a fault."""
    if unconfined is not None:
        computer.allow_unconfined(unconfined)
        console.say(Note("unconfined_allowed" if unconfined else "unconfined_refused"))
        return
    if add_tensorflow:
        console.say("Adding TensorFlow. It takes a few minutes.")
        tensorflow.install(lambda megabytes: None)
    findings = examine(this_course() if Path(CONFIG_FILE).exists() else None)
    for finding in findings:
        console.say(f"{_LABELS[finding.tone]} {finding.note}")
    raise typer.Exit(int(any(finding.tone == "bad" for finding in findings)))
