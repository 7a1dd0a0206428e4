"""Dates as people and Moodle write them, in this computer's time zone, and as they are stored."""

from contextlib import suppress
from datetime import UTC, datetime, time


def read_date(text: str) -> datetime | None:
    """A date in Spanish, Catalan or English, day first, as UTC. With no time, the day's end."""
    local = _parse(text.strip()) if 8 <= len(text) < 100 else None
    if local is None or not 2000 <= local.year < 2200:
        return None
    if ":" not in text and local.time() == time.min:
        local = local.replace(hour=23, minute=59, second=59)
    return local.astimezone(UTC).replace(tzinfo=None)


def local_time(stored: datetime) -> datetime:
    return stored.replace(tzinfo=UTC).astimezone()


def _parse(text: str) -> datetime | None:
    with suppress(ValueError):  # Told that the day comes first, dateparser would misread these.
        return datetime.fromisoformat(text)
    import dateparser  # Slow to load, and seldom needed.

    settings = {"DATE_ORDER": "DMY", "STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    return dateparser.parse(text, languages=["es", "ca", "en"], settings=settings)
