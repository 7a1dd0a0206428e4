"""The likely copies among a unit's graded work, each with what the teacher has said of it."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

from course.base import fingerprint
from course.base.atomic import write_file
from course.base.folder import RESIT, CourseFolder
from course.base.notes import stored_note
from course.copies import Author, Evidence, Match, find_copies
from course.marks.decisions import CopyVerdict, Verdict
from course.marks.facts import Grading
from course.marks.result import Results
from course.notebook.unit import Unit
from course.pages.kept_cells import read_cells


@dataclass(frozen=True)
class Copy:
    folders: tuple[str, ...]  # Two; or one, for a match with the teacher's solution.
    students: list[str]  # Each folder's owner, or its team.
    evidence: list[Evidence]
    works: str  # The versions that were compared. A verdict on others does not hold for these.
    verdict: Verdict


def read_copies(course: CourseFolder, results: Results, sitting: Unit) -> list[Copy]:
    """A resit is compared with the first attempts of those who did not sit it, too."""
    owners, own = results.people.owners, _gradings(results, sitting.name)
    if not own:
        return []
    sat = {id for folder in own for id in owners[sitting.name, folder]}
    gradings = {
        folder: grading
        for folder, grading in _gradings(results, sitting.first_sitting.name).items()
        if sat.isdisjoint(owners[grading.sitting, folder])
    } | own
    verdicts = {
        frozenset([one.folder, one.other]) - {""}: one
        for one in results.record[CopyVerdict]
        if one.sitting == sitting.name
    }
    copies = []
    for match in _matches(course, results, sitting, gradings):
        if own.keys() & match.students:
            works = fingerprint.digest([gradings[folder].work for folder in match.students])[:16]
            said = verdicts.get(frozenset(match.students))
            verdict = said.verdict if said and said.works in ("", works) else ""
            students = [_student(results, gradings[folder]) for folder in match.students]
            copies.append(Copy(match.students, students, match.evidence, works, verdict))
    return copies


def _student(results: Results, grading: Grading) -> str:
    team = results.of_works(grading.sitting)[grading.folder].team
    return team or results.people.owners[grading.sitting, grading.folder][0]


def _gradings(results: Results, sitting: str) -> dict[str, Grading]:
    return {
        folder: grading
        for folder, result in results.of_works(sitting).items()
        if result.earned is not None and (grading := results.works.gradings.get((sitting, folder)))
    }


def _matches(
    course: CourseFolder, results: Results, unit: Unit, gradings: dict[str, Grading]
) -> list[Match]:
    """A large class takes seconds, so the result is kept until what it rests on changes."""
    earned = {folder: results.of_works(one.sitting)[folder] for folder, one in gradings.items()}
    work = sorted((folder, r.name, r.work, r.auto_score) for folder, r in earned.items())
    version = fingerprint.digest(work, unit.version, fingerprint.of_pages())
    cache = course.state / "copies" / f"{unit.name}.json"
    with suppress(OSError, ValueError, TypeError, KeyError):
        stamp, stored = json.loads(cache.read_bytes())
        if stamp == version:
            return [Match(tuple(m["students"]), [*map(_evidence, m["evidence"])]) for m in stored]
    authors = [author for one in gradings.values() if (author := _author(course, results, one))]
    matches = find_copies(unit.first_sitting, authors) if authors else []
    if len(authors) == len(gradings):
        write_file(cache, json.dumps([version, list(map(asdict, matches))]).encode())
    return matches


def _author(course: CourseFolder, results: Results, grading: Grading) -> Author | None:
    if (written := read_cells(course, grading)) is None:
        return None
    place = grading.sitting, grading.folder
    worth = results.record.units[grading.sitting.removesuffix(RESIT)].points
    failed = [
        key.partition("/")[2]
        for key, cell in results.record.submissions[place].cells.items()
        if cell.auto is not None and cell.auto < worth.get(key, 0)
    ]
    cells = [replace(cell, pictures={}) for cell in written.cells]
    name = results.people.name_of_work(*place)
    return Author(grading.folder, name, replace(written, cells=cells), frozenset(failed))


def _evidence(fields: dict[str, Any]) -> Evidence:
    return Evidence(**fields | {"note": stored_note(fields["note"])})
