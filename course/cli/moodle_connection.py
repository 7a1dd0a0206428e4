"""The commands that connect a course to Moodle, and pair its units with assignments."""

from collections.abc import Mapping
from contextlib import closing
from typing import Annotated

import typer

from course.base.errors import CourseError
from course.base.folder import RESIT
from course.base.notes import Note
from course.cli import console
from course.cli.arguments import UNIT_HELP, Resit, Verbose
from course.cli.here import this_course
from course.cli.moodle_sign_in import as_signed_in, connected_course, sign_in
from course.imports.moodle import connection as connecting
from course.imports.moodle.waiting import waiting_in_moodle
from course.marks.decisions import Connection
from course.marks.store import open_gradebook, working_on
from course.marks.store.change import Change
from course.marks.store.reading import all_units, read_results
from course.moodle.service.courses import Assignment, MoodleCourse, Quiz, courses_of
from course.moodle.service.sign_in import find_campus
from course.moodle.service.tokens import Tokens
from course.pages.questions import title_of
from course.people.names import plain

commands = typer.Typer()


@commands.command()
def connect(
    url: Annotated[str, typer.Argument(metavar="URL", help="Of any page of your Moodle.")],
    user: Annotated[str, typer.Option(help="Your user there. The password is asked for.")] = "",
    link: Annotated[
        bool, typer.Option("--link", help="For single sign-on: paste a link from the browser.")
    ] = False,
    name: Annotated[
        str, typer.Option("--course", metavar="NAME", help="Words of the course's name.")
    ] = "",
    yes: Annotated[bool, typer.Option("--yes", help="Take the likely pairs.")] = False,
    verbose: Verbose = False,
) -> None:
    """Sign in, choose a course, and pair each unit and resit with its assignment."""
    course, campus = this_course(), find_campus(url)
    kept = None if user or link else as_signed_in(campus.address)
    with closing(kept or sign_in(campus, user, link)) as moodle:
        courses = courses_of(moodle)
        id = _chosen(courses, name or _asked(courses), "course")
        remote = MoodleCourse(moodle, id)
        titles = {unit.name: title_of(unit) for unit in all_units(course)}
        names = _names_of(remote.assignments)
        with working_on(course) as gradebook:
            held = read_results(course, gradebook, []).in_force.connection
            held = connecting.connection_to(held, moodle.address, id, courses[id])
            offered = connecting.offered_pairs(held, remote, titles)
            taken = {
                sitting: id
                for sitting, id in sorted(offered.items())
                if yes or console.confirms(f"Is {sitting} «{names[id]}»?", by_default=True)
            }
            with Change(course, gradebook, []) as change:
                held = connecting.pair(
                    change, held, held.assignments | taken, _columns(held), held.groups
                )
        _show(held, remote, {})


@commands.command()
def pair(
    part: Annotated[
        str, typer.Argument(metavar="UNIT", help=f"{UNIT_HELP} With --quiz, a column of marks.")
    ],
    activity: Annotated[
        str, typer.Argument(metavar="ACTIVITY", help="Words of its name, its #id, or none.")
    ],
    resit: Resit = False,
    quiz: Annotated[bool, typer.Option("--quiz", help="Take a quiz's results.")] = False,
) -> None:
    """Say which assignment is a unit's, or which quiz fills a column of marks."""
    with working_on(course := this_course()) as gradebook:
        held = read_results(course, gradebook, []).in_force.connection
        name = part if quiz else course.unit_name(part) + (RESIT if resit else "")
        assignments = {s: id for s, id in held.assignments.items() if quiz or s != name}
        columns = {id: c for id, c in _columns(held).items() if not quiz or plain(c) != plain(name)}
        with connected_course(held) as remote:
            if activity != "none" and quiz:
                columns[_chosen(_names_of(remote.quizzes), activity, "quiz")] = name
            elif activity != "none":
                assignments[name] = _chosen(_names_of(remote.assignments), activity, "assignment")
            with Change(course, gradebook, []) as change:
                held = connecting.pair(change, held, assignments, columns, held.groups)
            _show(held, remote, {})


@commands.command()
def groups(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="GROUP", help="In Moodle. Default: all.")
    ] = None,
) -> None:
    """Say which of Moodle's groups are classes, if students are also in others, such as teams."""
    with working_on(course := this_course()) as gradebook:
        held = read_results(course, gradebook, []).in_force.connection
        with connected_course(held) as remote:
            known = dict(enumerate(remote.groups, 1))
            chosen = [known[_chosen(known, name, "group")] for name in names or []]
            with Change(course, gradebook, []) as change:
                held = connecting.pair(change, held, held.assignments, _columns(held), chosen)
            _show(held, remote, {})


@commands.command()
def status(verbose: Verbose = False) -> None:
    """Show the pairs, and how much new work is waiting."""
    with open_gradebook(course := this_course()) as gradebook:
        results = read_results(course, gradebook, [])
    with connected_course(connection := results.in_force.connection) as remote:
        _show(connection, remote, waiting_in_moodle(course, results, remote))


@commands.command()
def disconnect() -> None:
    """Forget the token and the pairs. Work and marks stay."""
    with working_on(course := this_course()) as gradebook, Change(course, gradebook, []) as change:
        Tokens().drop(change.results.in_force.connection.site)
        change.add(Connection())
    console.say(Note("disconnected"))


def _show(connection: Connection, remote: MoodleCourse, waiting: dict[str, int]) -> None:
    console.say(f"Connected to {connection.course_name}, at {connection.site}")
    kinds = [
        ("assignments", connection.assignments, _names_of(remote.assignments)),
        ("quizzes", connection.quizzes, _names_of(remote.quizzes)),
    ]
    for _, pairs, names in kinds:
        for part, id in pairs.items():
            new = f"; new hand-ins: {waiting[part]}" if part in waiting else ""
            console.say(f"  {part}: {names.get(id, 'no longer in Moodle')}{new}")
    for kind, pairs, names in kinds:
        if free := [f"#{id} {name}" for id, name in names.items() if id not in pairs.values()]:
            console.say(f"Other {kind}, for `course moodle pair`: {'; '.join(free)}")
    if connection.groups:
        console.say(f"Classes: {'; '.join(connection.groups)}")


def _columns(connection: Connection) -> dict[int, str]:
    return {id: column for column, id in connection.quizzes.items()}


def _names_of(activities: Mapping[int, Assignment | Quiz]) -> dict[int, str]:
    return {id: activity.name for id, activity in activities.items()}


def _asked(courses: dict[int, str]) -> str:
    if len(courses) <= 1:
        return ""
    for id, name in courses.items():
        console.say(f"  #{id} {name}")
    try:
        return console.ask("Which course? Give its #id, or words of its name")
    except (typer.Abort, OSError):
        raise CourseError("Name the course with --course.") from None


def _chosen(names: dict[int, str], typed: str, kind: str) -> int:
    """By its whole name or id, or else by a part of its name that no other has."""
    wanted = plain(typed)
    fits = [id for id, name in names.items() if wanted in (plain(name), f"#{id}")]
    fits = fits or [id for id, name in names.items() if wanted in plain(name)]
    if len(fits) != 1:
        choices = "; ".join(f"#{id} {names[id]}" for id in fits or names) or "there is none"
        raise CourseError(f"'{typed}' names no one {kind} of yours in Moodle. Choose: {choices}.")
    return fits[0]
