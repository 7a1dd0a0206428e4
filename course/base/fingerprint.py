"""Digests of everything that a mark depends on, to tell when it is out of date."""

import hashlib
import json
import sys
from collections.abc import Collection
from functools import cache, lru_cache
from importlib import metadata
from pathlib import Path

import helpers

_COURSE = Path(__file__).parents[1]
_GRADING = ("base", "grading", "intake", "notebook", "rebuild", "run")
LIBRARIES = ["ipython", "matplotlib", "nbgrader", "numpy", "pandas", "scikit-learn", "scipy"]
NEURAL = ["keras", "tensorflow"]


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=_bytes_digest).encode()).hexdigest()


def of_grader(imports: Collection[str] = ()) -> str:
    """The code that decides a mark, and the versions of what it and the notebooks run on.

    TensorFlow counts only for notebooks with such `imports`, so adding it regrades no other.
    """
    return digest(_of_code(), [_version(name) for name in NEURAL if is_neural(imports)])


def is_neural(imports: Collection[str]) -> bool:
    return any(name.partition(".")[0] in NEURAL for name in imports)


@cache
def _of_code() -> str:
    code = [
        _of_package(Path(helpers.__file__).parent),
        *(_of_package(_COURSE / p) for p in _GRADING),
    ]
    return digest(code, sys.version_info[:2], list(map(_version, LIBRARIES)))


@cache
def of_pages() -> str:
    """The code, templates and styles that make a page, or find the copies that it lists."""
    return digest(of_grader(), *(_of_package(_COURSE / p) for p in ("pages", "copies")))


def _version(library: str) -> str | None:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return None


def _of_package(folder: Path) -> str:
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return of_files(folder, [p for p in files if p.parent.name != "__pycache__"])


def of_files(folder: Path, paths: list[Path]) -> str:
    """Of their contents, and their names within the folder."""
    found = ((path, path.stat()) for path in sorted(paths))
    return digest(
        {
            path.relative_to(folder).as_posix(): _of_file(path, s.st_ino, s.st_size, s.st_mtime_ns)
            for path, s in found
        }
    )


@lru_cache(maxsize=50_000)  # The desk asks again for every page.
def _of_file(path: Path, *stamp: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _bytes_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
