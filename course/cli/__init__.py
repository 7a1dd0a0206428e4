"""The `course` command: its arguments and its errors. The work is in commands.py and term.py."""

import atexit
import gc
import logging
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Literal

import typer

from course.base.errors import CourseError, logging_to
from course.cli.arguments import UNIT_HELP, ExamFormat, Format, Resit, Unit, Units
from course.cli.records import records

app = typer.Typer(
    help="Release, grade and export a course of nbgrader notebooks.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)

app.add_typer(records)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"course {version('classifier-course')}")
        raise typer.Exit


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


@app.callback()
def _common(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the installed release.")
    ] = False,
    verbose: Verbose = False,
) -> None:
    pass


# Each command imports its work only when it runs, so that --help is instant.


@app.command()
def demo(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")] = Path(
        "course-demo"
    ),
) -> None:
    """Grade a sample class on every unit, in a folder of its own."""
    from course.cli import commands

    commands.demo(folder)


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")],
    earlier: Annotated[
        Path | None,
        typer.Option("--from", metavar="OLD", help="Take this folder's units and settings."),
    ] = None,
) -> None:
    """Make a course folder with all the units, ready to hand out."""
    from course.cli import commands

    commands.init(folder, earlier)


@app.command()
def desk(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: 8890, or the next free.")
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
) -> None:
    """Open the teacher's desk: a Spanish page to hand out, grade, mark and send back."""
    from course.desk.server import serve

    serve(Path.cwd(), port, not no_browser)


@app.command()
def update() -> None:
    """Bring this folder's units and configuration up to the installed release."""
    from course.cli import commands

    commands.update()


@app.command()
def restore(
    backup: Annotated[
        Path | None, typer.Argument(metavar="BACKUP", help="Default: the newest.")
    ] = None,
) -> None:
    """Put a backup in the place of a lost or damaged gradebook."""
    from course.cli import commands

    commands.restore(backup)


@app.command()
def new(name: Annotated[str, typer.Argument(metavar="NAME", help="Such as 09_regresion.")]) -> None:
    """Start a unit of your own in source/, with one worked exercise of each kind."""
    from course.cli import commands

    commands.new(name)


@app.command()
def check(units: Units = None) -> None:
    """Prove units: the model answer earns everything, a blank nothing, and no solution leaks."""
    from course.cli import commands

    commands.check(units or [])


@app.command()
def release(units: Units = None) -> None:
    """Make the students' version in release/, and the files to upload in handouts/."""
    from course.cli import commands

    commands.release(units or [])


@app.command()
def site(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new folder, or an earlier site.")
    ],
    solutions: Annotated[
        bool, typer.Option("--solutions", help="With the worked answers.")
    ] = False,
) -> None:
    """Build a static site of the lessons, to read, print or project."""
    from course.cli import commands

    commands.site(folder, solutions)


@app.command()
def exam(
    output: Annotated[Path, typer.Option(metavar="FILE", help="An .xml or .html file.")],
    units: Units = None,
    format: Annotated[
        ExamFormat, typer.Option(help="A question bank, or sheets to print.")
    ] = ExamFormat.moodle,
    variants: Annotated[int, typer.Option(help="Variants of each problem, or sheets.")] = 30,
    title: Annotated[str, typer.Option(help="Another title gives other numbers.")] = "",
    only: Annotated[
        list[str] | None, typer.Option(metavar="PROBLEM", help="A problem's title. Repeatable.")
    ] = None,
) -> None:
    """Make an exam in which each student has numbers of their own."""
    from course.cli import commands

    kind: Literal["moodle", "paper"] = "paper" if format == ExamFormat.paper else "moodle"
    commands.exam(units or [], kind, variants, output, title, only or [])


@app.command()
def grade(
    unit: Unit,
    submissions: Annotated[
        Path | None,
        typer.Argument(
            metavar="SUBMISSIONS",
            help="A Moodle or Canvas download, or a folder or ZIP with a subfolder or a notebook "
            "per student. Default: what is in submitted/.",
        ),
    ] = None,
    worksheet: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Moodle's worksheet: emails, groups, drafts and dates."),
    ] = None,
    resit: Resit = False,
    readmit: Annotated[bool, typer.Option("--readmit", help="Take back erased students.")] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Notebooks run at once. Default: one a core.")
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(help="Seconds a cell. Default: as in nbgrader_config.py.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Regrade unchanged work too.")] = False,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run the notebooks on this Dask scheduler's workers."),
    ] = None,
    verbose: Verbose = False,
) -> None:
    """Grade a unit, and write each student's feedback and the class report."""
    if timeout is not None and not 0 < timeout <= 86400:
        raise CourseError("--timeout takes a number of seconds above 0, up to 86400.")
    if cluster and jobs:
        raise CourseError("Leave out --jobs: a cluster runs a notebook on each worker's thread.")
    from course.run.host.launcher import parent_ahead

    with parent_ahead():
        from course.cli import commands

        delivery = commands.Delivery(submissions, worksheet, readmit)
        commands.grade(unit, resit, delivery, commands.Options(jobs, timeout, force, cluster))


@app.command()
def export(
    unit: Annotated[
        str | None, typer.Argument(metavar="UNIT", help=f"{UNIT_HELP} Default: all.")
    ] = None,
    format: Annotated[
        Format | None, typer.Option(help="Default: by the ending of --output, else csv.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            help="The file to write (default: the screen, or grades.xlsx); with --moodle, a folder."
        ),
    ] = None,
    moodle: Annotated[
        Path | None,
        typer.Option(metavar="WORKSHEET", help="Fill in this Moodle grading worksheet."),
    ] = None,
    provisional: Annotated[
        bool, typer.Option("--provisional", help="With --moodle, also send marks under review.")
    ] = False,
    final: Annotated[bool, typer.Option("--final", help="Each student's final mark.")] = False,
    group: Annotated[str | None, typer.Option(help="Only this group's students.")] = None,
) -> None:
    """Export the marks, as a table or ready to upload to Moodle."""
    from course.cli import commands

    if final and (unit or moodle):
        raise CourseError("--final is over all the units. Leave out UNIT and --moodle.")
    if moodle is None and not provisional:
        commands.export(unit, format, output, final, group)
    elif moodle and unit and output and not format:
        commands.export_moodle(unit, moodle, output, provisional, group)
    else:
        raise CourseError("For Moodle, run `course export UNIT --moodle WORKSHEET --output DIR`.")


def _warn(message: str) -> None:
    from course.cli import console

    console.warn(message)


def main() -> None:
    # jsonschema would spend over a second on this optional grammar, which no notebook needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # Imports make many lasting objects, which the collector would visit again and again.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # A name that the terminal cannot show is no reason to stop.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        with logging_to(_warn):
            app()
    except Exception as error:
        from sqlalchemy.exc import DatabaseError
        from traitlets import TraitError

        from course.cli import console

        if isinstance(error, CourseError):
            console.fail(str(error))
        elif isinstance(error, OSError):
            where = f" ({error.filename})" if error.filename else ""
            console.fail(f"{error.strerror or error}{where}. Mend that and run the command again.")
        elif isinstance(error, DatabaseError):
            console.fail(
                f"The gradebook cannot be used: {error.orig}. Mend that and try again or, if it "
                "is damaged, run `course restore`."
            )
        elif isinstance(error, TraitError):
            console.fail(f"Fix nbgrader_config.py: {error}")
        else:
            raise
        sys.exit(1)
