"""Installs the wheel beside this file into the private Python that runs it, and opens the desk.

It runs before anything is installed, so it imports only the standard library.
"""

import hashlib
import shutil
import subprocess
import sys
import sysconfig
from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

HERE = Path(__file__).resolve().parent
PYTHON = Path(sys.prefix)
DOWNLOADS, LOG = PYTHON.parent / "descargas", PYTHON.parent / "registro.txt"
PACKAGES = Path(sysconfig.get_path("purelib"))
FINISHED = PYTHON / "instalado"  # Holds the wheel's digest, once all is in place.
ROOM = 2  # Gigabytes.

# The desk adds these when a unit needs them.
LATER = ["keras", "tensorflow"]
# Libraries ask for these, and work without: a debugger, a completer and the classic interface.
# This Python brings its own runtime for C++, and uv cannot replace itself.
NEVER = ["debugpy", "jedi", "notebook", "msvc-runtime", "uv"]
# A quarter of the disk would go on what nothing here reads.
UNUSED_OF_PYTHON = [
    "include",
    "lib/libpython3*.so*",  # For programs that embed Python.
    "lib/python3*/idlelib",
    "share/terminfo",
    "share/**/*.js.map",
    "**/*.pdb",
]
UNUSED_OF_PACKAGES = [
    "*/**/tests",
    "*/**/*.c",
    "babel/locale-data/[!er]*.dat",  # This leaves English, Spanish and their root.
    "fontTools/**/*.so",  # Each has a twin in plain Python.
    "jupyterlab/galata",
    "jupyterlab/static",  # It is served from share/.
    "nbgrader/docs",
]

# Whatever the user has installed for a Python of their own would come before ours.
ISOLATION = "import site, sys; sys.path[:] = [p for p in sys.path if p != site.USER_SITE]\n"
LOADS = "import course.cli.app, course.desk.server, pandas, sklearn.ensemble, matplotlib.pyplot"
IS_IN_USE = """
import os, sys, psutil
others = (p for p in psutil.process_iter(["exe"]) if p.pid not in (os.getpid(), os.getppid()))
sys.exit(0 if any(p.info["exe"] == os.path.realpath(sys.executable) for p in others) else 1)
"""
SHORTCUT = """
import sys, pathlib, platformdirs
from course.scaffold.launcher import write_launcher
desktop = platformdirs.user_desktop_path()
path = write_launcher(desktop if desktop.is_dir() else pathlib.Path.home())
print(f"Otro día, haz doble clic en «{path.stem}», que está en {path.parent}")
"""
AGAIN = f"Después abre otra vez «Instalar»: seguirá por donde iba. El detalle está en {LOG}"
NO_DOWNLOAD = (
    "No se ha podido descargar el programa. Comprueba la conexión a internet y el espacio libre; "
    f"si estás en la red de tu centro, prueba en otra. {AGAIN}"
)


def main() -> None:
    wheel = max(HERE.glob("*.whl"), key=release_in, default=None)
    if wheel is None:
        sys.exit("A la carpeta «programa» le faltan archivos. Descomprime otra vez todo el ZIP.")
    digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
    if FINISHED.exists() and release_in(PACKAGES) > release_in(wheel):
        print("Ya tienes una versión más nueva que la de este ZIP, y se queda como está.")
    elif not (FINISHED.exists() and FINISHED.read_text() == digest):
        install(wheel, is_from_scratch=not FINISHED.exists())
        FINISHED.write_text(digest)
    elif not step("Ya está instalada. Comprobando que funciona", "-c", LOADS):
        install(wheel, is_from_scratch=True)
        FINISHED.write_text(digest)
    shutil.rmtree(DOWNLOADS, ignore_errors=True)
    subprocess.call([sys.executable, "-I", "-X", "utf8", "-c", SHORTCUT])
    print("Instalación terminada. Abriendo la mesa en tu navegador…", flush=True)
    with suppress(KeyboardInterrupt):
        sys.exit(subprocess.call([sys.executable, "-P", "-m", "course", "desk"], cwd=PYTHON.parent))


def install(wheel: Path, is_from_scratch: bool) -> None:
    """From scratch, it trusts no library that is there: one may have been left half copied."""
    if subprocess.run([sys.executable, "-I", "-c", IS_IN_USE], capture_output=True).returncode == 0:
        sys.exit("La mesa sigue abierta. Cierra su ventana, y abre otra vez «Instalar».")
    if shutil.disk_usage(PYTHON).free < ROOM * 10**9:
        sys.exit(f"Hacen falta {ROOM} GB libres en el disco. Libera espacio, y vuelve a empezar.")
    FINISHED.unlink(missing_ok=True)
    DOWNLOADS.mkdir(exist_ok=True)
    (PACKAGES / "isolation.pth").write_text(ISOLATION)

    uv = next(line for line in distribution_in(wheel).requires or [] if line.startswith("uv"))
    pip = ["-m", "pip", "install", "--no-user", "--no-cache-dir", "--only-binary=:all:", uv]
    if not step("Preparando la descarga", *pip, "--ignore-installed"):
        sys.exit(NO_DOWNLOAD)

    left_out = NEVER if find_spec("tensorflow") else NEVER + LATER
    (DOWNLOADS / "excluded.txt").write_text("\n".join(left_out))
    shutil.copy(wheel, DOWNLOADS)  # uv would read a # or a space in this folder's path as a URL's.
    options = ["--python", sys.executable, "--no-config", "--system-certs", "--only-binary=:all:"]
    options += ["--cache-dir=uv", "--excludes=excluded.txt", wheel.name]
    options += ["--reinstall" if is_from_scratch else "--reinstall-package=classifier-course"]
    if not step("Descargando el programa (unos 200 MB)", "-m", "uv", "pip", "install", *options):
        sys.exit(NO_DOWNLOAD)

    remove_unused()
    if not step("Comprobando que funciona", "-c", LOADS):
        sys.exit(f"El programa no arranca. Mira si el antivirus ha bloqueado algo. {AGAIN}")


def step(label: str, *arguments: str) -> bool:
    """Run this Python, with a dot every two seconds. Return whether it ended well."""
    print(label, end="…", flush=True)
    with LOG.open("ab") as log:
        process = subprocess.Popen(
            [sys.executable, "-I", *arguments],
            cwd=DOWNLOADS if DOWNLOADS.exists() else PYTHON.parent,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    while process.poll() is None:
        try:
            process.wait(2)
        except subprocess.TimeoutExpired:
            print(".", end="", flush=True)
    print(" no ha podido ser." if process.returncode else " hecho.", flush=True)
    return process.returncode == 0


def remove_unused() -> None:
    for folder, patterns in ((PYTHON, UNUSED_OF_PYTHON), (PACKAGES, UNUSED_OF_PACKAGES)):
        for path in [found for pattern in patterns for found in folder.glob(pattern)]:
            with suppress(OSError):
                if path.is_dir():
                    shutil.rmtree(path)
                else:
                    path.unlink()


def distribution_in(place: Path) -> metadata.Distribution:
    return next(iter(metadata.distributions(name="classifier-course", path=[str(place)])))


def release_in(place: Path) -> list[int]:
    """Of the course, in a wheel or in a folder of packages. Empty if there is none."""
    with suppress(StopIteration):
        return list(map(int, distribution_in(place).version.split(".")))
    return []


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("\nInstalación interrumpida. Abre otra vez «Instalar» para seguir.")
    except OSError as error:
        sys.exit(f"\nNo se ha podido terminar ({error}). Comprueba el espacio libre. {AGAIN}")
