"""Each sitting's worksheet as it was last brought, so that the desk need not ask for it again."""

from contextlib import suppress
from pathlib import Path

from course.base.atomic import move, write_file
from course.base.errors import CourseError
from course.base.folder import CourseFolder
from course.marks.result import Results
from course.moodle.worksheet import Worksheet, read_worksheet


def kept_worksheet(course: CourseFolder, sitting: str) -> Path:
    return folder_of_worksheets(course) / f"{sitting}.csv"


def is_still_fresh(course: CourseFolder, results: Results, sitting: str) -> bool:
    """Not once marks have gone back: it would not show what has since been changed in Moodle."""
    sent = (results.in_force.sent_from(sitting, id) for id in results.of_sitting(sitting))
    has_gone_back = any(one and one.mark is not None for one in sent)
    return kept_worksheet(course, sitting).exists() and not has_gone_back


def folder_of_worksheets(course: CourseFolder) -> Path:
    return course.state / "worksheets"


def keep_worksheet(
    course: CourseFolder, sitting: str, worksheet: Worksheet, import_id: int | None
) -> None:
    """Beside the rows of other groups, if theirs has the same form."""
    path, lines = kept_worksheet(course, sitting), {}
    if import_id:
        write_file(_before(course, import_id), path.read_bytes() if path.exists() else b"")
    with suppress(CourseError):
        earlier = read_worksheet(path)
        is_alike = earlier.lines[0].maximum == worksheet.lines[0].maximum
        if is_alike and earlier.header == worksheet.header:
            lines = {line.participant: line for line in earlier.lines}
    lines |= {line.participant: line for line in worksheet.lines}
    write_file(path, Worksheet(worksheet.header, list(lines.values())).encode())


def put_back_worksheet(course: CourseFolder, sitting: str, import_id: int) -> None:
    """As it was before that import."""
    before, path = _before(course, import_id), kept_worksheet(course, sitting)
    if before.exists():
        move(before, path)
        if not path.stat().st_size:
            path.unlink()


def _before(course: CourseFolder, import_id: int) -> Path:
    return folder_of_worksheets(course) / "before" / f"{import_id}.csv"
