"""The file in a course folder that opens the desk on a double click."""

import shlex
import sys

from course.base.atomic import write_file
from course.base.folder import CourseFolder

LAUNCHER = "Abrir la mesa" + {"win32": ".bat", "darwin": ".command"}.get(sys.platform, ".sh")


def write_launcher(course: CourseFolder) -> None:
    """It names this Python, so no environment need be activated."""
    if sys.platform == "win32":
        python = sys.executable.replace("%", "%%")
        lines = [
            "@echo off",
            "chcp 65001 >nul",
            'pushd "%~dp0"',
            f'"{python}" -m course desk || pause',
        ]
    else:
        python = shlex.quote(sys.executable)
        lines = ["#!/bin/sh", f'cd "$(dirname "$0")" && exec {python} -m course desk']
    ending = "\r\n" if sys.platform == "win32" else "\n"
    write_file(course.root / LAUNCHER, "".join(line + ending for line in lines).encode())
    (course.root / LAUNCHER).chmod(0o755)
