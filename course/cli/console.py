"""What the commands print. Students' text is never read as markup or terminal codes."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

from course.gradebook.rows import AWAITS_MARKING, Row

_out = Console(markup=False, highlight=False, emoji=False)
_err = Console(markup=False, highlight=False, emoji=False, stderr=True)


def say(message: str) -> None:
    _out.print(_printable(message), soft_wrap=True)


def warn(message: str) -> None:
    _err.print(f"Warning: {_printable(message)}", style="yellow", soft_wrap=True)


def fail(message: str) -> None:
    _err.print(f"Error: {_printable(message)}", style="red", soft_wrap=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    with Progress(*columns, TimeElapsedColumn(), console=_err) as progress:
        task = progress.add_task(label, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)


def show_marks(rows: list[Row]) -> None:
    table = _table("Student", "Automatic", "Total", "Status")
    for row in rows:
        automatic, total = _out_of(row.auto_score, row.auto_max), _out_of(row.score, row.max_score)
        table.add_row(_printable(row.student), automatic, total, row.status)
    _out.print(table)


def show_automatic_marks_by_unit(rows: list[Row]) -> None:
    table = _table("Automatic marks", *dict.fromkeys(row.student for row in rows))
    for unit in dict.fromkeys(row.unit for row in rows):
        table.add_row(unit, *(_out_of(r.auto_score, r.auto_max) for r in rows if r.unit == unit))
    _out.print(table)


def show_attention(rows: list[Row]) -> None:
    """Written answers are everyone's case, so they take one row and bury no other."""
    table = _table("Needs your attention", "Status", "Why")
    for row in sorted(rows, key=lambda row: row.status != "unreadable"):
        reasons = map(str, row.reasons)
        if row.needs_checking or row.status in ("unreadable", "missing"):
            table.add_row(_printable(row.student), row.status, "\n".join(map(_printable, reasons)))
    if waiting := sum(AWAITS_MARKING in row.notes for row in rows):
        table.add_row(f"{waiting} of {len(rows)} students", "needs_review", str(AWAITS_MARKING))
    if table.row_count:
        _out.print(table)
    else:
        say("Nobody needs your attention.")
    if repaired := sum(
        bool(r.reasons) and r.score is not None and not r.needs_checking for r in rows
    ):
        say(f"Safely repaired: {repaired}. The class report and `course export` say how.")


def count_statuses(rows: list[Row]) -> str:
    counts = Counter(row.status for row in rows)
    return ", ".join(f"{count} {status}" for status, count in counts.items())


def _table(*headers: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for header in headers:
        table.add_column(header, overflow="fold")
    return table


def _out_of(score: float | None, maximum: float) -> str:
    return "-" if score is None else f"{score:g} / {maximum:g}"


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text)
