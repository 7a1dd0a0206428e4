"""The commands that make what students get: units, handouts, the site and exams."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from course.base.atomic import write_file
from course.base.errors import CourseError
from course.cli import console
from course.cli.arguments import UnitNames
from course.cli.here import this_course, unit_names
from course.grading.checking import problems_of
from course.marks.store import working_on
from course.notebook.unit import read_unit
from course.release import release_units
from course.scaffold.new import create_unit

commands = typer.Typer()
ExamFormat = StrEnum("ExamFormat", ["moodle", "paper"])


@commands.command()
def new(name: Annotated[str, typer.Argument(metavar="NAME", help="Such as 09_regresion.")]) -> None:
    """Start a unit of your own in source/, with one worked exercise of each kind."""
    notebook = create_unit(this_course(), name)
    console.say(f"Made {notebook}. Edit it in `jupyter lab`, then run `course check {name}`.")


@commands.command()
def check(units: UnitNames = None) -> None:
    """Prove units: the model answer earns everything, a blank nothing, and no solution leaks."""
    course, unfit = this_course(), []
    for name in unit_names(course, units):
        problems = problems_of(course, read_unit(course, name))
        for problem in problems:
            console.say(problem)
        if problems:
            unfit.append(name)
        else:
            console.say(f"{name}: the model answer earns all, a blank nothing, and nothing leaks.")
    if unfit:
        raise CourseError(f"Mend {', '.join(unfit)} in source/, and check again.")


@commands.command()
def release(units: UnitNames = None) -> None:
    """Make the students' version in release/, and the files to upload in handouts/."""
    course = this_course()
    chosen = [read_unit(course, name) for name in unit_names(course, units)]
    with working_on(course) as gradebook:
        release_units(course, gradebook, chosen)
    for name in (unit.name for unit in chosen):
        console.say(f"Released {name}. Hand out {course.handouts.name}/{name}.zip or .ipynb")


@commands.command()
def site(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new folder, or an earlier site.")
    ],
    solutions: Annotated[
        bool, typer.Option("--solutions", help="With the worked answers.")
    ] = False,
) -> None:
    """Build a static site of the lessons, to read, print or project."""
    from course.site import build_site  # Slow to load.

    contents = build_site(this_course(), folder, solutions)
    console.say(f"Open {contents}, or upload its folder to any web space.")
    if solutions:
        console.say("This edition holds the answers: publish it only after the deadline.")


@commands.command()
def exam(
    output: Annotated[Path, typer.Option(metavar="FILE", help="An .xml or .html file.")],
    units: UnitNames = None,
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
    from course.problems import exam_file  # Slow to load.

    is_paper = format == ExamFormat.paper
    ending = ".html" if is_paper else ".xml"
    if output.is_dir() or output.suffix.lower() not in (ending, ".htm"):
        raise CourseError(f"{output} is no name for that format. Try --output examen{ending}")
    course = this_course()
    names = unit_names(course, units) if units else []
    content = exam_file(
        course, names, "paper" if is_paper else "moodle", variants, title, only or []
    )
    write_file(output, content)
    step = "Print it from a browser" if is_paper else "Import it into Moodle's question bank"
    console.say(f"Wrote {output}. {step}. It holds the answers: keep it from students.")
