"""Abre JupyterLab en español: python abrir.py"""

import os
from pathlib import Path

os.chdir(Path(__file__).absolute().parent)
ajustes = Path(".ajustes").absolute()
idioma = ajustes / "@jupyterlab" / "translation-extension" / "plugin.jupyterlab-settings"
if not idioma.exists():
    idioma.parent.mkdir(parents=True, exist_ok=True)
    idioma.write_text('{"locale": "es_ES"}', "utf-8")
os.environ["JUPYTERLAB_SETTINGS_DIR"] = str(ajustes)

from jupyterlab.labapp import main  # noqa: E402

main()
