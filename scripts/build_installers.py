"""Build the ZIP that teachers download, for Windows, macOS and Linux.

python scripts/run.py python scripts/build_installers.py [FOLDER]

It needs `micromamba` on PATH, to take each system's own micromamba from conda-forge.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
PARTS = ROOT / "scripts" / "installer"
PYTHON = "3.13"


@dataclass(frozen=True)
class System:
    script: str
    programs: dict[str, str]  # The name that the script looks for, by conda's platform.
    folder: str
    warning: str


SYSTEMS = {
    "Windows": System(
        "Instalar.bat",
        {"win-64": "micromamba.exe"},
        r"%LOCALAPPDATA%\Clasificadores",
        "Si Windows avisa, pulsa «Ejecutar», o «Más información» y «Ejecutar de todas formas».",
    ),
    "macOS": System(
        "Instalar.command",
        {"osx-arm64": "micromamba-Darwin-arm64", "osx-64": "micromamba-Darwin-x86_64"},
        "~/.clasificadores",
        "Si macOS lo bloquea, ve a Ajustes del Sistema › Privacidad y seguridad, y pulsa "
        "«Abrir igualmente».",
    ),
    "Linux": System(
        "Instalar.sh",
        {"linux-64": "micromamba-Linux-x86_64"},
        "~/.clasificadores",
        "Si se abre como un texto, usa el botón derecho y «Ejecutar como un programa».",
    ),
}
# Windows's micromamba needs these, which a new Windows lacks.
RUNTIME = ["msvcp140.dll", "vcruntime140.dll", "vcruntime140_1.dll"]


def build_wheel(folder: Path) -> Path:
    command = ["uv", "build", "--quiet", "--wheel", "--system-certs", "--out-dir", str(folder)]
    subprocess.run([sys.executable, "-m", *command, str(ROOT)], check=True)
    return next(folder.glob("*.whl"))


def bootstrap(platform: str, name: str, scratch: Path) -> dict[str, bytes]:
    """That platform's micromamba, with its licences and what it needs to start."""
    is_windows, prefix = platform == "win-64", scratch / platform
    command = ["micromamba", "create", "--quiet", "--yes", "--no-rc", "--no-deps"]
    command += ["--root-prefix", str(scratch / "cache"), "--prefix", str(prefix)]
    command += ["--platform", platform, "--override-channels", "--channel", "conda-forge"]
    command += ["micromamba", "vc14_runtime"] if is_windows else ["micromamba"]
    subprocess.run(command, env=os.environ | {"CONDA_OVERRIDE_OSX": "12"}, check=True)
    files = {name: next(prefix.glob("**/bin/micromamba*")).read_bytes()}
    files |= {library: (prefix / library).read_bytes() for library in RUNTIME if is_windows}
    for record in (json.loads(path.read_bytes()) for path in prefix.glob("conda-meta/*.json")):
        licences = Path(record["extracted_package_dir"], "info", "licenses")
        for path in filter(Path.is_file, licences.rglob("*")):
            files[f"licencias/{record['name']}/{path.name}"] = path.read_bytes()
    return files


def contents(system: System, wheel: Path, programs: Mapping[str, bytes]) -> dict[str, bytes]:
    is_windows = system.script.endswith(".bat")
    script = (PARTS / ("Instalar.bat" if is_windows else "Instalar.sh")).read_text("utf-8")
    read_me = (PARTS / "LEEME.txt").read_text("utf-8")
    texts = {
        system.script: script.replace("@PYTHON@", PYTHON),
        "LEEME.txt": "\ufeff" + read_me.format(aviso=system.warning, carpeta=system.folder),
    }
    ending = "\r\n" if is_windows else "\n"
    inside = {path.name: path.read_bytes() for path in (wheel, PARTS / "install.py")}
    inside |= {"licencias/curso.txt": (ROOT / "LICENSE").read_bytes(), **programs}
    return {name: text.replace("\n", ending).encode() for name, text in texts.items()} | {
        f"programa/{name}": content for name, content in inside.items()
    }


def write_zip(path: Path, files: Mapping[str, bytes]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(f"{path.stem}/{name}", (2020, 1, 1, 0, 0, 0))
            entry.create_system = 3  # Unix, or the script would lose its right to run.
            entry.external_attr = (0o100755 if name.startswith("Instalar") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist")
    folder = parser.parse_args().folder
    if not shutil.which("micromamba"):
        sys.exit("This needs micromamba on PATH.")
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        wheel = build_wheel(Path(scratch))
        for label, system in SYSTEMS.items():
            programs: dict[str, bytes] = {}
            for platform, name in system.programs.items():
                programs |= bootstrap(platform, name, Path(scratch))
            path = folder / f"Clasificadores-{label}.zip"
            write_zip(path, contents(system, wheel, programs))
            print(f"{path}: {path.stat().st_size / 10**6:.1f} MB")


if __name__ == "__main__":
    main()
