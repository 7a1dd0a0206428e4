"""The commands that bring work in and grade it, take that back, and look for copies."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from course.base.errors import CourseError
from course.base.folder import RESIT
from course.base.paths import unlimited
from course.cli import console
from course.cli.arguments import Readmit, Resit, Unconfined, Undo, UnitName, Verbose
from course.cli.here import deciding, this_course
from course.export.tables import write_json
from course.grading import Options
from course.grading.delivery import Delivery, grade_delivery, undo_and_regrade
from course.grading.submission import cells_by_folder
from course.marks.deciding import judge_copy
from course.marks.decisions import Verdict
from course.marks.result import Results
from course.marks.store import working_on
from course.marks.store.reading import read_results
from course.notebook.unit import Unit, read_unit
from course.pages.copies import Copy, read_copies
from course.pages.publishing import report_path

commands = typer.Typer()
ListFormat = StrEnum("ListFormat", ["text", "json"])


@commands.command()
def grade(
    unit: UnitName,
    submissions: Annotated[
        Path | None,
        typer.Argument(
            metavar="SUBMISSIONS",
            help="An LMS's download, or a folder or ZIP with a subfolder or a notebook per "
            "student. Default: what is in submitted/.",
        ),
    ] = None,
    worksheet: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Moodle's worksheet: emails, groups, drafts and dates."),
    ] = None,
    resit: Resit = False,
    readmit: Readmit = False,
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
    unconfined: Unconfined = False,
    verbose: Verbose = False,
) -> None:
    """Grade a unit, and write each student's feedback and the class report."""
    if timeout is not None and not 0 < timeout <= 86400:
        raise CourseError("--timeout takes a number of seconds above 0, up to 86400.")
    if cluster and jobs:
        raise CourseError("Leave out --jobs: a cluster runs a notebook on each worker's thread.")
    course = this_course()
    sitting = read_unit(course, course.unit_name(unit) + (RESIT if resit else ""))
    if submissions and not submissions.exists():
        raise CourseError(f"{submissions} does not exist. Name the students' folder or ZIP.")
    if submissions and unlimited(submissions).resolve() == course.submitted.resolve():
        submissions = None
    delivery, options = (
        Delivery(submissions, worksheet, readmit),
        Options(jobs, timeout, force, cluster, unconfined),
    )
    with console.progress_bar(sitting.name) as advance:
        summary = grade_delivery(course, sitting, delivery, options, advance)
    rows = [row for row in summary.results.of_sitting(sitting.name).values() if row.counts]
    console.show_marks(rows)
    console.say(f"{sitting.name}: {summary.graded} graded now, {summary.unchanged} unchanged.")
    console.say(f"Feedback: {course.feedback}")
    console.say(f"Class report: {report_path(course, sitting.name)}")
    console.show_moved(summary.moved)
    found = read_copies(course, summary.results, sitting)
    console.show_attention(rows, [copy for copy in found if not copy.verdict])


@commands.command()
def undo(unconfined: Unconfined = False) -> None:
    """Take back the last pull, download, worksheet, roster or table of marks."""
    with working_on(course := this_course()) as gradebook, console.progress_bar("undo") as advance:
        undone, *moved = undo_and_regrade(
            course, gradebook, Options(unconfined=unconfined), advance
        )
    console.say(undone)
    console.show_moved(moved)


@commands.command()
def copies(
    unit: UnitName,
    format: ListFormat = ListFormat.text,
    confirm: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDENT", help="It is a copy: give this for each of its students."),
    ] = None,
    dismiss: Annotated[
        list[str] | None,
        typer.Option(metavar="STUDENT", help="It is no copy: give this for each of its students."),
    ] = None,
    undo: Undo = False,
    resit: Resit = False,
) -> None:
    """List the likely copies, with their evidence side by side; or confirm or clear one."""
    if confirm and dismiss:
        raise CourseError("Give --confirm or --dismiss, not both.")
    if named := confirm or dismiss:
        with deciding(unit, resit) as (change, name, said):
            copy = _copy_of(change.results, _found(change.results, change.units[0], name), named)
            verdict: Verdict = "" if undo else "confirmed" if confirm else "cleared"
            note = judge_copy(change, name, list(copy.folders), copy.works, verdict)
            if format == ListFormat.text:
                said.append(note)
    course = this_course()
    sitting = read_unit(course, course.unit_name(unit) + (RESIT if resit else ""))
    with working_on(course) as gradebook:
        found = _found(read_results(course, gradebook, [sitting]), sitting, sitting.name)
    found = [copy for copy in found if copy.verdict != "cleared"]
    if format == ListFormat.json:
        sys.stdout.buffer.write(write_json(list(map(_fields_of, found))))
    else:
        console.show_copies(found)


def _found(results: Results, unit: Unit, name: str) -> list[Copy]:
    course, sitting = this_course(), unit.resit if name.endswith(RESIT) else unit
    if not cells_by_folder(course, results, sitting):
        raise CourseError(f"No work is graded for {name}. Run `course grade` first.")
    return read_copies(course, results, sitting)


def _copy_of(results: Results, found: list[Copy], typed: list[str]) -> Copy:
    """A team goes by its name."""
    teams = {student for copy in found for student in copy.students}
    students = sorted(one if one in teams else results.people.called(one).id for one in typed)
    for copy in found:
        if sorted(copy.students) == students:
            return copy
    raise CourseError("There is no such match. Give the option once for each of its students.")


def _fields_of(copy: Copy) -> dict[str, object]:
    evidence = [
        {"cell": e.cell, "reason": str(e.note), "texts": [e.left, e.right], "shared": e.shared}
        for e in copy.evidence
    ]
    return {"students": copy.students, "confirmed": bool(copy.verdict), "evidence": evidence}
