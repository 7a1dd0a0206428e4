"""Dates as people and Moodle write them. An instant is kept as nbgrader does: UTC, with no zone."""

import warnings
from contextlib import suppress
from datetime import UTC, datetime, time, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

import tzlocal

from course.base.errors import CourseError
from course.base.notes import Note


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def zone_called(name: str) -> ZoneInfo:
    """The time zone of that name or, with none, this computer's."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ZoneInfo(name) if name else tzlocal.reload_localzone()
    except (KeyError, ValueError, OSError) as error:
        raise CourseError(Note("unknown_time_zone", typed=name[:60])) from error


def read_date(text: str, zone: tzinfo) -> datetime | None:
    """A date in Spanish, Catalan or English, day first. With no time, it is the day's end.

    It is read in `zone` unless it names its own.
    """
    written = _parse(text.strip()) if 8 <= len(text) < 100 else None
    if written is None or not 2000 <= written.year < 2200:
        return None
    if ":" not in text and written.time() == time.min:
        written = written.replace(hour=23, minute=59, second=59)
    return instant_of(written, zone)


def instant_of(written: datetime, zone: tzinfo) -> datetime:
    return written.replace(tzinfo=written.tzinfo or zone).astimezone(UTC).replace(tzinfo=None)


def local_time(instant: datetime, zone: tzinfo) -> datetime:
    """What the clocks of that zone show at the instant."""
    return instant.replace(tzinfo=UTC).astimezone(zone).replace(tzinfo=None)


def spelt(instant: datetime, zone: tzinfo) -> str:
    return f"{local_time(instant, zone):%d/%m/%Y %H:%M}"


@lru_cache(maxsize=4096)  # A class's dates repeat.
def _parse(text: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text.replace(" UTC", "Z"))
    import dateparser  # Slow to load, and seldom needed.

    order = "YMD" if text[:4].isdecimal() else "DMY"
    settings = {"DATE_ORDER": order, "STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    return dateparser.parse(text, languages=["es", "ca", "en"], settings=settings)
