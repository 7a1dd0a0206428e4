"""The arguments that several commands share."""

import logging
from typing import Annotated

import typer

UNIT_HELP = "A folder's name in source/, or the start of it, such as 01."
UnitName = Annotated[str, typer.Argument(metavar="UNIT", help=UNIT_HELP)]
UnitNames = Annotated[
    list[str] | None, typer.Argument(metavar="UNIT", help=f"{UNIT_HELP} Default: all.")
]
PartName = Annotated[str, typer.Argument(metavar="UNIT", help=f"{UNIT_HELP} Or a column of marks.")]
Student = Annotated[
    str, typer.Argument(metavar="STUDENT", help="An id, an email, or words of a name.")
]
Resit = Annotated[bool, typer.Option("--resit", help="The unit's second attempt.")]
Undo = Annotated[bool, typer.Option("--undo", help="Take it back.")]
Yes = Annotated[bool, typer.Option("--yes", help="Do not ask.")]
Unconfined = Annotated[
    bool, typer.Option("--unconfined", help="Run student code even if it cannot be confined here.")
]
Readmit = Annotated[bool, typer.Option("--readmit", help="Take back erased students.")]


def _be_verbose(asked: bool) -> None:
    if asked:
        logger, handler = logging.getLogger("course"), logging.StreamHandler()
        handler.setFormatter(logging.Formatter("%(asctime)s %(name)s: %(message)s"))
        handler.addFilter(lambda record: record.levelno < logging.WARNING)  # Those show already.
        logger.addHandler(handler)
        logger.setLevel(logging.DEBUG)


Verbose = Annotated[
    bool, typer.Option("--verbose", callback=_be_verbose, help="Log each step, with its time.")
]
