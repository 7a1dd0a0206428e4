"""What student code may read: the system's programs and this Python, less what is private."""

import importlib.util
import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

import matplotlib

_INSTALLED = ["bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share", "pyvenv.cfg"]
if sys.platform == "win32":  # Its own folders are open to every AppContainer.
    _PREFIXES, _SYSTEM = [], []
    _INSTALLED += ["DLLs", "Library", "Scripts", "*.dll", "*.exe"]
elif sys.platform == "darwin":
    _PREFIXES = ["/", "/usr", "/usr/local", "/opt/homebrew"]
    _INSTALLED += ["Python", "Resources", "Cellar"]  # Of a framework, and of Homebrew.
    _SYSTEM = """/System/Library /System/Cryptexes /System/Volumes/Preboot/Cryptexes /Library/Apple
        /Library/Fonts /etc/apache2/mime.types /etc/group /etc/localtime /etc/passwd
        /var/db/dyld /var/db/timezone /var/select""".split()  # noqa: SIM905
else:
    _PREFIXES = ["/", "/usr", "/usr/local"]
    _SYSTEM = """/etc/alternatives /etc/fonts /etc/group /etc/ld.so.cache /etc/localtime
        /etc/mime.types /etc/nsswitch.conf /etc/os-release /etc/passwd /nix/store
        /proc/cpuinfo /proc/meminfo /proc/stat
        /sys/devices/system/cpu /sys/devices/system/node /sys/fs/cgroup""".split()  # noqa: SIM905


class Readable(TypedDict):
    files: list[str]
    trees: list[str]
    listings: list[str]  # Folders whose names may be listed, as importing needs.
    data: list[str]  # The teacher's folders that were asked for. What may be read of them is above.


def plan(private: Iterable[Path], home: Path, data: Sequence[Path] = ()) -> Readable:
    """Rules only allow, so a folder that holds a secret is allowed piece by piece."""
    readable = Readable(files=[], trees=[], listings=[], data=sorted(map(str, data)))
    prefixes = {Path(p) for p in (*_PREFIXES, sys.prefix, sys.base_prefix)}
    import_path = [Path(entry).resolve() for entry in sys.path]
    packages = [entry / "course" for entry in import_path]
    packages += [p for prefix in prefixes for p in prefix.glob("lib/python*/*-packages/course")]
    packages = [package.resolve() for package in packages if package.is_dir()]
    # A checkout has the solutions beside the package, where an installation has them inside.
    checkouts = [p.parent for p in packages if (p.parent / "pyproject.toml").exists()]
    secret = [*private, *checkouts, *packages]
    hidden = {*secret, home}

    # These are readable even inside a private folder, as a course's own .venv and helpers are.
    roots = [path for prefix in prefixes for name in _INSTALLED for path in prefix.glob(name)]
    roots += [*map(Path, _SYSTEM), *data]
    if helpers := importlib.util.find_spec("helpers"):
        roots += map(Path, helpers.submodule_search_locations or [])
    roots += [
        entry
        for entry in import_path
        if entry.name.endswith("-packages") or not any(map(entry.is_relative_to, secret))
    ]
    if sys.platform == "win32":  # There, a kernel is confined before it has imported anything.
        package = Path(__file__).resolve().parents[2]
        roots += [package / "__init__.py", package / "run", Path(matplotlib.get_cachedir())]
        readable["listings"] += [str(package), str(package.parent)]

    seen: set[Path] = set()

    def allow(path: Path) -> None:
        if path in hidden or path in seen or not os.path.exists(path):  # noqa: PTH110
            return
        seen.add(path)
        inside = [folder for folder in hidden if folder.is_relative_to(path)]
        if not inside:
            readable["trees" if path.is_dir() else "files"].append(str(path))
            return
        # Listing reaches all the way down, and the names of submissions are private too.
        if set(inside) <= set(packages):
            readable["listings"].append(str(path))
        with suppress(PermissionError):
            for child in path.iterdir():
                if not child.is_symlink():
                    allow(child)

    for root in roots:
        allow(root.resolve())
    return readable
