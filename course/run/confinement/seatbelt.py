"""macOS's confinement: a Seatbelt profile, which refuses all that it does not name.

Apple has deprecated `sandbox_init` and never documented its profiles' language. What the system
needs follows Chromium's profiles. It has not been run on a Mac.
"""

import ctypes
import os
from collections.abc import Sequence
from pathlib import Path

from course.run.confinement.paths import Readable

CHOICES = [("seatbelt",)]

_ALWAYS = """
(version 1)
(deny default)
(allow process-fork)
(allow signal (target same-sandbox))
(deny process-info*)
(allow process-info* (target same-sandbox))
(allow ipc-posix-sem)
(allow file-read-metadata)
(allow file-read-data (literal "/") (literal "/dev/fd"))
(allow file-read* (literal "/dev/random") (literal "/dev/urandom") (literal "/dev/zero"))
(allow file-read* file-write-data (literal "/dev/null"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow sysctl-read
  (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.hostname") (sysctl-name "kern.version") (sysctl-name "kern.argmax")
  (sysctl-name "kern.maxfilesperproc") (sysctl-name "kern.usrstack64")
  (sysctl-name "kern.secure_kernel") (sysctl-name "sysctl.proc_cputype"))
"""
_READ = "file-read* file-map-executable process-exec"


def confine(readable: Readable, writable: list[Path], layers: Sequence[str]) -> None:
    if not layers:
        return
    error = ctypes.c_char_p()
    text, is_a_name = os.fsencode(profile(readable, writable)), ctypes.c_uint64(0)
    if ctypes.CDLL(None).sandbox_init(text, is_a_name, ctypes.byref(error)):
        raise OSError(f"sandbox_init: {os.fsdecode(error.value or b'')}")


def profile(readable: Readable, writable: list[Path]) -> str:
    """A rule for each path, as one rule cannot hold more than 64 KB of them."""
    rules = [
        *((_READ, "literal", path) for path in readable["files"]),
        *((_READ, "subpath", path) for path in readable["trees"]),
        *(("file-read-data", "literal", path) for path in readable["listings"]),
        *((f"{_READ} file-write*", "subpath", str(path)) for path in writable),
    ]
    lines = (f"(allow {access} ({kind} {_quoted(path)}))\n" for access, kind, path in rules)
    return _ALWAYS + "".join(lines)


def _quoted(path: str) -> str:
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"') + '"'
