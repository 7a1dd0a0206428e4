"""The arguments of the commands about the term's records. The work is in term.py."""

from pathlib import Path
from typing import Annotated

import typer

from course.base.errors import CourseError
from course.cli.arguments import ListFormat, Resit, Student, Undo, Unit

records = typer.Typer()


@records.command()
def copies(
    unit: Unit,
    format: ListFormat = ListFormat.text,
    dismiss: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDENT", help="Drop a match: give this for each of its students."),
    ] = None,
    undo: Undo = False,
    resit: Resit = False,
) -> None:
    """List the likely copies, with their evidence side by side."""
    from course.cli import term

    term.copies(unit, resit, format == ListFormat.json, dismiss or [], undo)


@records.command()
def due(
    unit: Unit,
    date: Annotated[
        str, typer.Argument(metavar="DATE", help='Such as "2026-10-15 23:59", or none.')
    ],
    resit: Resit = False,
) -> None:
    """Set a unit's due date, in this computer's time. Without one, Moodle's counts."""
    from course.cli import term

    term.due(unit, resit, "" if date.lower() == "none" else date)


@records.command()
def extend(
    unit: Unit,
    student: Student,
    days: Annotated[str, typer.Argument(metavar="DAYS", help="0 takes it back.")],
    resit: Resit = False,
) -> None:
    """Give a student more days."""
    from course.cli import term

    term.extend(unit, resit, student, days)


@records.command()
def accept(unit: Unit, student: Student, resit: Resit = False) -> None:
    """Settle the doubts about a student's work, or take their draft as handed in."""
    from course.cli import term

    term.accept(unit, resit, student)


@records.command()
def override(
    unit: Unit,
    student: Student,
    mark: Annotated[str, typer.Argument(metavar="MARK", help="Out of 10, or none.")],
    reason: Annotated[str, typer.Option(help="The student reads it.")] = "",
    resit: Resit = False,
) -> None:
    """Set a student's mark for a whole unit."""
    from course.cli import term

    term.override(unit, resit, student, "" if mark.lower() == "none" else mark, reason)


@records.command()
def annul(
    unit: Unit,
    question: Annotated[
        str, typer.Argument(metavar="QUESTION", help="Such as 1.H, or a grade_id.")
    ],
    self_assessed: Annotated[
        bool, typer.Option("--self-assessed", help="Also show students the model answer.")
    ] = False,
    undo: Undo = False,
) -> None:
    """Take a question out of everyone's mark, and out of the maximum."""
    from course.cli import term

    term.annul(unit, question, "" if undo else "self_assessed" if self_assessed else "annulled")


@records.command()
def marks(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The column's, such as Examen.")],
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A quiz's export, or names and marks.")
    ] = None,
    out_of: Annotated[
        float | None, typer.Option(min=0.01, max=1e6, help="Default: as its header says, or 10.")
    ] = None,
    undo: Undo = False,
) -> None:
    """Add marks from elsewhere as a column of the final mark."""
    if undo == bool(file):
        raise CourseError("Name the file of marks or, to remove the column, give --undo alone.")
    from course.cli import term

    term.marks(name, file, out_of)


@records.command()
def log(
    student: Annotated[str | None, typer.Argument(metavar="STUDENT", help="Default: all.")] = None,
) -> None:
    """Show each change to a student's marks, with its date and cause."""
    from course.cli import term

    term.log(student)


@records.command()
def forget(
    student: Student, yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False
) -> None:
    """Erase a student from this folder and its backups."""
    from course.cli import term

    term.forget(student, yes)
