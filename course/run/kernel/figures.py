"""Recognise a figure of the lesson by what it holds, which is far quicker than rendering it."""

import hashlib
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import numpy as np
from IPython.core.formatters import DisplayFormatter
from matplotlib.figure import Figure
from matplotlib.path import Path

from course.run.report import FIGURE_DIGEST


class LessonFormatter(DisplayFormatter):
    # The figures that the grader has a picture of. None, to render all and name none.
    known: Collection[str] | None = None

    def format(self, obj: Any, include: Any = None, exclude: Any = None) -> tuple[dict, dict]:
        digest = None
        if self.known is not None and type(obj) is Figure:
            with suppress(Exception):  # Rendering it will show what is wrong.
                digest = _digest(obj)
        if digest in (self.known or ()):
            return {"text/plain": repr(obj), FIGURE_DIGEST: digest}, {}
        data, metadata = super().format(obj, include, exclude)
        return data | ({FIGURE_DIGEST: digest} if digest else {}), metadata


def _digest(figure: Figure) -> str:
    parts: list[object] = [repr(figure)]
    for axes in figure.axes:
        # Asking for the labels is what writes them.
        axes.get_xticklabels()
        axes.get_yticklabels()
        parts += [axes.viewLim.bounds, axes.get_xscale(), axes.get_yscale()]
    for artist in figure.findobj():
        parts += [type(artist).__name__, *map(_content, vars(artist).values())]
        if colorizer := getattr(artist, "colorizer", None):
            parts += [colorizer.get_clim(), colorizer.cmap.name]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _content(value: Any) -> object:
    """Numbers, text and shapes. Other artists have their own turn."""
    if value is None or isinstance(value, str | int | float | np.generic):
        return value
    if isinstance(value, list | tuple):
        return [*map(_content, value)]
    if isinstance(value, Path):
        return _content(value.vertices)
    if isinstance(value, np.ndarray):
        return value.shape, hashlib.sha256(value.tobytes()).digest()
    # Such as a pandas column, which a line keeps as it was given.
    return _content(np.asarray(value)) if hasattr(type(value), "to_numpy") else None
