"""Requests to one Moodle site, and what each way of failing is called."""

import io
import ipaddress
import json
import logging
import ssl
from contextlib import suppress
from time import monotonic
from typing import IO, Any

import httpx2 as httpx

from course.base.errors import CourseError
from course.base.notes import Note

log = logging.getLogger(__name__)
TIMEOUT = httpx.Timeout(120, connect=15)  # A large class's lists keep Moodle busy.
LARGEST_REPLY = 200_000_000


class Unavailable(CourseError):
    """Moodle cannot be used for now, whatever is asked of it."""


class Redirected(Unavailable):
    def __init__(self, site: str, target: httpx.URL) -> None:
        # Only the host is named, as the rest of the address may repeat a secret.
        super().__init__(Note("moodle_redirects", site=site, host=target.host))
        self.target = target


class TooLarge(Unavailable):
    """The reply was cut off at its limit."""


def is_loopback(url: httpx.URL) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(url.host).is_loopback
    return url.host == "localhost"


def is_secure(url: httpx.URL) -> bool:
    return url.scheme == "https" or (url.scheme == "http" and is_loopback(url))


class Site:
    """Follows no redirect, so what is posted to it goes nowhere else."""

    def __init__(self, address: str) -> None:
        if not is_secure(url := httpx.URL(address)):
            raise CourseError(Note("moodle_not_https", site=address))
        self.address = address
        # A proxy could read what is sent to loopback, which is not encrypted.
        self._client = httpx.Client(timeout=TIMEOUT, trust_env=not is_loopback(url))

    def close(self) -> None:
        self._client.close()

    def holds(self, url: str) -> bool:
        with suppress(httpx.InvalidURL):
            return str(httpx.URL(url)).startswith(f"{self.address}/")
        return False

    def post(self, path: str, **request: Any) -> Any:
        """Moodle's reply, which is JSON even for an error."""
        status = self.fetch("POST", f"{self.address}/{path}", body := io.BytesIO(), **request)
        with suppress(ValueError, RecursionError):
            if status == 200:
                return json.loads(body.getvalue())
        raise Unavailable(Note("moodle_sent_a_page", site=self.address, status=status))

    def fetch(
        self, method: str, url: str, sink: IO[bytes], limit: int = LARGEST_REPLY, **request: Any
    ) -> int:
        """Write the reply's body to `sink`, and return its status."""
        started = monotonic()
        try:
            with self._client.stream(method, url, **request) as reply:
                if reply.next_request:
                    raise Redirected(self.address, reply.next_request.url)
                if reply.status_code == 429 or reply.status_code >= 500:
                    raise Unavailable(
                        Note("moodle_down", site=self.address, status=reply.status_code)
                    )
                for chunk in reply.iter_bytes():
                    if sink.tell() + len(chunk) > limit:
                        raise TooLarge(Note("moodle_reply_too_large", site=self.address))
                    sink.write(chunk)
        except httpx.HTTPError as error:
            raise Unavailable(Note(_cause_of(error), site=self.address)) from None
        asked = request.get("data", {}).get("wsfunction") or reply.url.path
        log.debug("Moodle answered %s in %.3f s.", asked, monotonic() - started)
        return reply.status_code


def _cause_of(error: BaseException | None) -> str:
    if isinstance(error, httpx.TimeoutException):
        return "moodle_timed_out"
    while error:
        if isinstance(error, ssl.SSLCertVerificationError):
            return "moodle_bad_certificate"
        error = error.__cause__ or error.__context__
    return "moodle_unreachable"
