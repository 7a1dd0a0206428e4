"""Read a file as a notebook whatever its name, or say what it is instead."""

import json
import re

import nbformat
from nbformat import NotebookNode

from course.base.errors import Unreadable
from course.base.notes import Note
from course.intake import limits
from course.intake.files import File
from course.notebook.package import without_package

_HEAD = 2048
_OTHER_FORMATS = {
    rb"%PDF": "pdf",
    rb"(?is)(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body|meta|p>)": "html",
    rb"Rar!": "rar",
    rb"7z\xbc\xaf": "7z",
    rb"\x1f\x8b": "gzip",
    rb"\{\\rtf": "document",
    rb"\x89PNG|\xff\xd8\xff": "picture",
}
_OTHER_SUFFIXES = {".py": "script", ".html": "html", ".docx": "document", ".odt": "document"}


def is_named_as_notebook(name: str) -> bool:
    return bool(re.search(r"\.ipynb(\.json|\.txt)*$", name, re.I))


def describe(file: File) -> Note | None:
    """What a student may have sent in a notebook's place."""
    head = file.read(_HEAD)
    by_content = (kind for start, kind in _OTHER_FORMATS.items() if re.match(start, head))
    by_name = (kind for end, kind in _OTHER_SUFFIXES.items() if file.path.lower().endswith(end))
    return next(map(Note, [*by_content, *by_name]), None)


def read_notebook(file: File) -> NotebookNode | None:
    """The notebook without its outputs, or None for a file that never was one."""
    head = file.read(_HEAD).replace(b"\0", b"")
    is_json = re.match(rb"[\s\xef\xbb\xbf\xfe\xff]*\{", head)
    is_meant = is_named_as_notebook(file.parts[-1]) or bool(
        is_json and re.search(rb'"(cells|nbformat|kernelspec)"', head)
    )
    if not is_meant and not (is_json and file.size <= limits.NOTEBOOK_BYTES):
        return None
    if file.size > limits.NOTEBOOK_BYTES:
        raise Unreadable("notebook_bytes", file=file.path, limit=limits.NOTEBOOK_BYTES // limits.MB)
    data = file.read()
    if data.count(b'"cell_type"') > 2 * limits.NOTEBOOK_CELLS:  # nbgrader's metadata repeats it.
        raise Unreadable("notebook_cells", file=file.path, limit=limits.NOTEBOOK_CELLS)
    try:
        content = json.loads(data, strict=False)
    except (ValueError, RecursionError) as error:
        if is_meant:
            raise Unreadable(
                _fault(file, data, error), file=file.path, kind=describe(file)
            ) from error
        return None
    if isinstance(content, dict) and isinstance(content.get("cells"), list):
        return _notebook(file, content["cells"])
    if is_meant:
        raise Unreadable("other_json", file=file.path)
    return None


def _fault(file: File, data: bytes, error: Exception) -> str:
    if not data.strip(b"\0 \t\r\n\xef\xbb\xbf"):
        return "empty_file"
    if re.search(rb"^<{7} ", data, re.M):
        return "merge_conflict"
    if describe(file):
        return "other_format"
    if b"{" not in data[:16]:
        return "not_a_notebook"
    if isinstance(error, UnicodeDecodeError) and error.end < len(data):
        return "other_encoding"
    return "not_json"


def _notebook(file: File, raw_cells: list) -> NotebookNode:
    if len(raw_cells) > limits.NOTEBOOK_CELLS:
        raise Unreadable("notebook_cells", file=file.path, limit=limits.NOTEBOOK_CELLS)
    try:
        cells = [_cell(raw) for raw in raw_cells]
    except (AttributeError, TypeError, RecursionError) as error:
        raise Unreadable("damaged_cell", file=file.path) from error
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    if sum(map(len, code)) > limits.NOTEBOOK_CODE_CHARACTERS:
        raise Unreadable("notebook_code", file=file.path, limit=limits.NOTEBOOK_CODE_CHARACTERS)
    if any(re.search(r"^<{7} ", text, re.M) and re.search(r"^>{7} ", text, re.M) for text in code):
        raise Unreadable("merge_conflict", file=file.path)
    return NotebookNode(nbformat=4, nbformat_minor=5, metadata=NotebookNode(), cells=cells)


def _cell(raw: dict) -> NotebookNode:
    source = raw.get("source") or ""
    source = without_package(source if isinstance(source, str) else "".join(source))
    kept = {key: raw[key] for key in ("id", "execution_count", "attachments") if key in raw}
    return nbformat.from_dict(
        kept
        | {
            "cell_type": raw.get("cell_type", "code"),
            "metadata": raw.get("metadata", {}),
            "source": source,
            "ran_clean": _ran_clean(raw),
        }
    )


def _ran_clean(raw: dict) -> bool:
    """Whether the saved cell shows that it was run, and no error."""
    outputs = raw.get("outputs")
    if not isinstance(outputs, list) or not (outputs or raw.get("execution_count")):
        return False
    return not any(isinstance(o, dict) and o.get("output_type") == "error" for o in outputs)
