"""How long work tells whoever is waiting how far it has got."""

from collections.abc import Callable

from course.base.notes import Note

OnProgress = Callable[[int, int], None]  # Called with how many are done, and of how many.
OnStage = Callable[[Note], OnProgress]  # Called with what begins now.
