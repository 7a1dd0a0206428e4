"""Digests of everything that a mark depends on, to tell when it is out of date."""

import hashlib
import json
from functools import cache
from pathlib import Path

import helpers
from course.model import cells
from course.model.unit import Unit


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=_bytes_digest).encode()).hexdigest()


def of_submission(folder: Path) -> str:
    return _of_files(folder, [path for path in folder.rglob("*") if path.is_file()])


def of_unit(unit: Unit) -> str:
    """Outputs and editors' metadata are left out: merely running the master changes nothing."""
    notebooks = {
        master.name: [
            (cell.cell_type, cell.source, cells.grade_id(cell), cells.points(cell))
            + (cells.is_answer(cell), cells.is_test(cell), cells.is_locked(cell))
            for cell in master.written.cells
        ]
        for master in unit.masters
    }
    return digest(notebooks, unit.files)


@cache
def of_grader() -> str:
    return digest(
        _of_package(Path(helpers.__file__).parent), _of_package(Path(__file__).parents[1])
    )


def _of_package(folder: Path) -> str:
    """The same in a checkout as in a wheel, which adds the template of a course folder."""
    files = [path for path in folder.rglob("[!.]*") if path.is_file()]
    left_out = {"__pycache__", "template"}
    return _of_files(folder, [p for p in files if not left_out & set(p.relative_to(folder).parts)])


def _of_files(folder: Path, paths: list[Path]) -> str:
    digests = {}
    for path in sorted(paths):
        with path.open("rb") as file:
            digests[path.relative_to(folder).as_posix()] = hashlib.file_digest(
                file, "sha256"
            ).hexdigest()
    return digest(digests)


def _bytes_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
