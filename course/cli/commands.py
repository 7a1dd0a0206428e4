"""What each `course` command does, and what it tells the teacher."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Literal

from nbgrader.api import Gradebook

from course.base.atomic import write_file
from course.base.errors import CourseError
from course.base.folder import CONFIG_FILE, RESIT, CourseFolder
from course.base.paths import unlimited
from course.cli import console
from course.demo import BLANK, PARTLY_WRONG, RIGHT, demo_course, submit_samples
from course.export import FORMATS, final_table, unit_table
from course.export.final import final_marks
from course.gradebook import working_on
from course.gradebook.backups import database_of, restore_gradebook
from course.gradebook.rows import Row
from course.gradebook.standing import counting_rows
from course.grading import Options
from course.grading.checking import problems_of
from course.grading.delivery import Delivery, grade_delivery
from course.grading.machine import what_is_missing
from course.notebook.unit import read_unit
from course.pages.publishing import page_path, refresh, report_path
from course.people.roster import members_of, student_names
from course.release import release_units
from course.scaffold import create_course
from course.scaffold.launcher import LAUNCHER, write_launcher
from course.scaffold.new import create_unit
from course.scaffold.update import update_files


def init(folder: Path, earlier: Path | None) -> None:
    course = create_course(folder, CourseFolder.at(earlier.resolve()) if earlier else None)
    console.say(f"Made a course of {len(course.unit_names())} units in {course.root}.")
    console.say(f"Double-click «{LAUNCHER}» there, or run `course desk` in it.")


def update() -> None:
    with working_on(course := CourseFolder.at(Path.cwd())) as gradebook:
        changes = update_files(course)
        course = CourseFolder.at(Path.cwd())  # Its configuration may be new.
        write_launcher(course)
        released = [name for name in course.unit_names() if (course.release / name).exists()]
        changed = [n for n in course.unit_names() if any(f"/{n}/" in f for f in changes.written)]
        release_units(
            course, gradebook, [read_unit(course, n) for n in sorted({*released, *changed})]
        )
    for name in changes.written:
        console.say(f"Updated {name}")
    for name, offer in changes.edited.items():
        newer = f" This release's version is {offer}: copy from it what you want." if offer else ""
        console.say(f"Left as you edited it: {name}.{newer}")
    if changes.settings:
        console.warn(f"For formgrader's buttons to do as `course` does, add to {CONFIG_FILE}:")
        for line in changes.settings:
            console.say(line)
    console.say(f"This folder is up to date, with new handouts in {course.handouts.name}/.")
    if graded := [name for name in changed if course.submissions(name)]:
        console.say(
            f"Run `course grade` again on {', '.join(graded)}. Your marks and comments stay."
        )


def restore(backup: Path | None) -> None:
    with (course := CourseFolder.at(Path.cwd())).locked():
        used, aside = restore_gradebook(course, backup)
    console.say(f"Restored {used}." + (f" What it replaced is now {aside}." if aside else ""))
    console.say("Restart JupyterLab if it is open. Marks typed since that backup are not in it.")


def new(name: str) -> None:
    notebook = create_unit(CourseFolder.at(Path.cwd()), name)
    console.say(f"Made {notebook}. Edit it in `jupyter lab`, then run `course check {name}`.")


def check(prefixes: list[str]) -> None:
    course, unfit = CourseFolder.at(Path.cwd()), []
    for name in _chosen(course, prefixes):
        problems = problems_of(course, read_unit(course, name))
        for problem in problems:
            console.say(problem)
        if problems:
            unfit.append(name)
        else:
            console.say(f"{name}: the model answer earns all, a blank nothing, and nothing leaks.")
    if unfit:
        raise CourseError(f"Mend {', '.join(unfit)} in source/, and check again.")


def release(prefixes: list[str]) -> None:
    course = CourseFolder.at(Path.cwd())
    names = _chosen(course, prefixes)
    units = [read_unit(course, name) for name in names]
    with working_on(course) as gradebook:
        release_units(course, gradebook, units)
    for name in names:
        console.say(f"Released {name}. Hand out {course.handouts.name}/{name}.zip or .ipynb")


def site(folder: Path, solutions: bool) -> None:
    from course.site import build_site

    contents = build_site(CourseFolder.at(Path.cwd()), folder, solutions)
    console.say(f"Open {contents}, or upload its folder to any web space.")
    if solutions:
        console.say("This edition holds the answers: publish it only after the deadline.")


def exam(
    prefixes: list[str],
    format: Literal["moodle", "paper"],
    variants: int,
    output: Path,
    title: str,
    only: list[str],
) -> None:
    from course.problems import exam_file

    ending = {"moodle": ".xml", "paper": ".html"}[format]
    if output.is_dir() or output.suffix.lower() not in (ending, ".htm"):
        raise CourseError(f"{output} is no name for that format. Try --output examen{ending}")
    course = CourseFolder.at(Path.cwd())
    units = _chosen(course, prefixes) if prefixes else []
    write_file(
        output,
        exam_file(course, units, format, variants, title, only),
    )
    step = (
        "Import it into Moodle's question bank" if format == "moodle" else "Print it from a browser"
    )
    console.say(f"Wrote {output}. {step}. It holds the answers: keep it from students.")


def grade(prefix: str, resit: bool, delivery: Delivery, options: Options) -> None:
    course = CourseFolder.at(Path.cwd())
    unit = read_unit(course, course.unit_name(prefix) + RESIT * resit)
    if download := delivery.download:
        if not download.exists():
            raise CourseError(f"{download} does not exist. Name the students' folder or ZIP.")
        if unlimited(download).resolve() == course.submitted.resolve():
            delivery = replace(delivery, download=None)
    with console.progress_bar(unit.name) as advance:
        graded = grade_delivery(course, unit, delivery, options, advance)
    console.show_marks(graded.rows)
    console.say(f"{unit.name}: {graded.now} graded now, {graded.unchanged} unchanged.")
    console.say(f"Feedback: {course.feedback}")
    console.say(f"Class report: {report_path(course, unit.name)}")
    console.show_moved(graded.moved)
    console.show_attention(graded.rows, graded.matches)


def demo(folder: Path) -> None:
    course = demo_course(folder)
    rows: list[Row] = []
    for unit in (read_unit(course, name) for name in (course.unit_names())):
        if cause := what_is_missing(unit):
            console.warn(cause)
            continue
        delivery = submit_samples(course, unit)
        with console.progress_bar(unit.name) as advance:
            rows += grade_delivery(course, unit, delivery, Options(force=True), advance).rows
    console.show_automatic_marks_by_unit(
        [r for r in rows if r.student in (RIGHT, PARTLY_WRONG, BLANK)]
    )
    first = course.unit_names()[0]
    console.say(f"A student's feedback: {page_path(course, PARTLY_WRONG, first, first)}")
    console.say(f"The class report: {report_path(course, first)}")
    console.say(f"To mark the sample class, run `course desk` in {course.root}.")


def export(
    prefix: str | None, format: str | None, output: Path | None, final: bool, group: str | None
) -> None:
    ending = output.suffix.lower().lstrip(".") if output else ""
    format = format or (ending if ending in FORMATS else "csv")
    if output and (output.is_dir() or ending in {*FORMATS, "db", "ipynb", "py"} - {format}):
        raise CourseError(f"{output} is no name for a {format} file. Try --output grades.{format}")
    course = CourseFolder.at(Path.cwd())
    units = (
        read_unit(course, name)
        for name in ([course.unit_name(prefix)] if prefix else course.unit_names())
    )
    with _marks_of(course) as gradebook:
        only = members_of(gradebook, group) if group else None
        rows = [row for unit in units for row in counting_rows(course, gradebook, unit, refresh)]
        if final:
            table = final_marks(course, gradebook, rows, only)
            content = final_table(table, format)
            for warning in table.warnings:
                console.warn(warning)
        rows = [row for row in rows if only is None or row.student in only]
        if not final:
            content = unit_table(rows, format)
    if output is None and format != "xlsx":
        sys.stdout.buffer.write(content)
        return
    output = output or Path("grades.xlsx")
    write_file(output, content)
    console.say(f"Wrote {output}: {console.count_statuses(rows)}.")


def export_moodle(
    prefix: str, worksheet: Path, output: Path, provisional: bool, group: str | None
) -> None:
    from course.export.moodle import export_to_moodle
    from course.people.worksheet import read_worksheet

    if output.exists() and not output.is_dir():
        raise CourseError(f"{output} is a file. With --moodle, --output names a folder.")
    course = CourseFolder.at(Path.cwd())
    unit, sheet = read_unit(course, course.unit_name(prefix)), read_worksheet(worksheet)
    with _marks_of(course) as gradebook:
        only = members_of(gradebook, group) if group else None
        sent = export_to_moodle(course, gradebook, unit, sheet, output, provisional, only)
    for message in sent.moved:
        console.say(message)
    for remark in sent.remarks:
        console.warn(remark)
    console.say(f"Filled in {sent.filled} of {sent.rows} rows.")
    if sent.filled:
        console.say(f"Upload as the grading worksheet: {sent.worksheet}")
        console.say(
            "  Tick the box that allows updating records modified more recently, on every upload: "
            "without it, Moodle skips rows."
        )
        console.say(f"Upload as feedback files in a zip: {sent.feedback}")
    if sent.has_teams:
        console.say(
            "  Check the names on Moodle's confirmation page: an older Moodle takes a team's "
            "number for a student's, and gives the page to someone else."
        )


def _chosen(course: CourseFolder, prefixes: list[str]) -> list[str]:
    return list(dict.fromkeys(map(course.unit_name, prefixes))) or course.unit_names()


@contextmanager
def _marks_of(course: CourseFolder) -> Iterator[Gradebook]:
    nothing = CourseError("There are no marks to export yet. Run `course grade UNIT` first.")
    if (database := database_of(course)) and not database.exists():
        raise CourseError(f"{nothing} If {database.name} was lost, run `course restore`.")
    with working_on(course) as gradebook:
        if not student_names(gradebook):
            raise nothing
        yield gradebook
