"""Run a command in this checkout's own environment, .venv, which is set up first if need be.

python scripts/run.py course demo
python scripts/run.py pytest
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def set_up() -> None:
    """An environment names its own path, so it is set up again if the checkout has moved."""
    place, installed = f"# {ROOT}\n".encode(), ENVIRONMENT / "installed.toml"
    wanted = place + (ROOT / "pyproject.toml").read_bytes()
    if installed.is_file() and installed.read_bytes() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}. The first time, this takes a few minutes.", flush=True)
    has_moved = installed.is_file() and not installed.read_bytes().startswith(place)
    for step in [
        [sys.executable, "-m", "venv", *(["--clear"] if has_moved else []), str(ENVIRONMENT)],
        [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet", "-e", f"{ROOT}[dev]"],
    ]:
        if subprocess.call(step) != 0:
            sys.exit("The set-up failed, for the reason above. Mend that and run this again.")
    installed.write_bytes(wanted)


def main(command: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - nothing is installed yet to enforce it.
        sys.exit("This needs Python 3.11 or later.")
    if not command:
        sys.exit(__doc__)
    set_up()
    os.environ["PATH"] = os.pathsep.join([str(PROGRAMS), *os.get_exec_path()])
    try:
        if os.name == "nt":
            sys.exit(subprocess.call([str(PROGRAMS / command[0]), *command[1:]]))
        os.execv(PROGRAMS / command[0], [str(PROGRAMS / command[0]), *command[1:]])
    except FileNotFoundError:
        sys.exit(f"There is no {command[0]} in {PROGRAMS}. Try course, jupyter or pytest.")


if __name__ == "__main__":
    main(sys.argv[1:])
