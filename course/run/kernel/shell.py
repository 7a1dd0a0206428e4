"""IPython, for its magics and its display, with nobody at the keyboard."""

import re
import subprocess
import sys
from functools import cache
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import print_figure
from matplotlib.figure import Figure
from traitlets.config import Config

from course.run.kernel.outbox import Outbox
from course.run.wire.messages import Finding

_INSTALL = re.compile(
    r"\b(pip[\d.]*|conda|mamba|micromamba|apt|apt-get|uv)\b.*\b(install|update)\b"
)


class Shell(InteractiveShell):
    outbox: Outbox
    is_students_turn = False
    shown_error: BaseException | None = None  # The last that a magic showed and did not raise.

    def _showtraceback(self, etype: Any, evalue: Any, stb: list[str]) -> None:
        self.shown_error = evalue
        error = {"ename": etype.__name__, "evalue": str(evalue), "traceback": stb}
        self.outbox.show({"type": "error"} | error)

    def system_piped(self, cmd: str) -> None:
        """Run `!command` or %pip. IPython's own way needs a terminal, which confinement refuses."""
        if _INSTALL.search(cmd):
            self.outbox.find(Finding.INSTALL_SKIPPED)
            return
        with subprocess.Popen(
            self.var_expand(cmd, depth=1),
            shell=True,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        ) as process:
            while process.stdout and (text := process.stdout.readline(65536)):
                sys.stdout.write(text)
        self.user_ns["_exit_code"] = process.returncode

    system = system_piped

    def enable_gui(self, gui: str | None = None) -> None:
        """There are no windows."""

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        """Draw inline, whichever window the student prefers."""
        return super().enable_matplotlib("inline")

    def ask_exit(self) -> None:
        """Ignore `exit()`: there are more cells to mark."""

    def reset(self, new_session: bool = True, aggressive: bool = False) -> None:
        """Ignore a student's %reset: after it, they ran the cells above again."""
        if not self.is_students_turn:
            super().reset(new_session, aggressive)

    def debugger(self, force: bool = False) -> None:
        """Ignore %pdb and %debug."""


class _Publisher(DisplayPublisher):
    shell: Any

    def publish(self, data: Any, metadata: Any = None, source: Any = None, **options: Any) -> None:
        kind = "update_display_data" if options.get("update") else "display_data"
        bundle = {"data": data, "metadata": metadata or {}, "transient": options.get("transient")}
        self.shell.outbox.show({"type": kind} | bundle)

    def clear_output(self, wait: bool = False) -> None:
        self.shell.outbox.show({"type": "clear_output", "wait": wait})


class _Results(DisplayHook):
    shell: Any

    def quiet(self) -> bool:
        return False

    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.outbox.show({"type": "execute_result", "data": format_dict, "metadata": md_dict})


@cache
def the_shell() -> Shell:
    """Make it on the first call, which a warm parent makes for all its kernels."""
    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.xmode = "Plain"  # The default takes tens of milliseconds an error.
    config.InteractiveShell.colors = "nocolor"
    config.InteractiveShell.display_page = True
    shell = Shell.instance(config=config, display_pub_class=_Publisher, displayhook_class=_Results)
    shell.enable_matplotlib()
    shell.display_formatter.formatters["image/png"].for_type(Figure, _png_of)  # type: ignore[union-attr]
    return shell


def _png_of(figure: Figure) -> str | None:
    """As IPython does, but drawing once: it draws a first time only to find the edges."""
    if not figure.axes:
        return print_figure(figure, base64=True)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)
    try:
        return print_figure(figure, bbox_inches=figure.get_tightbbox().padded(0.1), base64=True)
    finally:
        figure.set_layout_engine(engine)
