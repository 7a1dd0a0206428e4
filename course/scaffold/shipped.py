"""The units and configuration that come with this release, and which of them a folder was given."""

import json
from functools import cache
from pathlib import Path

import nbformat

from course.base.errors import CourseError
from course.base.fingerprint import digest
from course.base.folder import CONFIG_FILE
from course.base.notes import Note
from course.notebook.unit import is_ignored

RECORD = ".shipped.json"
_VERSION = 1
_LITTER = [".*", "__pycache__", "mi_modelo.keras"]


def shipped_files() -> dict[str, bytes]:
    """By their paths in a course folder."""
    # The wheel carries its own copy; a checkout is itself a course folder.
    package = Path(__file__).parents[1]
    root = package / "template" if (package / "template").is_dir() else package.parent
    paths = [root / CONFIG_FILE, *sorted((root / "source").rglob("*"))]
    names = {path.relative_to(root).as_posix(): path for path in paths if path.is_file()}
    return {name: p.read_bytes() for name, p in names.items() if not is_ignored(name, _LITTER)}


@cache
def shipped_digests() -> dict[str, str]:
    return {name: content_digest(name, content) for name, content in shipped_files().items()}


def content_digest(name: str, content: bytes) -> str:
    """The same for a file that was only run, saved again, or given other line endings."""
    if name.endswith(".ipynb"):
        try:
            return digest([_written(cell) for cell in nbformat.v4.reads(content).cells])
        except (ValueError, AttributeError, TypeError):
            pass  # Spoilt by an edit, so it is told by its bytes.
    return digest(content.replace(b"\r\n", b"\n") if name.endswith(".py") else content)


def read_record(root: Path) -> dict[str, str]:
    """The digest of each file as this folder last got it. Folders of format 1 keep no record."""
    path = root / RECORD if (root / RECORD).exists() else Path(__file__).with_name("format_1.json")
    try:
        record = json.loads(path.read_bytes())
        if record["version"] > _VERSION:
            raise CourseError(Note("updated_by_newer"))
        return dict(record["files"])
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(Note("record_of_shipped_damaged", path=path)) from error


def encode_record(digests: dict[str, str]) -> bytes:
    return json.dumps({"version": _VERSION, "files": digests}, indent=1).encode() + b"\n"


def _written(cell: nbformat.NotebookNode) -> list[object]:
    role = cell.metadata.get("nbgrader", {})
    flags = [bool(role.get(flag)) for flag in ("grade", "solution", "locked", "task")]
    grading = [role.get("grade_id"), float(role.get("points", 0)), *flags]
    extras = [cell.metadata.get("tags") or None, cell.get("attachments") or None]
    return [cell.cell_type, cell.source, *grading, *extras]
