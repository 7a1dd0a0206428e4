"""The files in a folder or a ZIP, listed alike and read where they are."""

import lzma
import os
import posixpath
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from bs4 import UnicodeDammit

from course.base.errors import Unreadable
from course.base.paths import is_litter, name_of, unlimited
from course.intake import limits

# What zipfile raises for a damaged, encrypted or exotic archive.
ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    ValueError,
    OSError,
)


class Refused(Unreadable):
    """These files will not be read."""


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]]

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    def at(self, *parts: str) -> "File":
        return File(parts, self.size, self.open)

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(size)


def in_folder(folder: Path, skip: frozenset[str] = frozenset()) -> list[File]:
    files, folder = [], unlimited(folder)
    for file in _walk(folder, folder.resolve(), skip):
        files.append(file)
        _check_count(len(files))
    return sorted(files, key=lambda file: file.parts)


def _walk(folder: Path, root: Path, skip: frozenset[str], *above: str) -> Iterator[File]:
    for path in folder.iterdir():
        parts = (*above, name_of(path))
        if is_litter(path.name) or path.name in skip:
            continue
        if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(root):
            raise Refused("link_outside", file="/".join(parts))
        if path.is_file():
            yield File(parts, path.stat().st_size, partial(_open, path))
        elif path.is_dir() and not path.is_symlink():
            yield from _walk(path, root, skip, *parts)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def in_zip(archive: zipfile.ZipFile, skip: frozenset[str] = frozenset()) -> list[File]:
    _check_count(len(archive.infolist()))
    files = []
    for info in archive.infolist():
        name = _entry_name(info)
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if _is_absolute(name) or ".." in parts:
            raise Refused("entry_outside", file=name)
        if not parts or name.endswith("/") or any(is_litter(p) or p in skip for p in parts):
            continue
        if info.flag_bits & 0x1:
            raise Refused("password")
        file = File(parts, info.file_size, partial(archive.open, info))
        if not stat.S_ISLNK(info.external_attr >> 16):
            files.append(file)
            continue
        target = file.read(4096).decode(errors="replace")
        reached = posixpath.normpath(posixpath.join(*parts[:-1], target))
        if _is_absolute(target) or reached.split("/")[0] == "..":
            raise Refused("link_outside", file=name)
    return sorted(files, key=lambda file: file.parts)


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Refused("too_many_bytes", limit=limit // limits.MB)


def _check_count(count: int) -> None:
    if count > limits.ARCHIVE_FILES:
        raise Refused("too_many_files", limit=limits.ARCHIVE_FILES)


def _entry_name(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & 0x800:
        # With no flag, macOS writes UTF-8, and Windows in Spain its own code page.
        with suppress(UnicodeError):  # Python has taken the name from an extra field.
            name = str(UnicodeDammit(name.encode("cp437"), ["utf-8", "cp850"]).unicode_markup)
    return name.replace("\\", "/")


def _is_absolute(name: str) -> bool:
    return bool(re.match(r"/|[A-Za-z]:", name))
