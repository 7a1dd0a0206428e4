"""Sort what one student handed in, looking inside their ZIPs."""

import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from course.base.errors import Unreadable
from course.base.notes import Note
from course.intake import limits
from course.intake.files import ZIP_ERRORS, File, Refused, check_size, in_folder, in_zip
from course.intake.notebooks import describe, is_named_as_notebook, read_notebook
from course.people.sender import NOT_SUBMITTED

# A zipped project folder brings these along, and libraries ship notebooks of their own.
_TOOLING = frozenset({".git", ".venv", "venv", "site-packages", "node_modules", "__pycache__"})


@dataclass
class Contents:
    notebooks: list[tuple[File, NotebookNode]] = field(default_factory=list)
    checkpoints: list[File] = field(default_factory=list)  # Read only as a last resort.
    others: list[tuple[File, Note | None]] = field(default_factory=list)  # With what each is.
    archives: list[File] = field(default_factory=list)  # Their contents are listed too.
    faults: list[Note] = field(default_factory=list)
    size: int = 0


@contextmanager
def open_submission(sent: Path | list[File]) -> Iterator[Contents]:
    """A student's folder, or their files while these are still in a download."""
    contents = Contents()
    with ExitStack() as stack:
        try:
            if isinstance(sent, Path):
                files = in_folder(sent, _TOOLING) if sent.exists() else []
            else:
                files = [file for file in sent if _TOOLING.isdisjoint(file.parts)]
            _sort([f for f in files if f.path not in NOT_SUBMITTED], contents, stack, 0)
        except (Refused, OSError) as error:
            cause = error.note if isinstance(error, Refused) else str(error)
            raise Unreadable("not_read", cause=cause) from error
        yield contents


def _sort(files: list[File], contents: Contents, stack: ExitStack, depth: int) -> None:
    contents.size += sum(file.size for file in files)
    check_size(contents.size, limits.SUBMISSION_BYTES)
    for file in files:
        if len(contents.notebooks) + len(contents.checkpoints) > limits.SUBMISSION_NOTEBOOKS:
            raise Refused("too_many_notebooks", limit=limits.SUBMISSION_NOTEBOOKS)
        try:
            if ".ipynb_checkpoints" in file.parts or ".virtual_documents" in file.parts:
                contents.checkpoints.append(file)
            elif _is_zip(file):
                if depth == limits.ZIP_DEPTH:
                    raise Refused("too_deep", limit=limits.ZIP_DEPTH)
                archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(file.open())))
                inside = [f.at(*file.parts, *f.parts) for f in in_zip(archive, _TOOLING)]
                contents.archives.append(file)
                _sort(inside, contents, stack, depth + 1)
            elif notebook := read_notebook(file):
                contents.notebooks.append((file, notebook))
            else:
                contents.others.append((file, describe(file)))
        except Refused as error:
            contents.faults.append(Note("not_opened", file=file.path, cause=error.note))
        except Unreadable as error:
            contents.faults.append(error.note)
        except ZIP_ERRORS:
            contents.faults.append(Note("damaged", file=file.path))


def _is_zip(file: File) -> bool:
    """Models, arrays and office documents are ZIPs too, but hold no notebook."""
    name = file.parts[-1].lower()
    may_be = is_named_as_notebook(name) or "." not in name
    return name.endswith(".zip") or (may_be and file.read(4) == b"PK\x03\x04")
