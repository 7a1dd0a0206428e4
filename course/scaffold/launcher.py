"""The file that opens the desk on a double click."""

import shlex
import sys
from contextlib import suppress
from pathlib import Path

from course.base.atomic import write_file

_STEM = "Abrir la mesa"
LAUNCHER = _STEM + {"win32": ".bat", "darwin": ".command"}.get(sys.platform, ".sh")
_GONE = "El programa ya no está en este ordenador. Haz doble clic en «Instalar», y vuelve aquí."

# Each tries the Python that wrote it, and then the one that «Instalar» sets up.
_BATCH = """\
@echo off
chcp 65001 >nul
pushd "%~dp0"
set "MESA={python}"
"%MESA%" -P -c "import course" 2>nul
if not "%ERRORLEVEL%"=="0" set "MESA=%LOCALAPPDATA%\\Clasificadores\\python\\python.exe"
if not exist "%MESA%" goto gone
"%MESA%" -P -m course desk || pause
exit /b
:gone
echo {gone}
pause
"""
_SHELL = """\
#!/bin/sh
cd "$(dirname "$0")" || exit
for python in {python} "$HOME/.clasificadores/python/bin/python"; do
    "$python" -P -c 'import course' 2>/dev/null && exec "$python" -P -m course desk
done
echo '{gone}'
read -r _
exit 1
"""


def write_launcher(folder: Path) -> Path:
    """In a course's folder, it opens that course. Anywhere else, it offers a choice of them."""
    if sys.platform == "win32":
        text = _BATCH.format(python=sys.executable.replace("%", "%%"), gone=_GONE)
        content = text.replace("\n", "\r\n").encode()
    else:
        content = _SHELL.format(python=shlex.quote(sys.executable), gone=_GONE).encode()
    path = folder / LAUNCHER
    # Windows reads a script as it runs it, so an unchanged one is left alone.
    if not (path.is_file() and path.read_bytes() == content):
        write_file(path, content)
    path.chmod(0o755)
    return path


def renew_launcher(folder: Path) -> None:
    """Point a course's launcher at this Python, if it has one for any system."""
    if any(folder.glob(f"{_STEM}.*")):
        with suppress(OSError):
            write_launcher(folder)
