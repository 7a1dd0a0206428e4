"""Bring a class's download into submitted/."""

import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from course.base.errors import CourseError
from course.base.notes import Note
from course.base.paths import unlimited
from course.intake import limits
from course.intake.files import ZIP_ERRORS, File, Refused, check_size, in_folder, in_zip
from course.intake.layouts import Submissions, split
from course.intake.notebooks import is_named_as_notebook, read_notebook
from course.intake.recognise import likeness
from course.intake.store import known_submissions, store
from course.notebook.unit import Unit
from course.people.admission import Admission
from course.people.ids import assign_ids


@dataclass(frozen=True)
class Student:
    id: str
    name: str


@dataclass(frozen=True)
class Imported:
    students: list[Student]
    warnings: list[Note]


def import_submissions(
    origin: Path,
    submitted: Path,
    unit: Unit,
    all_units: Callable[[], Iterable[Unit]] = tuple,
    admission: Admission | None = None,
) -> Imported:
    """Copy each student's files to submitted/<id>/<unit>/."""
    known, whole = known_submissions(submitted), unlimited(origin).resolve()
    if whole == unlimited(submitted).resolve():
        present = {k.id: k.name for k in known if (submitted / k.id / unit.name).is_dir()}
        if not present:
            raise _nothing_submitted(origin, unit)
        return Imported([Student(*pair) for pair in present.items()], [])
    if unlimited(submitted).resolve().is_relative_to(whole):
        raise CourseError(Note("download_holds_course", origin=origin))
    units = {k.unit for k in known} | {path.name for path in submitted.parent.glob("source/*/")}
    sitting, unit = unit.name, unit.first_sitting
    try:
        with ExitStack() as stack:
            submissions, warnings = split(_list(origin, stack), unit, units, origin.stem)
            if not submissions:
                raise _nothing_submitted(origin, unit)
            if other := _other_unit(submissions, unit, cache(lambda: list(all_units()))):
                raise CourseError(
                    Note("download_of_other_unit", origin=origin, other=other, unit=unit.name)
                )
            if admission:
                submissions = {s: submissions[s] for s in admission.senders(list(submissions))}
                known += admission.enrolled
            ids, doubts = assign_ids(list(submissions), sitting, known)
            by_id = {ids[sender]: (sender, files) for sender, files in submissions.items()}
            if reverted := store(by_id, submitted, sitting):
                warnings.append(
                    Note("download_is_older", origin=origin, students="; ".join(reverted))
                )
    except Refused as error:
        raise CourseError(Note("download_refused", origin=origin, cause=error.note)) from error
    except (zipfile.BadZipFile, zlib.error) as error:
        raise CourseError(Note("download_damaged", origin=origin)) from error
    except OSError as error:
        cause = error.strerror or str(error)
        raise CourseError(
            Note("download_not_copied", origin=origin, submitted=submitted, error=cause)
        ) from error
    students = [Student(id_, sender.name) for sender, id_ in ids.items()]
    return Imported(sorted(students, key=lambda student: student.id), warnings + doubts)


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


def _other_unit(submissions: Submissions, unit: Unit, units: Callable[[], list[Unit]]) -> str:
    """The unit that most of a class handed in, when nobody handed in this one."""
    votes: Counter[str] = Counter()
    for files in submissions.values():
        notebooks = [file for file in files if is_named_as_notebook(file.path)]
        found = {_unit_of(file, unit, units) for file in notebooks[: limits.SUBMISSION_NOTEBOOKS]}
        if unit.name in found:
            return ""
        votes.update(found - {""})
    # One student's mistake is reported as theirs, when it is graded.
    return next((name for name, n in votes.items() if n > max(1, len(submissions) / 2)), "")


def _unit_of(file: File, unit: Unit, units: Callable[[], list[Unit]]) -> str:
    with suppress(Exception):  # Grading says what is wrong with a file.
        if notebook := read_notebook(file):
            if any(likeness(master, notebook).is_certain for master in unit.masters):
                return unit.name
            fits = [(likeness(m, notebook), u.name) for u in [unit, *units()] for m in u.masters]
            fit, name = max(fits, key=lambda pair: pair[0].score)
            return name if fit.is_plausible else ""
    return ""


def _nothing_submitted(origin: Path, unit: Unit) -> CourseError:
    return CourseError(Note("download_without_work", origin=origin, unit=unit.name))
