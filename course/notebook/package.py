"""The cell that carries a unit's files inside its notebook."""

import base64
import io
import lzma
import re
import zipfile
from functools import lru_cache

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from course.notebook.derived import fold

_TITLE = "Ejecuta primero esta celda: deja junto al cuaderno los archivos que necesita"
_BEFORE = """import base64, io, lzma, zipfile
zipfile.ZipFile(io.BytesIO(lzma.decompress(base64.b64decode(
"""
_AFTER = "\n)))).extractall()"
_WRITTEN = re.compile(
    rf'(# @title {_TITLE}\s*)?{re.escape(_BEFORE)}"[\w+/=]*+"{re.escape(_AFTER)}'.replace(
        "\\\n", r"\s*"
    )
)


def package_cell(files: dict[str, bytes]) -> NotebookNode:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:  # Compressed as a whole, it is much smaller.
        for name, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), content)
    cell = new_code_cell(f'{_BEFORE}"{_squeezed(buffer.getvalue())}"{_AFTER}', id="archivos")
    cell.metadata.update(editable=False, deletable=False)
    fold(cell, _TITLE)
    return cell


def without_package(source: str) -> str:
    """Grading has its own copy of the files."""
    return _WRITTEN.sub("", source)


@lru_cache(maxsize=8)
def _squeezed(content: bytes) -> str:
    return base64.b64encode(lzma.compress(content)).decode()
