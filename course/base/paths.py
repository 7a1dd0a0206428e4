"""File names as other systems spell and limit them."""

import os
import sys
from pathlib import Path

from bs4 import UnicodeDammit

_UNLIMITED = "\\\\?\\"
_LITTER = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"}


def is_litter(name: str) -> bool:
    """Whether it is one of the files that Finder or Explorer leaves in a folder."""
    return name in _LITTER or name.startswith("._")


def unlimited(path: Path) -> Path:
    """The same path, in the form that frees it from Windows's limit of 260 characters."""
    if sys.platform != "win32" or str(path).startswith(_UNLIMITED):
        return path
    whole = str(path.resolve())
    return Path(_UNLIMITED + (f"UNC{whole[1:]}" if whole.startswith("\\\\") else whole))


def name_of(path: Path) -> str:
    """A file's name as text, also where an old unzipper wrote it in Latin-1."""
    return str(UnicodeDammit(os.fsencode(path.name), ["utf-8", "cp1252"]).unicode_markup)
