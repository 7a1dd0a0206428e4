"""Plans what Moodle's web service adds. It is stored, and undone, as any other import is."""

from pathlib import PurePosixPath


def origin_of(activity: str) -> PurePosixPath:
    """What stands for a file's name in the log and in messages."""
    return PurePosixPath(f"«{activity.replace('/', '-')}» (Moodle)")
