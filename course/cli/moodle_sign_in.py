"""Gets a token at the terminal: the one that was kept, or else by asking."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import typer

from course.base.errors import CourseError
from course.base.notes import Note
from course.cli import console
from course.marks.decisions import Connection
from course.moodle.service.client import Moodle, SignedOut
from course.moodle.service.courses import MoodleCourse
from course.moodle.service.sign_in import Campus, find_campus, token_for_password, token_in_link
from course.moodle.service.tokens import Tokens


@contextmanager
def connected_course(connection: Connection) -> Iterator[MoodleCourse]:
    if not connection.site:
        raise CourseError(Note("moodle_not_connected"))
    with closing(as_signed_in(connection.site) or sign_in(find_campus(connection.site))) as moodle:
        yield MoodleCourse(moodle, connection.course)


def as_signed_in(site: str) -> Moodle | None:
    """With the token in the keyring, if Moodle still takes it."""
    with suppress(SignedOut):
        return Moodle(site, Tokens().get(site))
    return None


def sign_in(campus: Campus, user: str = "", by_link: bool = False) -> Moodle:
    console.say(f"Sign in to {campus.name}, at {campus.address}")
    try:
        token = _asked_token(campus, user, by_link or (campus.uses_browser and not user))
    except (typer.Abort, OSError):  # There is nobody to ask.
        raise SignedOut(campus.address) from None
    moodle = Moodle(campus.address, token)
    if not Tokens().keep(campus.address, token):
        console.warn("This computer has no keyring, so each command will ask you to sign in.")
    return moodle


def _asked_token(campus: Campus, user: str, by_link: bool) -> str:
    if not by_link and (user := user or console.ask("User (none, for single sign-on)", "")):
        return token_for_password(campus, user, typer.prompt("Password", hide_input=True))
    console.say("1. Sign out of Moodle in your browser. Open this address, and sign in as usual:")
    console.say(f"   {campus.link_page}")
    console.say(f"2. If it says that a plugin is not enabled, sign in at {campus.sign_in_page}")
    console.say("   If it offers to open an app, cancel.")
    console.say("3. Right-click the link that launches the app, and copy its address.")
    return token_in_link(campus, typer.prompt("4. Paste it (it is not shown)", hide_input=True))
