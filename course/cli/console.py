"""What the commands print. Students' text is never read as markup or terminal codes."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table
from rich.text import Text

from course.base.dates import local_time
from course.base.log import Entry
from course.base.notes import Note, Phrase
from course.copies import Match
from course.gradebook.rows import AWAITS_MARKING, Row

_out = Console(markup=False, highlight=False, emoji=False)
_err = Console(markup=False, highlight=False, emoji=False, stderr=True)


def say(message: Phrase) -> None:
    _out.print(_printable(message), soft_wrap=True)


def warn(message: Phrase) -> None:
    _err.print(f"Warning: {_printable(message)}", style="yellow", soft_wrap=True)


def fail(message: Phrase) -> None:
    _err.print(f"Error: {_printable(message)}", style="red", soft_wrap=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    progress = Progress(*columns, TimeElapsedColumn(), console=_err)
    task = progress.add_task(label, total=None)
    with ExitStack() as stack:
        show = cache(lambda: stack.enter_context(progress))  # Not for input that is refused.
        yield lambda done, total: show().update(task, completed=done, total=total)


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


def show_attention(rows: list[Row], matches: list[Match]) -> None:
    """Written answers are everyone's case, so they take one row and bury no other."""
    table = _table("Needs your attention", "Status", "Why")
    for row in sorted(rows, key=lambda row: row.status != "unreadable"):
        reasons = map(str, row.reasons)
        if row.needs_checking or row.is_late or row.status in ("unreadable", "missing"):
            table.add_row(_printable(row.student), row.status, "\n".join(map(_printable, reasons)))
    for match in matches:
        why = dict.fromkeys(str(evidence.note) for evidence in match.evidence[:3])
        table.add_row("\n".join(map(_printable, match.students)), "possible copy", "\n".join(why))
    if waiting := sum(AWAITS_MARKING in row.notes for row in rows):
        table.add_row(f"{waiting} of {len(rows)} students", "needs_review", str(AWAITS_MARKING))
    if table.row_count:
        _out.print(table)
    else:
        say("Nobody needs your attention.")
    if matches:
        say("A possible copy changes no mark. `course copies` shows the evidence.")
    if repaired := sum(row.is_repaired for row in rows):
        say(f"Safely repaired: {repaired}. The class report and `course export` say how.")


def show_moved(moved: list[Note]) -> None:
    if moved:
        say("Marks that have moved:")
    for note in moved:
        say(f"  {note}")


def show_matches(matches: list[Match]) -> None:
    for match in matches:
        table = _table("Evidence", *map(_printable, [*match.students, "Your solution"][:2]))
        for evidence in match.evidence:
            sides = [
                Text("\n".join(map(_printable, side[:1500].splitlines())))
                for side in (evidence.left, evidence.right)
            ]
            for side in sides:
                side.highlight_words(evidence.shared, "reverse")
            table.add_row(f"{evidence.cell}\n{evidence.note}".strip(), *sides)
            table.add_row()
        _out.print(table)
    say(f"Possible copies: {len(matches)}. None changes a mark: that is for you to decide.")


def evidence_of(match: Match) -> list[dict[str, object]]:
    return [
        {"cell": e.cell, "reason": str(e.note), "texts": [e.left, e.right], "shared": e.shared}
        for e in match.evidence
    ]


def show_log(entries: list[Entry]) -> None:
    for entry in entries:
        marks = ["-" if mark is None else f"{mark:g}" for mark in (entry.before, entry.after)]
        parts = [f"{local_time(entry.time):%Y-%m-%d %H:%M}", entry.unit, entry.student]
        parts += [" → ".join(marks) if marks[0] != marks[1] else "", " ".join(map(str, entry.why))]
        say("  ".join(filter(None, parts)))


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


def _printable(text: Phrase) -> str:
    return "".join(char if char.isprintable() else " " for char in str(text))
