"""The commands that make, open, upgrade and recover a course folder."""

from pathlib import Path
from typing import Annotated

import typer

from course.base.folder import CourseFolder
from course.cli import console
from course.cli.here import this_course
from course.demo import BLANK, PARTLY_WRONG, RIGHT, demo_course, submit_samples
from course.grading import Options
from course.grading.delivery import grade_delivery
from course.grading.machine import what_is_missing
from course.marks.store import working_on
from course.marks.store.backups import restore_gradebook
from course.notebook.unit import read_unit
from course.pages.publishing import page_path, report_path
from course.release import release_units
from course.scaffold import create_course
from course.scaffold.launcher import LAUNCHER, write_launcher
from course.scaffold.update import update_files

commands = typer.Typer()
NewFolder = Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")]


@commands.command()
def demo(folder: NewFolder = Path("course-demo")) -> None:
    """Grade a sample class on every unit, in a folder of its own."""
    course, rows = demo_course(folder), []
    for name in course.unit_names():
        if cause := what_is_missing(unit := read_unit(course, name)):
            console.warn(cause)
            continue
        delivery = submit_samples(course, unit)
        with console.progress_bar(name) as advance:
            results = grade_delivery(course, unit, delivery, Options(force=True), advance).results
        rows += [results.of_unit(name)[sample] for sample in sorted([RIGHT, PARTLY_WRONG, BLANK])]
    console.show_automatic_marks_by_unit(rows)
    first = course.unit_names()[0]
    console.say(f"A student's feedback: {page_path(course, PARTLY_WRONG, first, first)}")
    console.say(f"The class report: {report_path(course, first)}")
    console.say(f"To mark the sample class, run `course desk` in {course.root}.")


@commands.command()
def init(
    folder: NewFolder,
    earlier: Annotated[
        Path | None,
        typer.Option("--from", metavar="OLD", help="Take this folder's units and settings."),
    ] = None,
) -> None:
    """Make a course folder with all the units, ready to hand out."""
    course = create_course(folder, CourseFolder.at(earlier.resolve()) if earlier else None)
    console.say(f"Made a course of {len(course.unit_names())} units in {course.root}.")
    console.say(f"Double-click «{LAUNCHER}» there, or run `course desk` in it.")


@commands.command()
def desk(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: 8890, or the next free.")
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
) -> None:
    """Open the teacher's desk: a Spanish page to hand out, grade, mark and send back."""
    from course.desk.server import serve  # Jupyter Server is slow to load.

    serve(Path.cwd(), port, not no_browser)


@commands.command()
def update() -> None:
    """Bring this folder's units and configuration up to the installed release."""
    with working_on(course := this_course()) as gradebook:
        changes = update_files(course)
        course = this_course()  # Its configuration may be new.
        write_launcher(course)
        released = [name for name in course.unit_names() if (course.release / name).exists()]
        changed = [n for n in course.unit_names() if any(f"/{n}/" in f for f in changes.written)]
        units = [read_unit(course, name) for name in sorted({*released, *changed})]
        release_units(course, gradebook, units)
    for name in changes.written:
        console.say(f"Updated {name}")
    for name, offer in changes.edited.items():
        newer = f" This release's version is {offer}: copy from it what you want." if offer else ""
        console.say(f"Left as you edited it: {name}.{newer}")
    console.say(f"This folder is up to date, with new handouts in {course.handouts.name}/.")
    if graded := [name for name in changed if course.submissions(name)]:
        console.say(
            f"Run `course grade` again on {', '.join(graded)}. Your marks and comments stay."
        )


@commands.command()
def restore(
    backup: Annotated[
        Path | None, typer.Argument(metavar="BACKUP", help="Default: the newest.")
    ] = None,
) -> None:
    """Put a backup in the place of a lost, damaged or outdated gradebook."""
    with (course := this_course()).locked():
        used, aside = restore_gradebook(course, backup)
    console.say(f"Restored {used}.")
    for path in aside:
        console.say(f"What it replaced is now {path}.")
    console.say("Restart JupyterLab if it is open. Marks typed since that backup are not in it.")
