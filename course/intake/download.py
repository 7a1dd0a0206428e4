"""Opens a class's download, and refuses one that is not this unit's."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path, PurePath

from course.base.errors import CourseError
from course.base.notes import Note
from course.base.paths import unlimited
from course.intake import limits
from course.intake.contents import open_submission
from course.intake.files import ZIP_ERRORS, File, Refused, check_size, in_folder, in_zip
from course.intake.layouts import Submissions, is_units_name, split
from course.intake.recognise import likeness
from course.moodle.archives import is_feedback
from course.notebook.unit import Unit


@contextmanager
def open_download(
    origin: Path, submitted: Path, unit: Unit
) -> Iterator[tuple[Submissions, list[Note]]]:
    """Each sender's files, which can be read until the block ends, and any warnings."""
    if unlimited(submitted).resolve().is_relative_to(unlimited(origin).resolve()):
        raise CourseError(Note("download_holds_course", origin=origin))
    folders = [*submitted.glob("[!.]*/*/"), *submitted.parent.glob("source/*/")]
    units, unit = {path.name for path in folders}, unit.first_sitting
    try:
        with ExitStack() as stack:
            submissions, warnings = split(_list(origin, stack), unit, units, origin.stem)
            if not submissions:
                raise CourseError(Note("download_without_work", origin=origin, unit=unit.name))
            yield submissions, warnings
    except Refused as error:
        raise CourseError(Note("download_refused", origin=origin, cause=error.note)) from error
    except (zipfile.BadZipFile, zlib.error) as error:
        raise CourseError(Note("download_damaged", origin=origin)) from error
    except OSError as error:
        cause = error.strerror or str(error)
        raise CourseError(
            Note("download_not_copied", origin=origin, submitted=submitted, error=cause)
        ) from error


def check_is_of(
    unit: Unit, origin: PurePath, submissions: Submissions, all_units: Callable[[], Iterable[Unit]]
) -> None:
    """Refuse it if most of its senders have no notebook of this unit.

    One student's mistake is reported as theirs, when it is graded.
    """
    unit, units, half = unit.first_sitting, cache(lambda: list(all_units())), len(submissions) / 2
    if all(is_feedback(file.parts[-1]) for files in submissions.values() for file in files):
        raise CourseError(Note("download_is_feedback", origin=origin))
    votes: Counter[str] = Counter()
    named = [s for s in submissions if not is_units_name(s.participant, unit)]
    is_nobodys = len(submissions) - len(named) == 1 and all(s.lms == "plain" for s in submissions)
    for sender, files in submissions.items():
        if sender in named or not is_nobodys:
            votes[_unit_of(files, unit, units)] += 1
        if votes[unit.name] >= half:
            return
    if is_nobodys:  # As our own handout is.
        raise CourseError(Note("download_names_nobody", origin=origin))
    if len(submissions) > 1:
        other, count = max(
            ((name, n) for name, n in votes.items() if name),
            key=lambda vote: vote[1],
            default=("", 0),
        )
        if count > half:
            raise CourseError(
                Note("download_of_other_unit", origin=origin, other=other, unit=unit.name)
            )
        share = {"count": votes[unit.name], "total": len(submissions)}
        raise CourseError(Note("download_mostly_other", origin=origin, unit=unit.name, **share))


def _list(origin: Path, stack: ExitStack) -> list[File]:
    if origin.is_dir():
        files = in_folder(origin)
    elif not origin.is_file():
        raise CourseError(Note("download_absent", origin=origin))
    elif origin.suffix.lower() == ".ipynb":
        files = [File((origin.name,), origin.stat().st_size, lambda: origin.open("rb"))]
    else:
        try:
            files = in_zip(stack.enter_context(zipfile.ZipFile(origin)))
        except ZIP_ERRORS as error:
            raise CourseError(Note("download_not_a_zip", origin=origin)) from error
    check_size(sum(file.size for file in files), limits.ARCHIVE_BYTES)
    return files


def _unit_of(files: list[File], unit: Unit, units: Callable[[], list[Unit]]) -> str:
    """The name of the unit that these files are work for: this one, if any is."""
    found = set()
    with suppress(Exception), open_submission(files) as contents:  # Grading says what is wrong.
        for _, notebook in contents.notebooks:
            if any(likeness(master, notebook).is_certain for master in unit.masters):
                return unit.name
            fits = [(likeness(m, notebook), u.name) for u in [unit, *units()] for m in u.masters]
            fit, name = max(fits, key=lambda pair: pair[0].score)
            if fit.is_plausible:
                found.add(name)
    return unit.name if unit.name in found else min(found, default="")
