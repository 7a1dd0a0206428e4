"""Calla lo que emite el código examinado: nbgrader pone un cero por cualquier aviso en stderr."""

import io
import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from pathlib import Path

import numpy as np


@contextmanager
def silencio() -> Iterator[None]:
    from IPython.utils.capture import capture_output

    nivel = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    # TensorFlow escribe desde C++, directamente en el descriptor 2.
    stderr = os.dup(2)
    try:
        with (
            Path(os.devnull).open("w") as nada,
            capture_output(),
            _sin_png(),
            redirect_stderr(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
        ):
            os.dup2(nada.fileno(), 2)
            yield
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)
        logging.disable(nivel)


@contextmanager
def _sin_png() -> Iterator[None]:
    """Pasar una figura a PNG es lo más lento de una comprobación, y nadie va a verla."""
    from IPython import get_ipython

    shell = get_ipython()
    if shell is None:
        yield
        return
    png = shell.display_formatter.formatters["image/png"]
    activo, png.enabled = png.enabled, False
    try:
        yield
    finally:
        png.enabled = activo
