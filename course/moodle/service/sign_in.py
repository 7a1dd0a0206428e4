"""From an address that the teacher pastes, and a password or a link, to a token."""

import base64
import hashlib
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from html import unescape

import httpx2 as httpx

from course.base.errors import CourseError, note_of
from course.base.notes import Note
from course.moodle.service.client import expecting_moodle
from course.moodle.service.http import Redirected, Site, Unavailable, is_loopback

_SERVICE = "moodle_mobile_app"
_PASSPORT = "mesa"  # Moodle hashes it with its own address into the link, to show whose it is.
_DEEPEST_FOLDER = 4
_ERRORS = {
    "invalidlogin": "moodle_wrong_password",
    "servicenotavailable": "moodle_service_off",
    "enablewsdescription": "moodle_service_off",
    "cannotcreatetoken": "moodle_service_off",
    "sitemaintenance": "moodle_maintenance",
}


@dataclass(frozen=True)
class Campus:
    address: str
    name: str
    uses_browser: bool  # Its users sign in on another site's page, so it knows no passwords.

    @property
    def link_page(self) -> str:
        """Where a teacher who has signed in with the browser is shown the link to paste."""
        query = f"service={_SERVICE}&passport={_PASSPORT}&confirmed=1"
        return f"{self.address}/admin/tool/mobile/launch.php?{query}"

    @property
    def sign_in_page(self) -> str:
        """Some sites refuse the link's page at first, but go back to it after this one."""
        return f"{self.address}/login/index.php"


def find_campus(typed: str) -> Campus:
    """The Moodle that any of its pages' addresses belongs to. Nothing secret is sent."""
    failure = CourseError(Note("moodle_not_found", typed=typed[:200]))
    for address in _folders_of(typed):
        try:
            if campus := _campus_at(address):
                return campus
        except Redirected as redirect:
            if redirect.target.host != httpx.URL(address).host:
                failure = redirect
    raise failure


def token_for_password(campus: Campus, user: str, password: str) -> str:
    fields = {"username": user.strip(), "password": password, "service": _SERVICE}
    with closing(Site(campus.address)) as site, expecting_moodle():
        reply = site.post("login/token.php", data=fields)
        if "token" in reply:
            return str(reply["token"])
        if code := _ERRORS.get(reply["errorcode"]):
            raise CourseError(Note(code, site=campus.address))
        raise CourseError(Note("moodle_says", message=str(reply["error"])[:300]))


def token_in_link(campus: Campus, link: str) -> str:
    encoded = link.strip().partition("://token=")[2].removesuffix("/")
    fields = []
    with suppress(ValueError):
        fields = base64.b64decode(encoded + "==").decode().split(":::")
    if len(fields) < 2 or not re.fullmatch(r"[0-9a-zA-Z]+", fields[1]):
        raise CourseError(Note("moodle_odd_link"))
    signed = f"{campus.address}{_PASSPORT}".encode()
    if fields[0] != hashlib.md5(signed, usedforsecurity=False).hexdigest():
        raise CourseError(Note("moodle_foreign_link", site=campus.address))
    return fields[1]


def _folders_of(typed: str) -> Iterator[str]:
    """From the deepest, as a Moodle may be in a folder of a site that has another."""
    text = typed.strip()
    with suppress(httpx.InvalidURL):
        url = httpx.URL(text if "://" in text else f"https://{text}")
        if url.scheme in ("http", "https") and re.fullmatch(r"[\w.:-]+", url.host):
            scheme = url.scheme if is_loopback(url) else "https"
            folders = [part for part in url.path.split("/") if part and not part.endswith(".php")]
            for depth in range(min(len(folders), _DEEPEST_FOLDER), -1, -1):
                yield "/".join([f"{scheme}://{url.netloc.decode()}", *folders[:depth]])


def _campus_at(address: str) -> Campus | None:
    question = [{"index": 0, "methodname": "tool_mobile_get_public_config", "args": {}}]
    try:
        with closing(Site(address)) as site:
            reply = site.post("lib/ajax/service-nologin.php", json=question)
        with expecting_moodle():
            about = reply[0]["data"]
            own, name = str(about["wwwroot"]), unescape(about["sitename"])
            is_on = about["enablewebservices"] and about["enablemobilewebservice"]
    except Unavailable as error:
        if note_of(error).code in ("moodle_sent_a_page", "moodle_odd_reply"):
            return None
        raise
    if own.casefold() != address.casefold():
        raise CourseError(Note("moodle_other_address", typed=address, site=own[:200]))
    if about.get("maintenanceenabled"):
        raise Unavailable(Note("moodle_maintenance", site=own))
    if not is_on:
        raise CourseError(Note("moodle_service_off", site=own))
    return Campus(own, name, uses_browser=about.get("typeoflogin", 1) != 1)
