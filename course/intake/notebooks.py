"""Read a file as a notebook whatever its name, or say what it is instead."""

import json
import re

import nbformat
from nbformat import NotebookNode

from course.intake import limits
from course.intake.files import File
from course.model.errors import Unreadable

_HEAD = 2048
_OTHER_FORMATS = {
    rb"%PDF": "a PDF",
    rb"(?is)(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body|meta|p>)": "a web page (HTML)",
    rb"Rar!": "a RAR archive",
    rb"7z\xbc\xaf": "a 7z archive",
    rb"\x1f\x8b": "a gzip archive",
    rb"\{\\rtf": "a word processor's document",
    rb"\x89PNG|\xff\xd8\xff": "a picture",
}
_OTHER_SUFFIXES = {
    ".py": "a Python script",
    ".html": "a web page (HTML)",
    ".docx": "a word processor's document",
    ".odt": "a word processor's document",
}


def is_named_as_notebook(name: str) -> bool:
    return bool(re.search(r"\.ipynb(\.json|\.txt)*$", name, re.I))


def describe(file: File) -> str | None:
    """What a student may have sent in a notebook's place."""
    head = file.read(_HEAD)
    by_content = (kind for start, kind in _OTHER_FORMATS.items() if re.match(start, head))
    by_name = (kind for end, kind in _OTHER_SUFFIXES.items() if file.path.lower().endswith(end))
    return next(by_content, None) or next(by_name, None)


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
        raise _too_big(file, f"{limits.NOTEBOOK_BYTES // limits.MB} MB")
    data = file.read()
    if data.count(b'"cell_type"') > 2 * limits.NOTEBOOK_CELLS:  # nbgrader's metadata repeats it.
        raise _too_big(file, f"{limits.NOTEBOOK_CELLS:,} cells")
    try:
        content = json.loads(data, strict=False)
    except (ValueError, RecursionError) as error:
        if is_meant:
            raise Unreadable(f"{file.path} {_fault(file, data, error)}") from error
        return None
    if isinstance(content, dict) and isinstance(content.get("cells"), list):
        return _notebook(file, content["cells"])
    if is_meant:
        raise Unreadable(f"{file.path} is JSON, but not a notebook in Jupyter's format 4")
    return None


def _fault(file: File, data: bytes, error: Exception) -> str:
    if not data.strip(b"\0 \t\r\n\xef\xbb\xbf"):
        return "is empty"
    if re.search(rb"^<{7} ", data, re.M):
        return "holds an unresolved merge conflict"
    if kind := describe(file):
        return f"is {kind}, not a notebook"
    if b"{" not in data[:16]:
        return "is not a notebook"
    if isinstance(error, UnicodeDecodeError) and error.end < len(data):
        return "was saved in an encoding other than UTF-8"
    return "is cut short or damaged: it is not valid JSON"


def _notebook(file: File, raw_cells: list) -> NotebookNode:
    if len(raw_cells) > limits.NOTEBOOK_CELLS:
        raise _too_big(file, f"{limits.NOTEBOOK_CELLS:,} cells")
    try:
        cells = [_cell(raw) for raw in raw_cells]
    except (AttributeError, TypeError, RecursionError) as error:
        raise Unreadable(f"{file.path} is damaged: a cell is not in Jupyter's format") from error
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    if sum(map(len, code)) > limits.NOTEBOOK_CODE_CHARACTERS:
        raise _too_big(file, f"{limits.NOTEBOOK_CODE_CHARACTERS:,} characters of code")
    if any(re.search(r"^<{7} ", text, re.M) and re.search(r"^>{7} ", text, re.M) for text in code):
        raise Unreadable(f"{file.path} holds an unresolved merge conflict")
    return NotebookNode(nbformat=4, nbformat_minor=5, metadata=NotebookNode(), cells=cells)


def _cell(raw: dict) -> NotebookNode:
    source = raw.get("source") or ""
    kept = {key: raw[key] for key in ("id", "execution_count", "attachments") if key in raw}
    return nbformat.from_dict(
        kept
        | {
            "cell_type": raw.get("cell_type", "code"),
            "metadata": raw.get("metadata", {}),
            "source": source if isinstance(source, str) else "".join(source),
        }
    )


def _too_big(file: File, limit: str) -> Unreadable:
    return Unreadable(f"{file.path} is over the limit of {limit} for a notebook")
