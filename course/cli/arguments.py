"""The arguments that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer

UNIT_HELP = "A folder's name in source/, or the start of it, such as 01."
Unit = Annotated[str, typer.Argument(metavar="UNIT", help=UNIT_HELP)]
Units = Annotated[
    list[str] | None, typer.Argument(metavar="UNIT", help=f"{UNIT_HELP} Default: all.")
]
Student = Annotated[
    str, typer.Argument(metavar="STUDENT", help="An id, an email, or words of a name.")
]
Resit = Annotated[bool, typer.Option("--resit", help="The unit's second attempt.")]
Undo = Annotated[bool, typer.Option("--undo", help="Take it back.")]

Format = StrEnum("Format", ["csv", "json", "xlsx"])
ExamFormat = StrEnum("ExamFormat", ["moodle", "paper"])
ListFormat = StrEnum("ListFormat", ["text", "json"])
